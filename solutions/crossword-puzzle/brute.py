"""Finds every word with a regular expression, then numbers their first squares."""

import re
import sys

_, *rows, wanted = sys.stdin.read().split()
number = int(wanted)
columns = ["".join(column) for column in zip(*rows)]

WORD = re.compile("[A-Z]{2,}")
across = {(r, m.start()): m[0] for r, row in enumerate(rows) for m in WORD.finditer(row)}
down = {(m.start(), c): m[0] for c, column in enumerate(columns) for m in WORD.finditer(column)}

answers = {}
for place, square in enumerate(sorted({*across, *down}), 1):
    answers[place] = across.get(square)
    answers[-place] = down.get(square)
print(answers.get(number) or "not found")
