"""Chooses the entries of a run, and the order in which they are walked.

A function is judged through its callers, so their walks come first. It becomes an entry itself only if
none of them followed a call into it, or one of them met a call that it could not follow.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from mlmistakes_lint.project.index.call_graph import File, Node, cycles, runs
from mlmistakes_lint.project.index.entries import FAR, Definition, Entries
from mlmistakes_lint.project.index.symbols import TOP
from mlmistakes_lint.runner.anchors import LOCAL, SIDE, STATISTIC, STEP, matters
from mlmistakes_lint.runner.index import Index
from mlmistakes_lint.runner.outcome import Job, Outcome


class Plan:
    """The walks of some files, which must include every file that uses one of them."""

    def __init__(self, index: Index, paths: Sequence[Path], named: Collection[Path]) -> None:
        self._index = index
        files = [index.graph.file(path) for path in paths if not index.summary(path).is_test]
        reached = _reached(index.graph.cover(files))
        for node in (node for file in files for node in file.nodes.values() if node.kind == "function"):
            # Far enough on, all of a large package leads to a mean, a load and a word like "test".
            reached[node] &= STEP | index.graph.within(node, FAR - 1) & ~SIDE | index.graph.within(node, 1)
        chosen = [node for file in files for node in self._chosen(file, reached)]
        programs = {node.file.path for node in chosen if node.name == TOP}
        self._rounds: list[dict[Path, list[str]]] = [
            {path: [] for path in paths if path in named or path in programs}
        ]
        self._programs = programs
        self._local: dict[Path, list[str]] = {}
        self._aside: dict[Path, set[str]] = {}
        for node, number in _in_order(chosen):
            if node.kind == "function":
                if not (matters(reached[node]) or index.anchors(node.file.path).everything):
                    self._aside.setdefault(node.file.path, set()).add(node.name)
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
                Job(path, self._entries(path, left, number), number)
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

    def _entries(self, path: Path, functions: tuple[str, ...], number: int) -> Entries:
        aside = tuple(name for name in functions if name in self._aside.get(path, ()))
        return Entries(number == 0 and path in self._programs, functions, aside=aside)

    def _chosen(self, file: File, reached: Mapping[Node, int]) -> Iterator[Node]:
        """What is worth a walk; and classes and variables, which put their users before what they hold."""
        is_script = self._index.summary(file.path).is_script
        everything = self._index.anchors(file.path).everything
        for node in file.nodes.values():
            # What a local rule's line is done to may be known only to the caller.
            local = any(each.bits & LOCAL for each in (node, *node.callees))
            acts = node.name == TOP and (reached[node] & STATISTIC or is_script)
            if everything or local or acts or matters(reached[node]) or node.kind in ("class", "variable"):
                yield node


def _without(followed: Collection[Definition], path: Path, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if (str(path), name) not in followed)


def _reached(nodes: Sequence[Node]) -> dict[Node, int]:
    """The bits of each node and of all that it leads to."""
    reached = {node: node.bits & ~LOCAL for node in nodes}
    pending = [node for node in nodes if reached[node]]
    while pending:
        node = pending.pop()
        for caller in node.callers:
            if reached[node] & ~reached[caller] and runs(caller, node):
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
