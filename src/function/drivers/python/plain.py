"""Reads and writes the plain form. The judge adds a call of `main`.

A shape is a letter for each collection (Array, List, Set, Ordered set) and then one for the items:
int, long, double, boolean, char, string, list node, tree node or void.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType, TracebackType
from typing import Any, NoReturn

# A result with more nodes than this is taken to have a cycle.
MAX_NODES = 1_000_000

PARSERS: dict[str, Callable[[str], Any]] = {"i": int, "l": int, "d": float, "b": "true".__eq__}
NAMES = {"i": "int", "l": "int", "d": "float", "b": "bool", "c": "one character", "s": "str"}
NODES = {"n": ("ListNode", ["next"]), "t": ("TreeNode", ["left", "right"])}

# LeetCode imports these modules and all their names. Later ones win, and built-in names beat them all.
IMPORTS = "typing string re collections heapq bisect copy math itertools functools operator io sys"
# These are slow to load, so each waits for a source that has one of its words.
RARE_IMPORTS = {
    "datetime": "date time",
    "random": "rand shuffle choice sample uniform",
    "statistics": "statistics mean median mode variance stdev",
    "json": "json dumps loads",
    "sortedcontainers": "Sorted",
}


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right


def fail(message: str) -> NoReturn:
    sys.exit(message)


def read(shape: str, lines: Iterator[str], solution: ModuleType, frozen: bool = False) -> Any:
    """Reads one value. Inside a set it is `frozen`, so that it can be hashed."""
    line = next(lines, "")  # A last line that is empty may be absent.
    if shape in PARSERS:
        return PARSERS[shape](line.strip())
    if shape in NODES:
        name, links = NODES[shape]
        return link(getattr(solution, name), links, next(lines, "").split())
    item, is_set = shape[1:], shape[0] in "SO"
    items: Iterable[Any]
    if item in ("", "c"):
        items = line.replace("␛n", "\n").replace("␛r", "\r").replace("␛e", "␛") if "␛" in line else line
        if not item:
            return items
    elif item in PARSERS:
        items = map(PARSERS[item], next(lines, "").split())
    else:
        items = [read(item, lines, solution, frozen or is_set) for _ in range(int(line))]
    if is_set:
        return frozenset(items) if frozen else set(items)
    return tuple(items) if frozen else list(items)


def link(create: Callable[[int], Any], links: list[str], words: list[str]) -> Any:
    nodes: list[Any] = []
    for place, word in enumerate(words, -1):
        if word != "null":
            nodes.append(create(int(word)))
            if place >= 0:
                setattr(nodes[place // len(links)], links[place % len(links)], nodes[-1])
    return nodes[0] if nodes else None


def spell(shape: str, value: Any) -> str:
    """Writes what is not a collection. Nothing else checks that it has the signature's type."""
    if isinstance(value, bool):
        if shape == "b":
            return "true" if value else "false"
    elif isinstance(value, str):
        if shape == "s" or (shape == "c" and len(value) == 1):
            return value.replace("␛", "␛e").replace("\n", "␛n").replace("\r", "␛r")
    elif isinstance(value, int) and shape in "ild":
        return str(int(value))
    elif isinstance(value, float) and shape == "d":
        return repr(float(value))
    refuse(value, NAMES[shape])


def refuse(value: Any, wanted: str) -> NoReturn:
    fail(f"the result has {value!r:.60} where the signature asks for {wanted}")


def write(shape: str, value: Any, out: list[str]) -> None:
    item = shape[1:]
    if shape == "v":
        out.append("null")
    elif shape in NODES:
        words = unlink(*NODES[shape], value)
        out += [str(len(words)), " ".join(words)]
    elif not item:
        out.append(spell(shape, value))
    elif isinstance(value, (str, dict)) or not isinstance(value, Iterable):
        refuse(value, "a list")
    elif item == "c":
        out.append("".join([spell(item, letter) for letter in value]))
    else:
        items = list(value)
        out.append(str(len(items)))
        if item in PARSERS:
            out.append(" ".join([spell(item, word) for word in items]))
        else:
            for each in items:
                write(item, each, out)


def unlink(name: str, links: list[str], first: Any) -> list[str]:
    nodes = [first]
    for node in nodes:
        if len(nodes) > MAX_NODES * len(links) + 1:
            fail("the result has a cycle, or over a million nodes")
        if node is not None:
            for each in links:
                nodes.append(getattr(node, each) if hasattr(node, each) else refuse(node, f"a {name}"))
    while nodes and nodes[-1] is None:
        nodes.pop()
    return ["null" if node is None else spell("i", node.val) for node in nodes]


def site_names(source: str) -> dict[str, Any]:
    rare = [name for name, words in RARE_IMPORTS.items() if any(word in source for word in words.split())]
    modules = {}
    for name in rare + IMPORTS.split():
        try:
            modules[name] = __import__(name)
        except ImportError:
            continue  # Not in the standard library, and not installed.
    names = {
        name: getattr(module, name)
        for module in modules.values()
        for name in getattr(module, "__all__", vars(module))
        if not name.startswith("_") and not hasattr(builtins, name)
    }
    return {**names, **modules}


def load(file: str, imports: bool) -> ModuleType:
    path = os.path.join(os.path.dirname(os.path.abspath(__file__)), file)
    with open(path, encoding="utf-8") as opened:
        source = opened.read()
    solution = ModuleType("solution")
    vars(solution).update(site_names(source) if imports else {}, ListNode=ListNode, TreeNode=TreeNode)
    # LintCode's starter code imports the node types from `lintcode`.
    sys.modules["solution"] = sys.modules["lintcode"] = solution
    exec(compile(source, path, "exec", dont_inherit=True), vars(solution))  # noqa: S102
    return solution


def find(owner: Any, name: str) -> Any:
    if not hasattr(owner, name):
        fail(f"the solution has no `{name}`, which problem.toml's class and signature ask for")
    return getattr(owner, name)


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Prints an exception without this file's frames."""
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def main(
    file: str,
    class_name: str,
    methods: dict[str, tuple[str, list[str], str]],
    changed: int | None,
    imports: bool,
) -> None:
    """`methods` gives, for each name in the signature, the name in the source and the shapes."""
    lines = iter(sys.stdin.buffer.read().decode(errors="surrogateescape").split("\n"))
    results, sys.stdout = sys.stdout, sys.stderr
    sys.excepthook = report
    sys.setrecursionlimit(400_000)
    solution = load(file, imports)
    is_design = len(methods) > 1
    owner = find(solution, class_name)() if class_name and not is_design else solution
    out: list[str] = []
    for index in range(int(next(lines)) if is_design else 1):
        name, parameters, shape = methods[next(lines).strip() if is_design else next(iter(methods))]
        arguments = [read(parameter, lines, solution) for parameter in parameters]
        result = find(owner, name)(*arguments)
        if is_design and index == 0:
            owner = result
        if changed is not None:
            shape, result = parameters[changed], arguments[changed]
        write(shape, result, out)
    results.buffer.write("\n".join([*out, ""]).encode(errors="surrogateescape"))
    results.flush()
