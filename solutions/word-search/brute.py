"""Plain backtracking from every cell."""

import sys

count, *words = sys.stdin.read().split()
rows, word = words[: int(count)], "".join(words[int(count) :])
free = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}


def spells(r: int, c: int, position: int) -> bool:
    if position == len(word):
        return True
    if free.get((r, c)) != word[position]:
        return False
    del free[r, c]
    found = (
        spells(r, c + 1, position + 1)
        or spells(r, c - 1, position + 1)
        or spells(r + 1, c, position + 1)
        or spells(r - 1, c, position + 1)
    )
    free[r, c] = word[position]
    return found


sys.setrecursionlimit(len(word) + 1000)
print("true" if any(spells(r, c, 0) for r, c in list(free)) else "false")
