"""Reads the picture column by column, as the statement does."""

import sys

VOWELS = {
    ".*. *** *.*": "A",
    "*** *** ***": "E",
    "*** .*. ***": "I",
    "*** *.* ***": "O",
    "*.* *.* ***": "U",
}

count, *words = sys.stdin.read().split()
width = int(count)
cells = "".join(words)
rows = [cells[row * width : (row + 1) * width] for row in range(3)]

text = []
column = 0
while column < width:
    stripe = "".join(row[column] for row in rows)
    if stripe == "###":
        text.append("#")
    elif stripe != "...":
        text.append(VOWELS[" ".join(row[column : column + 3] for row in rows)])
        column += 2
    column += 1
print("".join(text))
