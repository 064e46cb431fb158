"""Rewrites that change a script's spelling or shape, and not what it does to its data."""

import ast
import builtins
import json
import random
import re
import string
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import libcst as cst

from mlmistakes_lint.findings import Finding

Place = tuple[int | None, int]
"""A cell (None in a script) and a line."""
Line = tuple[int | None, str]
"""The number of a line in the first script (None if a rewrite added it), and its text."""


class Program(NamedTuple):
    text: str
    origins: Mapping[Place, int]
    """For each line, the line of the first script that it came from."""
    suffix: str = ".py"
    modules: Mapping[str, "Program"] = {}
    """The other files of its project, by file name."""

    @staticmethod
    def of(script: str, first_line: int = 1) -> "Program":
        text = re.sub(r"\r\n?", "\n", script)
        return Program(text, {(None, n + 1): first_line + n for n in range(text.count("\n") + 1)})

    def origin_of(self, finding: Finding) -> int | None:
        file = self.modules.get(PurePath(finding.location.path).name, self)
        return file.origins.get((finding.location.cell, finding.location.region.line))

    @property
    def lines(self) -> list[Line]:
        return [(self.origins.get((None, n)), line) for n, line in enumerate(self.text.split("\n"), 1)]

    def with_lines(self, lines: list[Line]) -> "Program":
        return self._replace(text="\n".join(line for _, line in lines), origins=_origins(None, lines))


Rewrite = Callable[[Program, random.Random], Program]


def _parameters(function: ast.FunctionDef) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def _variables(tree: ast.Module) -> set[str]:
    """The names that the script binds, less those that are also reached some other way."""
    bound, kept = set(), set(dir(builtins))
    keywords = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.alias):
            kept.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            kept.add(node.name)
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(member, ast.FunctionDef):
                kept |= _parameters(member) & keywords
            else:
                kept |= {each.id for each in ast.walk(member) if isinstance(each, ast.Name)}
    return {name for name in bound - kept if not name.startswith("__")}


class _Renamer(cst.CSTTransformer):
    """Renames every name, and then puts back those that were no variable."""

    def __init__(self, names: Mapping[str, str], functions: Mapping[str, set[str]]) -> None:
        self.names, self.functions = names, functions

    def visit_Import(self, node: cst.Import) -> bool:
        return False

    def visit_ImportFrom(self, node: cst.ImportFrom) -> bool:
        return False

    def leave_Name(self, old: cst.Name, new: cst.Name) -> cst.Name:
        return new.with_changes(value=self.names.get(old.value, old.value))

    def leave_Attribute(self, old: cst.Attribute, new: cst.Attribute) -> cst.Attribute:
        return new.with_changes(attr=old.attr)

    def leave_Call(self, old: cst.Call, new: cst.Call) -> cst.Call:
        own = self.functions.get(old.func.value, set()) if isinstance(old.func, cst.Name) else set()
        args = [
            after
            if before.keyword and before.keyword.value in own
            else after.with_changes(keyword=before.keyword)
            for before, after in zip(old.args, new.args, strict=True)
        ]
        return new.with_changes(args=args)


def rename(program: Program, rng: random.Random) -> Program:
    """Give every variable and parameter a name without meaning."""
    tree = ast.parse(program.text)
    names = {
        name: "q" + "".join(rng.choices(string.ascii_lowercase, k=5)) + str(number)
        for number, name in enumerate(sorted(_variables(tree)))
    }
    functions = {node.name: _parameters(node) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    return program._replace(text=cst.parse_module(program.text).visit(_Renamer(names, functions)).code)


def _origins(cell: int | None, lines: Iterable[Line]) -> dict[Place, int]:
    return {(cell, number): origin for number, (origin, _) in enumerate(lines, 1) if origin}


def wrap(program: Program, rng: random.Random) -> Program:
    """Move the script into `main()`, except the imports that Python allows only in a module."""
    tree, lines = ast.parse(program.text), program.lines
    outside = {
        number
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and (node.module == "__future__" or node.names[0].name == "*")
        for number in range(node.lineno - 1, node.end_lineno or 0)
    }
    shared = sorted({name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names})
    wrapped = [
        *(lines[number] for number in sorted(outside)),
        (None, "def main():"),
        (None, f"    global {', '.join(shared)}" if shared else "    pass"),
        *((origin, f"    {line}") for number, (origin, line) in enumerate(lines) if number not in outside),
        (None, 'if __name__ == "__main__":'),
        (None, "    main()"),
        (None, ""),
    ]
    return program.with_lines(wrapped)


def to_notebook(program: Program, rng: random.Random) -> Program:
    """Cut the script into cells. None ends in an expression, which a notebook would display."""
    lines = [*program.lines, (None, "pass")]
    ends = [
        node.end_lineno or 0
        for node in ast.parse(program.text).body
        if not isinstance(node, ast.Expr) and rng.random() < 0.5
    ]
    bounds = sorted({0, *ends, len(lines)})
    cells: list[dict[str, object]] = []
    origins: dict[Place, int] = {}
    for start, stop in pairwise(bounds):
        source = "\n".join(line for _, line in lines[start:stop])
        cells.append(
            {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": source}
        )
        origins |= _origins(len(cells), lines[start:stop])
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return Program(json.dumps(notebook, indent=1), origins, ".ipynb", program.modules)


def all_three(program: Program, rng: random.Random) -> Program:
    return to_notebook(wrap(rename(program, rng), rng), rng)


REWRITES: dict[str, Rewrite] = {
    "renamed": rename,
    "in main()": wrap,
    "as a notebook": to_notebook,
    "all three": all_three,
}
