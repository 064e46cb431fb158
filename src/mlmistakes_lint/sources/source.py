"""A script or notebook, read but not parsed."""

import hashlib
import io
import json
import os
import stat
import tokenize
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mlmistakes_lint.findings import Location
from mlmistakes_lint.sources.cell import Cell, clean
from mlmistakes_lint.sources.errors import SkippedSource, SourceError
from mlmistakes_lint.sources.notebooks.exports import script_cells
from mlmistakes_lint.sources.notebooks.ipynb import notebook_cells
from mlmistakes_lint.sources.notebooks.stored import StoredCell, stored_cells
from mlmistakes_lint.sources.parsing.limits import check_file_size

__all__ = [
    "Cell",
    "LiveSource",
    "SkippedSource",
    "Source",
    "SourceError",
    "read_source",
    "source_from_bytes",
    "source_from_cells",
]

_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    """Absolute."""
    cells: Sequence[Cell] = field(repr=False)
    """The code cells, in the order in which they run."""
    data: bytes | None = field(repr=False)
    """The file's bytes; None when the cells came from an editor."""
    encoding: str = "utf-8"

    @property
    def is_notebook(self) -> bool:
        """True for exported notebooks too."""
        return not self.cells or self.cells[0].displays

    @cached_property
    def code(self) -> str:
        """All cells' code, for cheap text searches. Code in a magic's string is there unescaped too."""
        parts = [cell.code for cell in self.cells]
        for program in (cell.program for cell in self.cells if cell.displays and cell.program.quoted):
            parts += [line.code for line in program.lines if program.quoted_at(line.offsets[0])]
        return "\n".join(parts)

    @cached_property
    def digest(self) -> str:
        cells = [(cell.number, cell.text) for cell in self.cells]
        return hashlib.sha256(json.dumps(cells).encode() if self.data is None else self.data).hexdigest()

    @cached_property
    def stored(self) -> Mapping[int, StoredCell]:
        """Where a notebook's JSON holds each cell, by number."""
        texts = {cell.number: cell.text for cell in self.cells if cell.number is not None}
        return stored_cells(self.decoded(), texts) if texts and self.data else {}

    def decoded(self) -> str:
        """The file's text, with its own line ends."""
        return (self.data or b"").decode(self.encoding, "surrogatepass")

    def locate(self, cell: Cell, start: int, end: int) -> Location:
        """The location of `cell.text[start:end]`."""
        region = cell.table.region(start, end)
        stored = self.stored.get(cell.number) if cell.number is not None else None
        on_disk = stored.on_disk(region) if stored else region
        return Location(str(self.path), cell.number, region, on_disk, cell.lines(start, end))

    def cell_at(self, location: Location) -> Cell | None:
        """The cell in which a location starts."""
        line = location.region.line
        earlier = [cell for cell in self.cells if cell.number == location.cell and cell.first_line <= line]
        return max(earlier, key=lambda cell: cell.first_line, default=None)


@dataclass(frozen=True, eq=False)
class LiveSource(Source):
    """The cells of a running kernel. They come and go, while one walk holds the source and its blocks."""

    blocks: dict[Cell, list[Any]] = field(default_factory=dict, repr=False)
    seen: Counter[str] = field(default_factory=Counter, repr=False)
    """How many blocks with this code there have been."""

    def become(self, cells: Sequence[Cell]) -> None:
        vars(self).update(
            cells=cells, blocks={each: self.blocks[each] for each in cells if each in self.blocks}
        )
        for outdated in ("code", "digest"):
            vars(self).pop(outdated, None)


def read_source(path: Path) -> Source:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise SourceError("not a regular file")
        check_file_size(status.st_size)
        data = Path(path).read_bytes()
    except OSError as error:
        raise SourceError(f"cannot be read: {error.strerror}") from None
    return source_from_bytes(path, data)


def source_from_bytes(path: Path, data: bytes) -> Source:
    """Read `data` as a notebook if `path` ends in `.ipynb`, and as a script otherwise."""
    path = Path(os.path.abspath(path))
    check_file_size(len(data))
    if data.startswith(_LFS_POINTER):
        raise SkippedSource("a Git LFS pointer, not the file itself")
    if path.suffix.lower() == ".ipynb":
        return Source(path, notebook_cells(data), data, json.detect_encoding(data))
    text, encoding = _decode_script(data)
    return Source(path, script_cells(clean(text)), data, encoding)


def source_from_cells(path: Path, cells: Iterable[tuple[int, str]]) -> Source:
    """A notebook from its code cells, each as (number, text). Positions on disk are those in the cell."""
    read = [Cell(number, clean(text), displays=True) for number, text in cells]
    return Source(Path(os.path.abspath(path)), read, None)


def _decode_script(data: bytes) -> tuple[str, str]:
    """Decode as Python does: by the BOM or the coding cookie, or else as UTF-8."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise SourceError("saved as UTF-16, which Python cannot run: save it as UTF-8")
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"line {line} is not valid {error.encoding}"
    except (SyntaxError, LookupError, UnicodeError) as error:
        cause = str(error)
    raise SourceError(f"{cause}: save it as UTF-8, or declare its encoding")
