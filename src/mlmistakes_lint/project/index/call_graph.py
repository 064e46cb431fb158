"""Who may call whom in a project, with names resolved through imports.

A call of a method is matched with the classes that the caller names, or that its direct callees do. Beyond
that, a class counts as a caller of its methods, since whoever holds an instance may call any of them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from operator import or_
from pathlib import Path

from mlmistakes_lint.project.index.entries import FAR, NEVER
from mlmistakes_lint.project.index.search import leads_to
from mlmistakes_lint.project.index.symbols import OWN, Binding, Kind, Symbol
from mlmistakes_lint.project.project import Project

Read = Callable[[Path], tuple[Sequence[Symbol], Sequence[Binding]]]

_IMPLICIT = ("__init__", "__post_init__", "__call__", "forward")
"""The methods that run without being named."""


@dataclass(eq=False, slots=True)
class Node:
    """A definition, a variable of a module, or a file's top level."""

    file: File = field(repr=False)
    name: str
    kind: Kind
    bits: int
    uses: Sequence[str]
    methods: Sequence[str]
    callees: list[Node] = field(default_factory=list, repr=False)
    callers: list[Node] = field(default_factory=list, repr=False)
    is_resolved: bool = False


def runs(caller: Node, callee: Node) -> bool:
    """To make an object is not to call all its methods."""
    return caller.kind != "class" or "." not in callee.name or callee.name.rpartition(".")[2] in _IMPLICIT


class File:
    """The names of one module. A package without `__init__.py` is a folder, with none."""

    def __init__(self, path: Path, symbols: Iterable[Symbol], bindings: Iterable[Binding]) -> None:
        self.path = path
        self.nodes = {symbol[0]: Node(self, *symbol) for symbol in symbols}
        self.methods: dict[str, list[Node]] = {}
        for name, node in self.nodes.items():
            if "." in name:
                self.methods.setdefault(name.partition(".")[0], []).append(node)
        self.bindings: dict[str, list[Binding]] = {}
        for binding in bindings:
            self.bindings.setdefault(binding[0], []).append(Binding(*binding))


class CallGraph:
    """Files are read, and their names resolved, as questions lead to them."""

    def __init__(self, project_of: Callable[[Path], Project], read: Read) -> None:
        self._project_of = project_of
        self._read = read
        self._files: dict[Path, File] = {}
        self._members: dict[tuple[File, str], list[Node | File]] = {}
        self._named: dict[Node, list[Node]] = {}
        self._lineages: dict[Node, list[Node]] = {}
        self._near: dict[tuple[Node, int], int] = {}
        self._reaching: dict[int, dict[Node, bool]] = {}

    def cover(self, files: Iterable[File]) -> list[Node]:
        """The nodes of these files and all that they lead to, each with its callers among them."""
        nodes = [node for file in files for node in file.nodes.values()]
        seen = set(nodes)
        for node in nodes:
            for callee in self.callees(node):
                callee.callers.append(node)
                if callee not in seen:
                    seen.add(callee)
                    nodes.append(callee)
        return nodes

    def callees(self, node: Node) -> list[Node]:
        if not node.is_resolved:
            node.callees = [each for each in dict.fromkeys(self._callees(node)) if each is not node]
            node.is_resolved = True
        return node.callees

    def distance(self, start: Node, bits: int) -> int:
        """How many calls lie between a node and the nearest that has one of the bits."""
        near = (calls for calls in range(FAR) if self.within(start, calls) & bits)
        known = self._reaching.setdefault(bits, {})
        return (
            next(near, FAR) if leads_to(start, lambda node: node.bits & bits, self._run_by, known) else NEVER
        )

    def within(self, node: Node, calls: int) -> int:
        """The bits of a node, and of those that it runs within so many calls."""
        if not calls:
            return node.bits
        if (node, calls) not in self._near:
            further = (self.within(callee, calls - 1) for callee in self._run_by(node))
            self._near[node, calls] = reduce(or_, further, node.bits)
        return self._near[node, calls]

    def _run_by(self, node: Node) -> list[Node]:
        return [callee for callee in self.callees(node) if runs(node, callee)]

    def file(self, path: Path) -> File:
        if path not in self._files:
            self._files[path] = File(path, *self._read(path))
        return self._files[path]

    def _callees(self, node: Node) -> Iterator[Node]:
        named = self._named_by(node)
        yield from named
        if node.kind == "class":
            yield from node.file.methods.get(node.name, ())
            return
        makers = [each for each in named if each.kind != "class"]
        if "." in node.name:
            lineage = self._lineage(node.file.nodes[node.name.partition(".")[0]])
            for use in node.uses:
                head, _, rest = use.removesuffix("(").partition(".")
                if head in OWN and rest:
                    yield from _methods(lineage, rest.partition(".")[0])
            makers += _methods(lineage, "__init__")
        near = dict.fromkeys(chain(named, *map(self._named_by, makers))) if node.methods else ()
        for cls in (each for each in near if each.kind == "class"):
            for each in self._lineage(cls):
                own = each.file.methods.get(each.name, ())
                yield from (method for method in own if method.name.partition(".")[2] in node.methods)

    def _named_by(self, node: Node) -> list[Node]:
        if node not in self._named:
            self._named[node] = list(dict.fromkeys(self._resolve(node)))
        return self._named[node]

    def _resolve(self, node: Node) -> Iterator[Node]:
        for use in node.uses:
            found: list[Node | File] = [node.file]
            for name in use.removesuffix("(").split("."):
                found = [
                    member for each in found if isinstance(each, File) for member in self._in(each, name)
                ]
                if not found:
                    break
                yield from (each for each in found if isinstance(each, Node))

    def _lineage(self, cls: Node) -> list[Node]:
        """A class and those that its header or body names, which its bases are among."""
        if cls not in self._lineages:
            found = self._lineages[cls] = [cls]
            for each in found:
                named = self._named_by(each)
                found += [base for base in named if base.kind == "class" and base not in found]
        return self._lineages[cls]

    def _in(self, file: File, name: str) -> list[Node | File]:
        """What a name of a module may stand for."""
        if (file, name) not in self._members:
            self._members[file, name] = list(dict.fromkeys(self._look_up(file, name, set())))
        return self._members[file, name]

    def _look_up(self, file: File, name: str, seen: set[tuple[File, str]]) -> Iterator[Node | File]:
        if not name or (file, name) in seen:
            return
        seen.add((file, name))
        if name in file.nodes:
            yield file.nodes[name]
        for binding in file.bindings.get(name, ()):
            if module := self._module(binding.module, binding.level, file.path):
                yield from self._look_up(module, binding.member, seen) if binding.member else [module]
        init = file.path if file.path.suffix in (".py", ".ipynb") else file.path / "__init__.py"
        if init.name == "__init__.py" and (submodule := self._module(name, 1, init)):
            yield submodule
        if name not in file.nodes and name not in file.bindings:
            stars = [self._module(each.module, each.level, file.path) for each in file.bindings.get("*", ())]
            stars += map(self.file, self._project_of(file.path).run_by(file.path))
            for star in filter(None, stars):
                yield from self._look_up(star, name, seen)

    def _module(self, dotted: str, level: int, importer: Path) -> File | None:
        path = self._project_of(importer).resolve(dotted, level, importer)
        return self.file(path) if path else None


def _methods(lineage: Iterable[Node], name: str) -> Iterator[Node]:
    return filter(None, (cls.file.nodes.get(f"{cls.name}.{name}") for cls in lineage))


def cycles(nodes: Sequence[Node]) -> list[list[Node]]:
    """The groups of nodes that all lead to each other, callers first (Kosaraju's algorithm)."""
    unvisited = set(nodes)
    finished: list[Node] = []
    for start in nodes:
        path = [(start, iter(start.callees))] if start in unvisited else []
        unvisited.discard(start)
        while path:
            if callee := next((each for each in path[-1][1] if each in unvisited), None):
                unvisited.remove(callee)
                path.append((callee, iter(callee.callees)))
            else:
                finished.append(path.pop()[0])
    ungrouped = set(nodes)
    groups = []
    for start in reversed(finished):
        if start in ungrouped:
            ungrouped.remove(start)
            group = [start]
            for node in group:
                callers = [each for each in node.callers if each in ungrouped]
                ungrouped.difference_update(callers)
                group += callers
            groups.append(group)
    return groups
