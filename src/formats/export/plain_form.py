"""Reads the values of a function-style case, whose types are in signature.json.

plain_form.py input < INPUT                          allows no blank or line more than the values need
plain_form.py output INPUT ANSWER FEEDBACK < OUTPUT  compares the results as values

The exit code is 42 for a valid input or a right output, and 43 for any other.
"""

from __future__ import annotations

import json
import math
import os
import re
import sys
from typing import Any

# The name of a type, or a collection's `item`, `any_order` and `is_tree`.
Type = Any
BITS = {"int": 32, "int or null": 32, "long": 64}
# The most unordered rows of doubles that are each tried against all the others.
MOST_PAIRED = 2000
ESCAPES = {b"n": b"\n", b"r": b"\r"}
ESCAPE = "\u241b".encode()


class Invalid(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Invalid(message)


def leaf(kind: Type) -> str:
    return kind if isinstance(kind, str) else leaf(kind["item"])


def is_word(kind: Type) -> bool:
    return isinstance(kind, str) and kind not in ["String", "char", "NestedInteger"]


def unescaped(line: bytes) -> bytes:
    return re.sub(ESCAPE + b"([nre]?)", lambda found: ESCAPES.get(found[1], ESCAPE), line)


def characters(line: bytes) -> list[str]:
    try:
        return list(unescaped(line).decode())
    except UnicodeDecodeError:
        raise Invalid("the characters are not UTF-8") from None


class Reader:
    """Takes a piece at a time: a line, or a word where the layout does not count."""

    def __init__(self, text: bytes, is_strict: bool = False, by_words: bool = False) -> None:
        self.is_strict = is_strict
        self.by_words = by_words
        self.at = 0
        self.pieces = text.split() if by_words else text.replace(b"\r\n", b"\n").split(b"\n")
        if self.pieces and not self.pieces[-1]:
            self.pieces.pop()

    def piece(self) -> bytes:
        require(self.at < len(self.pieces), "it ends too soon")
        self.at += 1
        return self.pieces[self.at - 1]

    def trimmed(self) -> bytes:
        return self.piece() if self.is_strict else self.piece().strip()

    def finish(self) -> None:
        rest = self.pieces[self.at :]
        require(not rest if self.is_strict else not b"".join(rest).strip(), "it should have ended")

    def word(self, kind: str, word: bytes) -> Any:
        malformed = f"`{word[:40].decode(errors='replace')}` is no {kind}"
        if word == b"null" and kind in ["void", "int or null"]:
            return None
        if kind == "boolean":
            require(word in [b"true", b"false"], malformed)
            return word == b"true"
        if kind == "double":
            strict = rb"-?((0|[1-9]\d*)(\.\d+)?(e-?\d+)?|inf)|NaN"
            lax = rb"(?i)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)"
            require(re.fullmatch(strict if self.is_strict else lax, word), malformed)
            return float(word)
        digits = rb"0|-?[1-9]\d{0,18}" if self.is_strict else rb"[-+]?\d{1,4000}"
        require(kind in BITS and re.fullmatch(digits, word), malformed)
        require(-(1 << (BITS[kind] - 1)) <= int(word) < 1 << (BITS[kind] - 1), malformed)
        return int(word)

    def row(self, length: int) -> list[bytes]:
        if self.by_words:
            return [self.piece() for _ in range(length)]
        if self.is_strict:
            line = self.piece()
            words = line.split(b" ") if line else []
        else:
            words = self.piece().split() if self.at < len(self.pieces) else []
        require(len(words) == length, f"the line has {len(words)} items, not {length}")
        return words

    def value(self, kind: Type) -> Any:
        if is_word(kind):
            return self.word(kind, self.trimmed())
        if kind == "String":
            return unescaped(self.piece())
        if kind == "NestedInteger":
            # It has only one spelling, so its text serves as its value.
            literal = self.trimmed()
            require(is_nested_integer(literal), "the line is no nested list of integers")
            return literal
        if kind == "char":
            letters = characters(self.piece())
            require(len(letters) == 1, "the line is not one character")
            return letters[0]
        item = kind["item"]
        if item == "char":
            return characters(self.piece())
        length = self.word("long", self.trimmed())
        require(length >= 0, "a length is negative")
        if not is_word(item):
            return [self.value(item) for _ in range(length)]
        items = [self.word(item, word) for word in self.row(length)]
        while kind["is_tree"] and items and items[-1] is None:
            items.pop()
        return items

    def calls(self, signature: Any) -> list[Any]:
        """Reads a whole input, and gives the type of each call's result."""
        methods = signature["methods"]
        count = self.word("long", self.trimmed()) if signature["is_design"] else 1
        require(count > 0, "there is no call")
        results = []
        for index in range(count):
            allowed = methods[1:] if index else methods[:1]
            if signature["is_design"]:
                name = self.trimmed()
                allowed = [method for method in allowed if method["name"].encode() == name]
            require(allowed, "no such method can be called here")
            for kind in allowed[0]["parameters"]:
                self.value(kind)
            results.append(allowed[0]["result"])
        self.finish()
        return results


def is_nested_integer(literal: bytes) -> bool:
    depth, before = 0, b","
    for token in re.findall(rb"(?s)0|-?[1-9]\d*|.", literal):
        wants_value = before in [b",", b"["]
        if token == b"[" and wants_value:
            depth += 1
        elif token == b"]" and depth > 0 and before != b",":
            depth -= 1
        elif not (token[-1:].isdigit() if wants_value else token == b"," and depth > 0):
            return False
        before = token
    return depth == 0 and before != b","


def rank(value: Any) -> Any:
    if isinstance(value, list):
        return [rank(item) for item in value]
    if value is None:
        return (0, 0)
    return (2, 0) if isinstance(value, float) and math.isnan(value) else (1, value)


def in_order(kind: Type, value: Any) -> Any:
    """Sorts each collection whose order does not count."""
    if isinstance(kind, str):
        return value
    items = [in_order(kind["item"], item) for item in value]
    return sorted(items, key=rank) if kind["any_order"] else items


def is_same(signature: Any, kind: Type, expected: Any, found: Any) -> bool:
    if leaf(kind) != "double":
        return bool(expected == found)
    if kind == "double":
        allowed = max(signature["absolute_error"], signature["relative_error"] * abs(expected))
        is_near = math.isfinite(expected) and abs(expected - found) <= allowed
        return bool(is_near or rank(expected) == rank(found))
    item = kind["item"]
    if len(expected) != len(found):
        return False
    if not kind["any_order"] or item == "double" or len(expected) > MOST_PAIRED:
        return all(is_same(signature, item, a, b) for a, b in zip(expected, found))
    # Rows that start with nearly equal doubles may have been sorted differently on the two sides.
    free = list(found)
    for row in expected:
        match = next((at for at, other in enumerate(free) if is_same(signature, item, row, other)), None)
        if match is None:
            return False
        del free[match]
    return True


def results(kinds: list[Type], text: bytes) -> list[Any]:
    # Only strings need the layout to tell them apart.
    reader = Reader(text, by_words=not any(leaf(kind) in ["String", "char"] for kind in kinds))
    values = [in_order(kind, reader.value(kind)) for kind in kinds]
    reader.finish()
    return values


def check_input(signature: Any, text: bytes) -> int:
    reader = Reader(text, is_strict=True)
    try:
        require(b"\r" not in text and text[-1:] in [b"", b"\n"], "each line must end in LF")
        reader.calls(signature)
    except Invalid as fault:
        print(f"line {reader.at}: {fault}", file=sys.stderr)
        return 43
    return 42


def check_output(signature: Any, text: bytes, input_path: str, answer_path: str, feedback: str) -> int:
    with open(input_path, "rb") as file:
        is_design = signature["is_design"]
        kinds = Reader(file.read()).calls(signature) if is_design else [signature["methods"][0]["result"]]
    with open(answer_path, "rb") as file:
        answers = results(kinds, file.read())
    try:
        for number, (kind, expected, found) in enumerate(zip(kinds, answers, results(kinds, text)), 1):
            require(is_same(signature, kind, expected, found), f"result {number} differs from the answer")
    except Invalid as fault:
        with open(os.path.join(feedback, "judgemessage.txt"), "w", encoding="utf-8") as message:
            print(fault, file=message)
        return 43
    return 42


def main() -> int:
    with open(os.path.join(os.path.dirname(__file__), "signature.json"), encoding="utf-8") as file:
        signature = json.load(file)
    text = sys.stdin.buffer.read()
    if sys.argv[1] == "input":
        return check_input(signature, text)
    return check_output(signature, text, sys.argv[2], sys.argv[3], sys.argv[4])


if __name__ == "__main__":
    sys.exit(main())
