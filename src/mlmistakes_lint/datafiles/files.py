"""Finds the data files that one program loads, and reads each when it is first asked for."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlmistakes_lint.datafiles.arguments import PARQUET_READERS, TEXT_READERS, Unreadable, reading_arguments
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Loaded, Mention
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.rows import Dataset

if TYPE_CHECKING:
    from mlmistakes_lint.datafiles.reading import Sample
    from mlmistakes_lint.project.project import Project

MOST_MEMORY = 300 * 2**20
"""Once one program's tables take this many bytes, no more of its files are read."""
_UNKNOWN_PATH = "its path is a URL, or is known only at run time"
_OTHER_READER = "only the CSV and Parquet readers of pandas and Polars are repeated"


class File(NamedTuple):
    path: Path
    load: Call
    view: object
    """What stands for the columns that the call gave: see `Columns.views`."""


class DataFiles:
    def __init__(self, flow: Flow, project: Project) -> None:
        self._flow, self._project = flow, project
        self._samples: dict[Dataset, Sample | None] = {}
        self._memory = 0
        self.found: dict[Dataset, File] = {}
        calls = {call.time: call for call in flow.calls(*TEXT_READERS, *PARQUET_READERS)}
        tried = set()
        for loaded in flow.all(Loaded):
            call, value = calls.get(loaded.time), loaded.value
            if call and loaded.path and not loaded.saved and isinstance(value, Data):
                dataset, rest = value.table.rows[0].dataset, value.table.columns.rest
                tried.add(dataset)
                if dataset not in self.found and (path := self._located(dataset, Path(loaded.path))):
                    self.found[dataset] = File(path, call, rest.view if rest else dataset)
        for dataset in _loaded_tables(flow):
            if dataset not in tried:
                why = _UNKNOWN_PATH if dataset.load and dataset.load.time in calls else _OTHER_READER
                flow.notify(f"the table of `{dataset.site.brief}` was not read: {why}")

    def sample(self, dataset: Dataset) -> Sample | None:
        if dataset in self.found and dataset not in self._samples:
            try:
                self._samples[dataset] = self._read(dataset)
            except Unreadable as error:
                self._samples[dataset] = None
                self._refuse(dataset, str(error))
        return self._samples.get(dataset)

    def _located(self, dataset: Dataset, beside_script: Path) -> Path | None:
        """A relative path starts where the script is, or else at the project's root."""
        root = self._project.root
        for path in dict.fromkeys([beside_script, Path(os.path.normpath(root / (dataset.path or "")))]):
            self._project.depend_on(path)
            if os.path.exists(path):
                if not path.resolve().is_relative_to(root.resolve()):
                    self._refuse(dataset, "it is outside the project")
                elif not path.is_file():
                    self._refuse(dataset, "it is not a regular file")
                else:
                    return path
                return None
        self._refuse(dataset, "there is no such file")
        return None

    def _read(self, dataset: Dataset) -> Sample:
        from mlmistakes_lint.datafiles.reading import read

        path, load, _ = self.found[dataset]
        if self._memory > MOST_MEMORY:
            raise Unreadable("the program's other tables have taken the memory that is allowed")
        sample = read(path, reading_arguments(load), parquet=load.name in PARQUET_READERS)
        named = {each.name for each in self._flow.all(Mention) if dataset in each.rows.datasets}
        if named and named.isdisjoint(sample.frame.columns):
            raise Unreadable("it has none of the columns that the code names")
        self._memory += int(sample.frame.memory_usage(deep=True).sum())
        if not sample.whole:
            self._flow.notify(
                f"only the first {len(sample.frame):,} rows of {dataset.path} were read; "
                "checks that need all of it were left out"
            )
        return sample

    def _refuse(self, dataset: Dataset, why: str) -> None:
        self._flow.notify(f"the data file {dataset.path} was not used: {why}")


def _loaded_tables(flow: Flow) -> list[Dataset]:
    """What was loaded as a table or trains a model. Any other pickle may well be a model or a setting."""
    results = (call.result for call in flow.all(Call))
    tables = [result.table for result in results if isinstance(result, Data) and result.kind == "frame"]
    tables += (fit.features for fit in flow.all(Fit))
    datasets = {dataset for table in tables for dataset in table.rows.datasets if dataset.kind == "file"}
    return sorted(datasets, key=lambda dataset: dataset.site.brief)
