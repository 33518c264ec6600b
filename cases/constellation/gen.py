"""A picture of vowels, marks and gaps. A spec cannot describe it, since it is built by columns."""

import random
import sys

PIECES = [
    ".*. *** *.*",
    "*** *** ***",
    "*** .*. ***",
    "*** *.* ***",
    "*.* *.* ***",
    "# # #",
    ". . .",
]

random.seed(int(sys.argv[1]))
count = random.randint(3, random.choice([3, 6, 40]))
pieces = [piece.split() for piece in random.choices(PIECES, k=count)]
rows = ["".join(row) for row in zip(*pieces)]
gap = random.choice(["", " "])
print(len(rows[0]), *map(gap.join, rows), sep="\n")
