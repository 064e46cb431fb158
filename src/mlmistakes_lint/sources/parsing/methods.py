"""Parses a class without the bodies of its methods, each of which is parsed when it is first read.

A walk enters few of the methods of a library's class, and their trees would be most of its cost.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import libcst as cst

from mlmistakes_lint.sources.notebooks.magics import Line
from mlmistakes_lint.sources.parsing.top_level import DEFINITION

Parse = Callable[[str], cst.Module | None]


class LazyBody(Sequence[cst.BaseStatement]):
    """The statements of a method. If libcst refuses them, a `pass` stands for each line."""

    def __init__(self, lines: Sequence[Line], parse: Parse) -> None:
        self._lines = lines
        self._parse = parse

    @cached_property
    def _statements(self) -> Sequence[Any]:
        tree = self._parse("".join(["if 1:\n", *(line.code + "\n" for line in self._lines)]))
        if tree is None:
            return [cst.SimpleStatementLine([cst.Pass()]) for _ in self._lines]
        return cst.ensure_type(tree.body[0], cst.If).body.body

    def __getitem__(self, index: Any) -> Any:
        return self._statements[index]

    def __iter__(self) -> Iterator[cst.BaseStatement]:
        return iter(self._statements)

    def __len__(self) -> int:
        return len(self._statements)


def class_tree(lines: Sequence[Line], parse: Parse) -> cst.Module | None:
    """The tree of one class statement, which must be valid Python. None if libcst refuses it."""
    outline, bodies = _without_bodies(lines)
    tree = parse("".join(code + "\n" for code in outline))
    if tree is None or not bodies:
        return tree
    cls, waiting = cst.ensure_type(tree.body[0], cst.ClassDef), iter(bodies)
    members = [
        each.with_changes(body=each.body.with_changes(body=LazyBody(body, parse)))
        if isinstance(each, cst.FunctionDef) and (body := next(waiting))
        else each
        for each in cls.body.body
    ]
    return tree.with_changes(body=[cls.with_changes(body=cls.body.with_changes(body=members))])


def _without_bodies(lines: Sequence[Line]) -> tuple[list[str], list[list[Line]]]:
    """The code with `pass` for the indented body of each method, and those bodies."""
    width = next((len(line.indent) for line in lines if line.indent), 0)
    outline: list[str] = []
    bodies: list[list[Line]] = []
    in_method = False
    for line in lines:
        if in_method and len(line.indent) > width:
            if not bodies[-1]:
                outline.append(f"{line.indent}pass")
            bodies[-1].append(line)
            continue
        outline.append(line.code)
        definition = DEFINITION.match(line.code, width) if width == len(line.indent) > 0 else None
        if in_method := definition is not None and definition[1] != "class":
            bodies.append([])
    return outline, bodies
