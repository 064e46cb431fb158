"""Where a word stands in the files of a project."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from mlmistakes_lint.sources.positions.site import Site

if TYPE_CHECKING:
    from mlmistakes_lint.project.project import Project
    from mlmistakes_lint.sources.source import Source

Position = tuple[int, int]
"""Sorts as the text does."""

MOST_IMPORTERS = 100

_WORD = re.compile(r"\w+")
_INTERPOLATED = re.compile(r"\$[\w.]+|\{[^{}]*\}")
_SHELL = re.compile(r"[^%]*!|%*(?:bash|sh|html|markdown|pip|conda|cd|ls|matplotlib)\b")
_IN_STRINGS = re.compile(r"""get_ipython\(\)\.\w+\(.*|["'][^\n]*?@\w[^\n]*""")
_REFLECTION = re.compile(r"(?<![\w.])(?:eval\(|exec\(|(?:globals|locals|vars)\(\))")


class Unseen(Exception):
    """Some use cannot be found, or cannot be shown to keep its meaning."""


class File:
    """One file's names. Only the blocks that hold a word are parsed for it."""

    def __init__(self, source: Source) -> None:
        from mlmistakes_lint.sources.parsing.parse import blocks

        self.source = source
        self._blocks = blocks(source)
        self._by_word: dict[str, list[int]] = {}
        self._by_code: dict[str, list[int]] = {}
        for number, block in enumerate(self._blocks):
            self._by_code.setdefault(block.code, []).append(number)
            for word in set(_WORD.findall(block.code)):
                self._by_word.setdefault(word, []).append(number)
        self._names: dict[int, dict[str, list[Site]]] = {}
        self._positions: dict[int, Position] = {}
        """By each node's `id`."""

    def has(self, word: str) -> bool:
        """Whether the word is anywhere in the code, its strings or its magics."""
        return word in self._by_word or word in self._hidden

    def named(self, word: str) -> list[Site]:
        """The `Name` nodes with this identifier, in order."""
        if word in self._hidden or (self._reflects and word in self._by_word):
            raise Unseen
        numbers = self._by_word.get(word, ())
        if not all(self._blocks[number].body for number in numbers):
            raise Unseen
        return [site for number in numbers for site in self._read(number).get(word, ())]

    def position(self, site: Site) -> Position:
        if id(site.node) not in self._positions:
            for number in self._by_code.get(site.block.code, ()):
                self._read(number)
        if position := self._positions.get(id(site.node)):
            return position
        raise Unseen

    def _read(self, number: int) -> dict[str, list[Site]]:
        if number not in self._names:
            import libcst as cst

            from mlmistakes_lint.sources.positions.layout import descendants

            names = self._names[number] = {}
            block = self._blocks[number]
            for place, node in enumerate(chain.from_iterable(map(descendants, block.body))):
                self._positions[id(node)] = number, place
                if type(node) is cst.Name:
                    names.setdefault(node.value, []).append(Site(block, node))
        return self._names[number]

    @cached_property
    def _hidden(self) -> set[str]:
        """The words that may be variables in magics, and in a query's `@name`."""
        return {word for text in self._unparsed() for word in _WORD.findall(text)}

    def _unparsed(self) -> Iterator[str]:
        for cell in self.source.cells:
            for start, end, _ in cell.program.masks:
                text = cell.text[start:end]
                yield from _INTERPOLATED.findall(text) if _SHELL.match(text) else [text]
        for block in self._blocks:
            if "@" in block.code or "get_ipython" in block.code:
                for text in _IN_STRINGS.findall(block.code):
                    if not text.startswith("get_ipython"):
                        yield from re.findall(r"(?<!\w)@\w+", text)
                    else:
                        yield from _INTERPOLATED.findall(text) if ".system(" in text else [text]

    @cached_property
    def _reflects(self) -> bool:
        return any(_REFLECTION.search(block.code) for block in self._blocks)


class Files:
    """The files of a project, each read when it is first asked about."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._files: dict[Path, File] = {}

    def of(self, site: Site) -> File:
        return self._file(site.block.source)

    def at(self, path: Path) -> File:
        if source := self.project.source(path):
            return self._file(source)
        raise Unseen

    def importers(self, file: File, word: str) -> list[File]:
        """The files that import or run this one, also through others, and that hold the word."""
        paths = [file.source.path]
        for path in paths:
            paths += [each for each in self.project.importers_of(path) if each not in paths]
            if len(paths) > MOST_IMPORTERS:
                raise Unseen
        sources = filter(None, map(self.project.source, paths[1:]))
        likely = (each for each in sources if any(word in cell.text for cell in each.cells))
        return [each for each in map(self._file, likely) if each.has(word)]

    def _file(self, source: Source) -> File:
        if source.path not in self._files:
            self._files[source.path] = File(source)
        return self._files[source.path]
