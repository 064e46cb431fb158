"""Finds the data files that one program loads, and reads each when it is first asked for."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mlmistakes_lint.datafiles.arguments import PARQUET_READERS, TEXT_READERS, Unreadable, reading_arguments
from mlmistakes_lint.events.calls import Call, load_of
from mlmistakes_lint.events.data import Loaded, Mention, Saved, Split
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit
from mlmistakes_lint.libraries.io.places import spelled
from mlmistakes_lint.libraries.tables.files import PATH_KEYWORDS
from mlmistakes_lint.values.kinds import Const, Data
from mlmistakes_lint.values.rows import Dataset, Part
from mlmistakes_lint.values.table import Table

if TYPE_CHECKING:
    from mlmistakes_lint.datafiles.reading import Sample
    from mlmistakes_lint.project.project import Project

MOST_MEMORY = 300 * 2**20
"""Once one program's tables take this many bytes, no more of its files are read."""
_READERS = (*TEXT_READERS, *PARQUET_READERS)
_UNKNOWN_PATH = "its path is a URL, or is known only at run time"
_OTHER_READER = "only the CSV and Parquet readers of pandas and Polars are repeated"


@dataclass(eq=False)
class File:
    path: Path
    shown: str
    """Its path as the code or the settings spell it."""
    load: Call
    table: Table
    """What the walk knows of the table that is in it."""
    written: int = -1
    """When the project's own code wrote it. What happened to the table before that is in the file."""

    def is_behind(self, table: Table) -> bool:
        """Whether the table has been through all that the file's has."""
        own = self.table
        return len(table.rows) == len(own.rows) and (
            all(any(_continues(part, each) for each in own.rows) for part in table.rows)
            and (self.written < 0 or own.facts <= table.facts)
        )


def _continues(part: Part, earlier: Part) -> bool:
    return part.dataset is earlier.dataset and part.cuts[: len(earlier.cuts)] == earlier.cuts


class DataFiles:
    def __init__(self, flow: Flow, project: Project) -> None:
        self._flow, self._project = flow, project
        self._samples: dict[File, Sample | None] = {}
        self._memory = 0
        self._found: list[File] = []
        self._missed: dict[Dataset, str] = {}
        """What to tell the user of each table for which no file was found."""
        self.keys_used: set[str] = set()
        """Those of the setting `data-files` that name a load of this program."""
        tables = {each.time: each for each in flow.all(Loaded) if isinstance(each.value, Data)}
        for call in flow.calls(*_READERS):
            if (
                (loaded := tables.get(call.time))
                and isinstance(loaded.value, Data)
                and loaded.value.table.rows
            ):
                self._find(call, loaded.value.table, loaded)
        for dataset in _loaded_tables(flow):
            if (load := load_of(dataset)) and load.name not in _READERS:
                self._find(load, Table.of(dataset), None)
        covered = {dataset for file in self._found for dataset in file.table.rows.datasets}
        covered |= _only_exported(flow)
        for message in sorted(message for dataset, message in self._missed.items() if dataset not in covered):
            flow.notify(message)

    def behind(self, table: Table) -> File | None:
        """The last file that the table's rows came through."""
        files = (file for file in self._found if file.is_behind(table))
        return max(files, key=lambda file: file.written, default=None)

    def sample(self, file: File) -> Sample | None:
        if file not in self._samples:
            try:
                self._samples[file] = self._read(file)
            except Unreadable as error:
                self._samples[file] = None
                self._flow.notify(f"the data file {file.shown} was not used: {error}")
        return self._samples[file]

    def _find(self, call: Call, table: Table, loaded: Loaded | None) -> None:
        """A relative path starts where the script is, or else at the project's root."""
        settings, dataset = self._project.settings, table.rows[0].dataset
        written = loaded.saved.time if loaded and loaded.saved else -1
        spellings = _spellings(call)
        script = Path(os.path.relpath(call.site.path, self._project.root)).as_posix()
        keys = [*(f"{script}:{each}" for each in spellings), *spellings]
        given = [key for key in keys if key in settings.data_files]
        self.keys_used.update(given)
        remedy = f"name its file under `{spellings[0]}` in the setting `data-files`"
        if given:
            shown, remedy = (
                settings.data_files[given[0]],
                f"the setting `data-files` names it under `{given[0]}`",
            )
            places = [(settings.file.parent if settings.file else self._project.root) / shown]
        elif loaded and loaded.path:
            shown = spelled(call.arg(0, *PATH_KEYWORDS))
            places = [Path(loaded.path), self._project.root / shown]
        else:
            why = _UNKNOWN_PATH if loaded else _OTHER_READER
            self._missed[dataset] = f"the table of `{call.site.brief}` was not read: {why}; {remedy}"
            return
        try:
            self._found.append(File(self._located(places), shown, call, table, written))
        except Unreadable as error:
            self._missed[dataset] = f"the data file {shown} was not used: {error}; {remedy}"

    def _located(self, places: list[Path]) -> Path:
        for path in dict.fromkeys(Path(os.path.normpath(each)) for each in places):
            self._project.depend_on(path)
            if os.path.exists(path):
                if not path.resolve().is_relative_to(self._project.root.resolve()):
                    raise Unreadable("it is outside the project")
                if not path.is_file():
                    raise Unreadable("it is not a regular file")
                return path
        raise Unreadable("there is no such file")

    def _read(self, file: File) -> Sample:
        from mlmistakes_lint.datafiles.reading import read

        if self._memory > MOST_MEMORY:
            raise Unreadable("the program's other tables have taken the memory that is allowed")
        if file.load.name in _READERS:
            sample = read(file.path, reading_arguments(file.load), parquet=file.load.name in PARQUET_READERS)
        else:
            sample = read(file.path, {}, parquet=file.path.suffix in (".parquet", ".pq"))
        mentions = (each for each in self._flow.all(Mention) if each.time > file.written)
        named = {each.name for each in mentions if each.rows.related(file.table.rows)}
        if named and named.isdisjoint(sample.frame.columns):
            raise Unreadable("it has none of the columns that the code names")
        self._memory += int(sample.frame.memory_usage(deep=True).sum())
        if not sample.whole:
            self._flow.notify(
                f"only the first {len(sample.frame):,} rows of {file.shown} were read; "
                "checks that need all of it were left out"
            )
        return sample


def _loaded_tables(flow: Flow) -> list[Dataset]:
    """What was loaded as a table or trains a model. Any other pickle may well be a model or a setting."""
    results = (call.result for call in flow.all(Call))
    tables = [result.table for result in results if isinstance(result, Data) and result.kind == "frame"]
    tables += (fit.features for fit in flow.all(Fit))
    return list({each: None for table in tables for each in table.rows.datasets if each.kind == "file"})


def _spellings(load: Call) -> list[str]:
    """What the setting may call a load: its first argument as written, or the text that this is known to be.
    The plainest comes first."""
    written = " ".join((load.arg_site(0, *PATH_KEYWORDS, "sql") or load.site).text.split())
    value = load.arg(0, *PATH_KEYWORDS, "sql")
    if not isinstance(value, Const):
        return [written]
    text = " ".join(str(value.value).split())
    return [text, written] if written.strip("\"' ") == text else [written, text]


def _only_exported(flow: Flow) -> set[Dataset]:
    """What a program saves without splitting it or training on it is judged where it is loaded again."""
    saved = (each.value.table for each in flow.all(Saved) if isinstance(each.value, Data))
    used = [fit.features for fit in flow.all(Fit)]
    used += (
        table for split in flow.all(Split) if split.method in ("holdout", "fold") for table in split.inputs
    )
    return {each for table in saved for each in table.rows.datasets}.difference(
        each for table in used for each in table.rows.datasets
    )
