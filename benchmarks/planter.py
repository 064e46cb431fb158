"""Plants one mistake at a time in real repositories, and counts those that the linter finds.

The changed file is an overlay, so the repository is never written to. Only that file is named to the linter.
"""

import ast
import random
import re
import shutil
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mistakes import MISTAKES, Mistake, Node, Scope

from mlmistakes_lint import check
from mlmistakes_lint.findings import Models
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError, read_source, source_from_cells

_TEST_CODE = re.compile(r"(^|/)(\w*tests?/|testing/|test_|conftest|\.)|_tests?\.py$")
_WORTH_PARSING = re.compile(r"\.fit|\.backward\(|sklearn|import pandas")
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)


@dataclass(frozen=True)
class File:
    repository: Path
    path: Path
    """Within the repository."""
    cells: tuple[tuple[int | None, str], ...]
    """Each with its number; a script is one cell without."""

    @staticmethod
    def read(repository: Path, path: Path) -> "File":
        source = read_source(repository / path)
        if path.suffix == ".py":
            return File(repository, path, ((None, source.decoded().replace("\r\n", "\n")),))
        return File(repository, path, tuple((cell.number, cell.text) for cell in source.cells))

    def scopes(self) -> Iterator[Scope]:
        """With lines counted through all the cells. A cell that is not Python is left out."""
        body: list[ast.stmt] = []
        shown = set()
        for (number, text), before in zip(self.cells, self._lines_before(), strict=False):
            statements = _parsed("\n" * before + (_MAGIC.sub(r"\1pass", text) if number else text))
            body += statements
            shown |= {each.end_lineno or 0 for each in statements[-1:] if number}
        code = "\n".join(text for _, text in self.cells)
        functions = [each for one in body for each in ast.walk(one) if isinstance(each, ast.FunctionDef)]
        for statements in (body, *(each.body for each in functions)):
            yield Scope(statements, code, frozenset(shown))

    def _lines_before(self) -> list[int]:
        return list(accumulate((text.count("\n") + 1 for _, text in self.cells), initial=0))

    def locate(self, line: int) -> tuple[int, int]:
        """The index of the cell that holds a line, and the index of the line in it."""
        before = self._lines_before()
        index = sum(count < line for count in before) - 1
        return index, line - before[index] - 1


def _parsed(code: str) -> list[ast.stmt]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(code).body
        except (SyntaxError, ValueError):
            return []


class Planting(NamedTuple):
    mistake: Mistake
    file: File
    old: Node
    new: str

    def overlay(self, path: Path) -> Source | str:
        """The file with the mistake in it."""
        index, first = self.file.locate(self.old.lineno)
        _, last = self.file.locate(self.old.end_lineno or 0)
        number, text = self.file.cells[index]
        lines = text.encode().split(b"\n")
        changed = (
            lines[first][: self.old.col_offset] + self.new.encode() + lines[last][self.old.end_col_offset :]
        )
        lines[first : last + 1] = [changed]
        text = b"\n".join(lines).decode()
        if number is None:
            return text
        cells = [(each or 0, text if each == number else old) for each, old in self.file.cells]
        return source_from_cells(path, cells)

    def __str__(self) -> str:
        index, line = self.file.locate(self.old.lineno)
        number = self.file.cells[index][0]
        place = (
            f"{self.file.repository.name} {self.file.path}{f':cell {number}' if number else ''}:{line + 1}"
        )
        return f"{self.mistake.name}: {place}: `{ast.unparse(self.old)}` to `{self.new}`"


def plantings(repository: Path) -> Iterator[Planting]:
    """Every place for a mistake, outside test code."""
    code = (*repository.rglob("*.py"), *repository.rglob("*.ipynb"))
    for path in sorted(each.relative_to(repository) for each in code):
        if _TEST_CODE.search(path.as_posix()):
            continue
        try:
            file = File.read(repository, path)
        except (SourceError, SkippedSource):
            continue
        if any(_WORTH_PARSING.search(text) for _, text in file.cells):
            for scope in file.scopes():
                for mistake in MISTAKES:
                    yield from (
                        Planting(mistake, file, *each) for each in dict.fromkeys(mistake.places(scope))
                    )


def drawn(repositories: Iterable[Path], seed: int) -> list[Planting]:
    """In a seeded order in which each kind in each repository has its turn before any has another."""
    chance = random.Random(seed)
    turns: list[tuple[int, float, Planting]] = []
    for repository in sorted(repositories):
        places = list(plantings(repository.resolve()))
        chance.shuffle(places)
        taken: Counter[Mistake] = Counter()
        for planting in places:
            turns.append((taken[planting.mistake], chance.random(), planting))
            taken[planting.mistake] += 1
    return [planting for *_, planting in sorted(turns, key=lambda turn: turn[:2])]


class Outcome(NamedTuple):
    planting: Planting
    models: Models | None
    """Those of the changed file, if the mistake was missed."""

    @property
    def found(self) -> bool:
        return self.models is None

    @property
    def unseen_in_traced(self) -> bool:
        """It was missed, though the linter says that it traced every model of the file."""
        return self.models is not None and 0 < self.models.found == self.models.traced


def as_project(repository: Path, scratch: Path) -> Path:
    """The repository, or a marked copy if nothing tells the linter that a named file belongs to it."""
    if (repository / ".git").exists() or (repository / "pyproject.toml").exists():
        return repository
    copy = scratch / repository.relative_to(repository.anchor)
    if not copy.exists():
        shutil.copytree(repository, copy, symlinks=True)
        (copy / "pyproject.toml").touch()
    return copy


def outcomes(chosen: Iterable[Planting]) -> Iterator[Outcome]:
    """A file in which the rules find something as it stands is not clean, and is passed over."""
    with tempfile.TemporaryDirectory() as scratch:
        for planting in chosen:
            path = as_project(planting.file.repository, Path(scratch)) / planting.file.path
            rules, overlays = planting.mistake.rules, {path: planting.overlay(path)}
            if not _finds(path, rules, overlays):
                yield Outcome(planting, check(path, overlays=overlays).models)
            elif not _finds(path, rules, {}):
                yield Outcome(planting, None)


def _finds(path: Path, rules: Sequence[str], overlays: Mapping[Path, Source | str]) -> bool:
    return any(each.rule in rules for each in check(path, select=rules, overlays=overlays).findings)


def print_outcomes(all_: Sequence[Outcome], *, verbose: bool) -> None:
    print(f"\n{f'{len(all_)} planted mistakes':28}  found missed recall  missed in traced models")
    for name in [*sorted({each.planting.mistake.name for each in all_}), "all"]:
        own = [each for each in all_ if name in (each.planting.mistake.name, "all")]
        found, unseen = sum(each.found for each in own), sum(each.unseen_in_traced for each in own)
        print(f"{name:28}{found:7}{len(own) - found:7}{share(found, len(own)):>7}{unseen:7}", end="")
        print(f"{share(unseen, len(own) - found):>7}")
    for planting, models in all_ if verbose else ():
        print(f"  missed ({models.traced} of {models.found} traced)" if models else "  found", planting)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f}" if whole else "-"
