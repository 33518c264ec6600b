"""A small board of few letters, and a word that is on it or nearly so."""

import random
import sys

random.seed(int(sys.argv[1]))
letters = random.choice(["A", "AB", "AAAB", "AB#", "ABCD"])
# Plain backtracking must be able to answer even a board of one letter.
height, width = random.randint(0, 4), random.randint(1, 4)
board = [random.choices(letters, k=width) for _ in range(height)]

word = []
free = {(r, c) for r in range(height) for c in range(width)}
steps = sorted(free)
for _ in range(random.randint(0, 12)):
    if not steps:
        break
    r, c = random.choice(steps)
    word.append(board[r][c])
    free.remove((r, c))
    steps = sorted(free & {(r, c + 1), (r, c - 1), (r + 1, c), (r - 1, c)})
for _ in range(random.randint(0, 2)):
    word.insert(random.randint(0, len(word)), random.choice(letters))

print(height, *map("".join, board), "".join(word), sep="\n")
