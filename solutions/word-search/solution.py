"""Word Search, as LeetCode and LintCode take it.

Can a word be spelled along a path of adjacent cells that uses no cell twice?

Method: the task is NP-hard. First narrow each position of the word to the cells where it could lie
if the path might cross itself, and reserve a cell that is a position's only choice. Then backtrack
through what is left, on an explicit stack: O(cells * 3^L) for L letters at worst, and about
O(cells + L) when the letters are mixed.
"""

from collections import Counter

NARROWING_ROUNDS = 16


class Solution:
    def exist(self, board: list[list[str]], word: str) -> bool:
        if not any(board) or not word:
            return any(board)
        # An empty cell after each row keeps a step from wrapping around.
        cells = [cell for row in board for cell in [*row, ""]]
        width = len(board[0]) + 1
        steps = (1, -1, width, -width)
        if Counter(word) - Counter(cells):
            return False
        homes: dict[str, set[int]] = {}
        for index, cell in enumerate(cells):
            homes.setdefault(cell, set()).add(index)
        choices = [homes[letter] for letter in word]
        narrow(choices, steps)
        if len(choices[-1]) < len(choices[0]):
            choices.reverse()
        return all(choices) and has_path(choices, steps)


def narrow(choices: list[set[int]], steps: tuple[int, ...]) -> None:
    """Keeps each position's cells that touch one of the next position's, in both directions in turn."""
    owners: dict[int, int] = {}
    positions = range(len(choices))
    for sweep in range(2 * NARROWING_ROUNDS):
        reserved = len(owners)
        near = list(choices[positions[0]])
        for position in positions:
            allowed = choices[position]
            kept = choices[position] = {
                c for c in near if c in allowed and owners.get(c, position) == position
            }
            if len(kept) == 1:
                owners[min(kept)] = position
            near = [cell + step for cell in kept for step in steps]
        if sweep > 0 and len(owners) == reserved:
            return
        positions = positions[::-1]


def has_path(choices: list[set[int]], steps: tuple[int, ...]) -> bool:
    path: dict[int, None] = {}
    untried = [(0, cell) for cell in choices[0]]
    while untried:
        position, cell = untried.pop()
        while len(path) > position:
            path.popitem()
        path[cell] = None
        if len(path) == len(choices):
            return True
        following = choices[position + 1]
        untried += [(position + 1, cell + s) for s in steps if cell + s in following and cell + s not in path]
    return False
