"""What a check reports: plain values that cross process boundaries and go into the cache as JSON."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal

Level = Literal["note", "warning", "error"]
LEVELS: tuple[Level, ...] = ("note", "warning", "error")
Confidence = Literal["low", "medium", "high"]
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")


@dataclass(frozen=True, slots=True)
class Region:
    """Lines and columns count from 1, in code points; the end column is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, slots=True)
class Location:
    """A stretch of the user's code, with all that a reporter needs to show it."""

    path: str
    """Absolute inside the program; relative to the working folder, with `/`, in a finished report.
    Empty for a cell of a running kernel, whose number is then its execution count."""
    cell: int | None
    """The notebook cell, counting markdown cells too; None in every `.py` file."""
    region: Region
    """Within the cell in a notebook, within the file otherwise."""
    on_disk: Region
    """Within the file as it is stored: in a notebook, the JSON line that holds the code."""
    lines: tuple[str, ...]
    """The text of the lines that `region` touches, without line ends."""

    @property
    def cell_name(self) -> str:
        """`cell 3` or `In [7]`; empty in a script."""
        if self.cell is None:
            return ""
        return f"cell {self.cell}" if self.path else f"In [{self.cell}]"

    @property
    def in_words(self) -> str:
        """Its place within the file: `cell 3, line 2`."""
        return ", ".join(filter(None, (self.cell_name, f"line {self.region.line}")))


@dataclass(frozen=True, slots=True)
class TraceStep:
    """One place in a finding's story: loaded, learned, split, scored."""

    location: Location
    message: str


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace a stretch of code, which may be empty, with `text`. Line ends in `text` are `\\n`."""

    location: Location
    text: str
    """In a finding, it is escaped where it falls inside a magic's string."""
    on_disk: str | None = None
    """In a finding, what replaces `location.on_disk`: with the file's line ends, and a notebook's escapes."""


@dataclass(frozen=True, slots=True)
class Fix:
    """A repair: edits to one file, applied all together or not at all."""

    title: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Place:
    """Where a mistake may be known to a baseline or an ignore comment."""

    location: Location
    statement: str
    """As in `Finding`."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    code: str
    severity: Level
    message: str
    """What is wrong, what it does to the result and how to repair it, on one line."""
    location: Location
    trace: tuple[TraceStep, ...] = ()
    fix: Fix | None = None
    statement: str = ""
    """The tokens of the statement at `location`, without layout or comments: what baselines match on."""
    confidence: Confidence = "high"
    stands_for: tuple[Place, ...] = ()
    """The line in a helper that it was moved from, and the findings of its cause that were merged into it."""

    @property
    def places(self) -> tuple[Place, ...]:
        """Its own place, then those that it stands for."""
        return Place(self.location, self.statement), *self.stands_for

    def __str__(self) -> str:
        return str(_display().finding_text(self))

    def _repr_html_(self) -> str:
        return str(_display().findings_html([self]))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@dataclass(frozen=True, slots=True)
class Notice:
    """Something to say about a file that is not a finding."""

    path: str
    message: str
    fatal: bool = False
    """The file could not be checked, so the run exits with 2."""


@dataclass(frozen=True, slots=True)
class Models:
    """The places where the checked code trains a model."""

    found: int = 0
    traced: int = 0
    """Those of which it is sure how the rows that judge the model relate to the rows that trained it."""


@dataclass(frozen=True, slots=True)
class Report:
    files: int
    findings: tuple[Finding, ...]
    notices: tuple[Notice, ...] = ()
    models: Models = Models()

    def __str__(self) -> str:
        return str(_display().report_text(self))

    def _repr_html_(self) -> str:
        return str(_display().report_html(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _display() -> ModuleType:
    """The one import against the order of the layers: `print` and IPython ask the values themselves."""
    from mlmistakes_lint.report import display

    return display
