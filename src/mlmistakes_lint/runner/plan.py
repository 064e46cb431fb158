"""Chooses the entries of a run, and the order in which they are walked.

A function is judged through its callers, so their walks come first. It becomes an entry itself only if
none of them followed a call into it, or one of them met a call that it could not follow.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.project.index.call_graph import IMPLICIT, CallGraph, File, Node, cycles
from mlmistakes_lint.project.index.entries import Definition, Entries
from mlmistakes_lint.project.index.outline import is_script
from mlmistakes_lint.project.index.symbols import TOP, Binding, Symbol
from mlmistakes_lint.runner.anchors import LOCAL, STATISTIC, matters
from mlmistakes_lint.runner.checker import Checker
from mlmistakes_lint.runner.outcome import Job, Outcome
from mlmistakes_lint.sources.source import Source


class _Facts(NamedTuple):
    symbols: Sequence[Symbol] = ()
    bindings: Sequence[Binding] = ()
    is_test: bool = False
    is_script: bool = False


class Plan:
    """The walks of some files, which must include every file that uses one of them."""

    def __init__(self, checker: Checker, paths: Sequence[Path], named: Collection[Path]) -> None:
        self._checker = checker
        callers = [path for path in paths if not self._facts(path).is_test]
        graph = CallGraph(callers, checker.project, lambda path: self._facts(path)[:2])
        files = [graph.file(path) for path in callers]
        reached = _reached(graph.nodes)
        chosen = [node for file in files for node in self._chosen(file, reached)]
        programs = {node.file.path for node in chosen if node.name == TOP}
        self._rounds: list[dict[Path, list[str]]] = [
            {path: [] for path in paths if path in named or path in programs}
        ]
        self._programs = programs
        self._local: dict[Path, list[str]] = {}
        for node, number in _in_order(chosen):
            if node.kind == "function":
                self._rounds += [{} for _ in range(len(self._rounds), number + 1)]
                self._rounds[number].setdefault(node.file.path, []).append(node.name)
                if node.bits & LOCAL:
                    self._local.setdefault(node.file.path, []).append(node.name)

    def __len__(self) -> int:
        """The most walks that it can come to."""
        return sum(map(len, self._rounds)) + len(self._local)

    def rounds(self, done: Mapping[Job, Outcome]) -> Iterator[list[Job]]:
        """The jobs that can run side by side. Their outcomes must be in `done` before the next are taken."""
        followed: set[Definition] = set()
        missed: set[Definition] = set()
        at_home: set[Definition] = set()
        for number, waiting in enumerate(self._rounds):
            judged = followed - missed
            jobs = [
                Job(path, Entries(number == 0 and path in self._programs, left), number)
                for path, names in waiting.items()
                if (left := _without(judged, path, names)) or number == 0
            ]
            yield jobs
            for job in jobs:
                followed.update(done[job].calls.followed)
                missed.update(done[job].calls.missed)
                at_home.update(each for each in done[job].calls.followed if each[0] == str(job.path))
        yield [
            Job(path, Entries(False, left, shallow=True), None)
            for path, names in self._local.items()
            if (left := _without(at_home, path, names))
        ]

    def _chosen(self, file: File, reached: Mapping[Node, int]) -> Iterator[Node]:
        """What is worth a walk; and classes and variables, which put their users before what they hold."""
        everything = self._checker.anchors(self._checker.project(file.path)).everything
        for node in file.nodes.values():
            # What a local rule's line is done to may be known only to the caller.
            local = any(each.bits & LOCAL for each in (node, *node.callees))
            runs = node.name == TOP and (reached[node] & STATISTIC or self._facts(file.path).is_script)
            if everything or local or runs or matters(reached[node]) or node.kind in ("class", "variable"):
                yield node

    def _facts(self, path: Path) -> _Facts:
        project = self._checker.project(path)
        anchors = self._checker.anchors(project)

        def work_out(source: Source) -> _Facts:
            if is_test_file(source):
                return _Facts(is_test=True)
            return _Facts(*anchors.symbols(source), is_script=source.is_notebook or is_script(source.code))

        return _Facts(*project.facts.get(f"symbols {anchors.key}", path, work_out) or ())


def _without(followed: Collection[Definition], path: Path, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if (str(path), name) not in followed)


def _reached(nodes: Sequence[Node]) -> dict[Node, int]:
    """The bits of each node and of all that it leads to. To make an object is not to call all its methods."""
    reached = {node: node.bits & ~LOCAL for node in nodes}
    pending = [node for node in nodes if reached[node]]
    while pending:
        node = pending.pop()
        for caller in node.callers:
            is_named = (
                caller.kind != "class" or node.name.rpartition(".")[2] in IMPLICIT or "." not in node.name
            )
            if is_named and reached[node] & ~reached[caller]:
                reached[caller] |= reached[node]
                pending.append(caller)
    return reached


def _in_order(nodes: Sequence[Node]) -> list[tuple[Node, int]]:
    """Callers first, each with its round: one later than that of any caller in another file.

    Both depend on nothing but a node's callers, so that naming fewer files changes neither.
    """
    place: dict[Node, tuple[int, int]] = {}
    for group in cycles(nodes):
        members = set(group)
        outer = [(caller, node) for node in group for caller in node.callers if caller in place]
        number = max((place[caller][0] + (caller.file is not node.file) for caller, node in outer), default=0)
        depth = max((place[caller][1] + 1 for caller, _ in outer), default=0)
        spans_files = any(node.file is not group[0].file for node in group)
        for node in group:  # In a cycle, those that no other function in it calls by name go first.
            called = any(each in members and each.kind == "function" for each in node.callers)
            place[node] = number + (called and spans_files), depth + called
    return [(node, place[node][0]) for node in sorted(nodes, key=place.__getitem__)]
