"""Breadth-first search that tries every change of one letter."""

import string
import sys

start, end, _, *dictionary = sys.stdin.read().split()
unseen = {*dictionary, end}

layer = {start}
length = 1
while layer and end not in layer:
    unseen -= layer
    layer = unseen.intersection(
        word[:position] + letter + word[position + 1 :]
        for word in layer
        for position in range(len(word))
        for letter in string.ascii_lowercase
    )
    length += 1
print(length if layer else 0)
