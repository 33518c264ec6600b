"""Reads and writes the plain form. The judge adds a call of `main`.

A shape is a letter for each collection (Array, List, Set, Ordered set) and then one for the items:
int, long, double, boolean, char, string, list node, tree node, void, nEsted integer,
or a Node of a graph, a random list, an n-arY tree or a tree with neXt.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType, TracebackType
from typing import Any, NamedTuple, NoReturn

# A result with more nodes than this is taken to have a cycle.
MAX_NODES = 1_000_000

PARSERS: dict[str, Callable[[str], Any]] = {"i": int, "l": int, "d": float, "b": "true".__eq__}
NAMES = {"i": "int", "l": "int", "d": "float", "b": "bool", "c": "one character", "s": "str"}
NODES = {"n": ("ListNode", ["next"]), "t": ("TreeNode", ["left", "right"])}
LINKS = {
    "n": "next",
    "t": "left right",
    "g": "neighbors",
    "r": "next random",
    "y": "children",
    "x": "left right next",
}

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


class GraphNode:
    def __init__(self, val: int = 0, neighbors: list[Any] | None = None) -> None:
        self.val = val
        self.neighbors = [] if neighbors is None else neighbors


class RandomListNode:
    def __init__(self, x: int = 0, next: Any = None, random: Any = None) -> None:
        self.val = int(x)
        self.next = next
        self.random = random


class NaryTreeNode:
    def __init__(self, val: int | None = None, children: list[Any] | None = None) -> None:
        self.val = val
        self.children = [] if children is None else children


class TreeLinkNode:
    def __init__(self, val: int = 0, left: Any = None, right: Any = None, next: Any = None) -> None:
        self.val = val
        self.left = left
        self.right = right
        self.next = next


NODE_CLASSES = {"g": GraphNode, "r": RandomListNode, "y": NaryTreeNode, "x": TreeLinkNode}


class NestedInteger:
    def __init__(self, value: int | None = None) -> None:
        self._integer = value
        self._items: list[NestedInteger] = []

    def isInteger(self) -> bool:
        return self._integer is not None

    def getInteger(self) -> int | None:
        return self._integer

    def setInteger(self, value: int) -> None:
        self._integer = value
        self._items = []

    def add(self, elem: NestedInteger) -> None:
        self._integer = None
        self._items.append(elem)

    def getList(self) -> list[NestedInteger] | None:
        return None if self.isInteger() else self._items


class Method(NamedTuple):
    """Each parameter, and the result, is a shape and the name of an annotation."""

    name: str
    parameters: list[tuple[str, str]]
    result: tuple[str, str]
    refers_to_nodes: bool
    is_copy: bool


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
    if shape in NODE_CLASSES:
        return read_node(shape, int(line), lines, solution.Node)
    if shape == "e":
        return nest(__import__("json").loads(line), solution.NestedInteger)
    item = shape[1:]
    is_set = shape[0] in "SO"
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


def numbers(line: str) -> list[Any]:
    return [None if word == "null" else int(word) for word in line.split()]


def read_node(shape: str, length: int, lines: Iterator[str], create: Callable[[int], Any]) -> Any:
    if shape == "x":
        return link(create, ["left", "right"], next(lines, "").split())
    if shape == "y":
        nodes = link_nary_tree(create, numbers(next(lines, "")))
    else:
        rows = []
        for _ in range(length):
            next(lines)
            rows.append(numbers(next(lines, "")))
        nodes = link_graph(create, rows) if shape == "g" else link_random_list(create, rows)
    return nodes[0] if nodes else None


def link_graph(create: Callable[[int], Any], rows: list[list[int]]) -> list[Any]:
    nodes = [create(index + 1) for index in range(len(rows))]
    for node, row in zip(nodes, rows):
        node.neighbors = [nodes[value - 1] for value in row]
    return nodes


def link_random_list(create: Callable[[int], Any], rows: list[list[Any]]) -> list[Any]:
    nodes = [create(value) for value, _ in rows]
    for node, following, (_, random) in zip(nodes, [*nodes[1:], None], rows):
        node.next = following
        node.random = None if random is None else nodes[random]
    return nodes


def link_nary_tree(create: Callable[[int], Any], row: list[int | None]) -> list[Any]:
    nodes: list[Any] = []
    parent = -1
    for value in row:
        if value is None:
            parent += 1
            continue
        nodes.append(create(value))
        nodes[-1].children = []
        if parent >= 0:
            nodes[parent].children.append(nodes[-1])
    return nodes


def nest(value: Any, create: Callable[..., Any]) -> Any:
    if isinstance(value, int):
        return create(value)
    nested = create()
    for item in value:
        nested.add(nest(item, create))
    return nested


def links_of(shape: str, node: Any) -> list[Any]:
    """The nodes that one points to, with None for each that is absent."""
    fields = [
        getattr(node, name) if hasattr(node, name) else refuse(node, "a node")
        for name in LINKS[shape].split()
    ]
    return list(fields[0] or []) if shape in "gy" else fields


def reach(shape: str, first: Any) -> list[Any]:
    """Each node that can be reached, once, the nearest first."""
    nodes = [] if first is None else [first]
    seen = {id(None), id(first)}
    for node in nodes:
        for following in links_of(shape, node):
            if id(following) not in seen:
                seen.add(id(following))
                nodes.append(following)
    return nodes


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
    elif shape in "gr":
        rows = graph_rows(value) if shape == "g" else random_list_rows(value)
        out.append(str(len(rows)))
        for row in rows:
            write_row(row, out)
    elif shape in "yx":
        write_row(nary_tree_row(value) if shape == "y" else linked_tree_row(value), out)
    elif shape == "e":
        out.append(spell_nested(value))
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


def write_row(row: list[Any], out: list[str]) -> None:
    out += [str(len(row)), " ".join(["null" if value is None else spell("i", value) for value in row])]


def graph_rows(first: Any) -> list[list[Any]]:
    nodes = sorted(reach("g", first), key=lambda node: node.val)
    if first is not None and first.val != 1:
        fail("the result is not the node whose value is 1")
    if any(node.val != value for value, node in enumerate(nodes, 1)):
        fail("the result's nodes do not have each value from 1 to their number once")
    return [[getattr(neighbor, "val", None) for neighbor in links_of("g", node)] for node in nodes]


def random_list_rows(node: Any) -> list[list[Any]]:
    nodes: list[Any] = []
    indexes: dict[int, int | None] = {id(None): None}
    while node is not None:
        if id(node) in indexes:
            fail("the result has a cycle")
        indexes[id(node)] = len(nodes)
        nodes.append(node)
        node, _ = links_of("r", node)
    if any(id(each.random) not in indexes for each in nodes):
        fail("a `random` of the result points outside it")
    return [[each.val, indexes[id(each.random)]] for each in nodes]


def nary_tree_row(root: Any) -> list[Any]:
    if root is None:
        return []
    nodes = [root]
    places = [root]
    for node in nodes:
        if len(nodes) > MAX_NODES:
            fail("the result has a cycle, or over a million nodes")
        children = links_of("y", node)
        nodes += children
        places += [None, *children]
    while places[-1] is None:
        places.pop()
    return [None if node is None else node.val for node in places]


def linked_tree_row(node: Any) -> list[Any]:
    """Each level as `next` leads through it."""
    row: list[Any] = []
    below = None
    while node is not None:
        if len(row) > 2 * MAX_NODES:
            fail("the result has a cycle, or over a million nodes")
        left, right, following = links_of("x", node)
        row.append(node.val)
        below = below or left or right
        node = following
        if node is None:
            row.append(None)
            node = below
            below = None
    return row


def spell_nested(nested: Any) -> str:
    if not hasattr(nested, "isInteger"):
        refuse(nested, "a NestedInteger")
    if nested.isInteger():
        return spell("i", nested.getInteger())
    return "[" + ",".join([spell_nested(item) for item in nested.getList()]) + "]"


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


def load(file: str, node: str, imports: bool) -> ModuleType:
    path = os.path.join(os.path.dirname(os.path.abspath(__file__)), file)
    with open(path, encoding="utf-8") as opened:
        source = opened.read()
    solution = ModuleType("solution")
    vars(solution).update(site_names(source) if imports else {}, ListNode=ListNode, TreeNode=TreeNode)
    vars(solution).update(NestedInteger=NestedInteger)
    if node:
        vars(solution).update(Node=NODE_CLASSES[node])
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


def read_arguments(method: Method, lines: Iterator[str], solution: ModuleType) -> tuple[list[Any], list[Any]]:
    """Gives every parameter's value, and the nodes of the first list, tree or graph if they are referred to."""
    if not method.refers_to_nodes:
        return [read(shape, lines, solution) for shape, _ in method.parameters], []
    needs_nodes = True
    values: list[Any] = []
    nodes: list[Any] = []
    for index, (shape, annotation) in enumerate(method.parameters):
        value = read("i" if annotation == "ByValue" else shape, lines, solution)
        if annotation == "ByValue":
            value = next(node for node in nodes if node.val == value)
        elif annotation == "Cycle" and value >= 0:
            nodes[-1].next = nodes[value]
        elif annotation == "Join" and method.parameters[index - 1][1] == "Join":
            other, skip = values[-2:]
            values[-2] = join(other, value, nodes[skip] if skip < len(nodes) else None)
        elif needs_nodes and shape in LINKS:
            nodes = reach(shape, value)
            needs_nodes = False
        values.append(value)
    return values, nodes


def join(head: Any, length: int, tail: Any) -> Any:
    """A list's first nodes, followed by `tail`."""
    if length == 0:
        return tail
    reach("n", head)[length - 1].next = tail
    return head


def contents(shape: str, nodes: list[Any]) -> list[Any]:
    return [(node.val, [id(other) for other in links_of(shape, node)]) for node in nodes]


def call(owner: Any, method: Method, passed: list[Any], nodes: list[Any]) -> Any:
    if not method.is_copy:
        return find(owner, method.name)(*passed)
    shape, _ = method.result
    before = contents(shape, nodes)
    copy = find(owner, method.name)(*passed)
    if set(map(id, nodes)) & set(map(id, reach(shape, copy))):
        fail("the result must be a copy, but it has a node of the input")
    if contents(shape, nodes) != before:
        fail("the input must be left as it was, but it has changed")
    return copy


def write_result(method: Method, result: Any, nodes: list[Any], out: list[str]) -> None:
    shape, annotation = method.result
    if annotation == "ByIndex":
        indexes = {id(node): index for index, node in enumerate(nodes)}
        if result is not None and id(result) not in indexes:
            fail("the result is not a node of the input")
        write("i", indexes.get(id(result), -1), out)
    elif annotation == "ByValue" and result is None:
        write("v", None, out)
    elif annotation == "ByValue":
        write("i", result.val if hasattr(result, "val") else refuse(result, "a node"), out)
    else:
        write(shape, result, out)


def write_changed(method: Method, index: int, value: Any, result: Any, out: list[str]) -> None:
    if method.result[0] != "v":
        length = int(spell("i", result))
        if not 0 <= length <= len(value):
            fail("the returned length is negative, or past the array's end")
        value = value[:length]
    write(method.parameters[index][0], value, out)


def run_series(
    methods: dict[str, Method], lines: Iterator[str], solution: ModuleType, out: list[str]
) -> None:
    owner = solution
    for index in range(int(next(lines))):
        method = methods[next(lines).strip()]
        result = call(owner, method, *read_arguments(method, lines, solution))
        if index == 0:
            owner = result
        write(method.result[0], result, out)


def run_iterator(
    methods: dict[str, Method], lines: Iterator[str], solution: ModuleType, out: list[str]
) -> None:
    constructor, step, has_next = methods.values()
    iterator = call(solution, constructor, *read_arguments(constructor, lines, solution))
    items = []
    while call(iterator, has_next, [], []):
        items.append(call(iterator, step, [], []))
    write("L" + step.result[0], items, out)


def run_round_trip(
    methods: dict[str, Method], afresh: bool, lines: Iterator[str], solution: ModuleType, out: list[str]
) -> None:
    constructor, encode, decode = methods.values()
    codec = call(solution, constructor, [], [])
    encoded = call(codec, encode, *read_arguments(encode, lines, solution))
    # Nothing else would stop a tree from being passed off as its own encoding.
    write(encode.result[0], encoded, [])
    if afresh:
        codec = call(solution, constructor, [], [])
    write(decode.result[0], call(codec, decode, [encoded], []), out)


def allow_recursion(depth: int) -> None:
    """PyPy reserves the room at once, which a judge that limits address space may refuse."""
    try:
        sys.setrecursionlimit(depth)
    except MemoryError:
        allow_recursion(depth // 2)


def main(
    file: str,
    class_name: str,
    routine: str,
    methods: dict[str, Method],
    changed: int | None,
    node: str,
    afresh: bool,
    imports: bool,
) -> None:
    """`methods` are by their names in the signature, and `node` is the shape of the class `Node`, if any."""
    lines = iter(sys.stdin.buffer.read().decode(errors="surrogateescape").split("\n"))
    results = sys.stdout
    sys.stdout = sys.stderr
    sys.excepthook = report
    allow_recursion(400_000)
    solution = load(file, node, imports)
    out: list[str] = []
    if routine == "Design":
        run_series(methods, lines, solution, out)
    elif routine == "Iterator":
        run_iterator(methods, lines, solution, out)
    elif routine == "RoundTrip":
        run_round_trip(methods, afresh, lines, solution, out)
    else:
        [method] = methods.values()
        owner = find(solution, class_name)() if class_name else solution
        values, nodes = read_arguments(method, lines, solution)
        annotations = [annotation for _, annotation in method.parameters]
        passed = [value for value, annotation in zip(values, annotations) if annotation in ("", "ByValue")]
        result = call(owner, method, passed, nodes)
        if changed is None:
            write_result(method, result, nodes, out)
        else:
            write_changed(method, changed, values[changed], result, out)
    results.buffer.write("\n".join([*out, ""]).encode(errors="surrogateescape"))
    results.flush()
