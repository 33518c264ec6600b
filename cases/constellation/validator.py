"""Accepts a picture whose columns, each read from the top, make marks, gaps and whole vowels."""

import re
import sys

PIECES = ["###", "...", ".****..**", "*********", "*.*****.*", "****.****", "***..****"]

count, *lines = sys.stdin.read().strip().splitlines()
rows = ["".join(line.split()) for line in lines]
if not 3 <= int(count) <= 100_000 or [len(row) for row in rows] != [int(count)] * 3:
    sys.exit("expected N from 3 to 100,000, then three rows of N characters")

columns = "".join(map("".join, zip(*rows)))
whole = re.match(f"(?:{'|'.join(map(re.escape, PIECES))})*", columns)
end = whole.end() if whole else 0
if end < len(columns):
    sys.exit(f"column {end // 3 + 1} starts no vowel")
