"""What the walk from one file gave, and its form in the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from mlmistakes_lint.findings import Edit, Finding, Fix, Location, Notice, Place, Region, TraceStep
from mlmistakes_lint.project.index.entries import Calls, Entries
from mlmistakes_lint.project.project import Project, Query
from mlmistakes_lint.runner.tally import Sighting
from mlmistakes_lint.sources.suppressions import Ignore


class Job(NamedTuple):
    """One walk."""

    path: Path
    entries: Entries = Entries(False, ())
    round: int | None = 0
    """None for the last, in which only the local rules judge."""


@dataclass(frozen=True, slots=True)
class Outcome:
    findings: tuple[Finding, ...] = ()
    """Wherever they are located, whether or not they are silenced. Syntax errors are always among them."""
    ignores: tuple[Ignore, ...] = ()
    """The comments in the file, and in the files where its findings are."""
    notices: tuple[Notice, ...] = ()
    dependencies: dict[Query, Any] = field(default_factory=dict)
    calls: Calls = field(default_factory=Calls)
    models: tuple[Sighting, ...] = ()
    data_keys: tuple[str, ...] = ()
    """The keys of the setting `data-files` that named a load."""

    @property
    def failed(self) -> bool:
        return any(notice.fatal for notice in self.notices)

    def slimmed(self) -> "Outcome":
        """With only the dependencies that fixing needs: the files that the walk read."""
        read = {query: answer for query, answer in self.dependencies.items() if query[0] == "source"}
        return replace(self, dependencies=read)

    def still_holds(self, project: Project) -> bool:
        return all(project.answer(query) == answer for query, answer in self.dependencies.items())


def merged(outcomes: Sequence[Outcome]) -> Outcome:
    """What several walks from one file gave."""
    return Outcome(
        tuple(finding for each in outcomes for finding in each.findings),
        tuple(ignore for each in outcomes for ignore in each.ignores),
        tuple(notice for each in outcomes for notice in each.notices),
        {query: answer for each in outcomes for query, answer in each.dependencies.items()},
        models=tuple(model for each in outcomes for model in each.models),
        data_keys=tuple(key for each in outcomes for key in each.data_keys),
    )


def to_plain(outcome: Outcome) -> list[Any]:
    parts = (outcome.findings, outcome.ignores, outcome.notices)
    rest = (list(outcome.dependencies.items()), outcome.calls, outcome.models, outcome.data_keys)
    return [*map(_plain, parts), *rest]


def _plain(value: Any) -> Any:
    """Like `dataclasses.astuple`, without its deep copy of every number."""
    if hasattr(value, "__dataclass_fields__"):
        return [_plain(getattr(value, name)) for name in value.__dataclass_fields__]
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def from_plain(plain: list[Any]) -> Outcome:
    findings, ignores, notices, dependencies, calls, models, data_keys = plain
    return Outcome(
        tuple(_finding(*finding) for finding in findings),
        tuple(
            Ignore(_location(*location), tuple(names), whole_file, statement and Region(*statement))
            for location, names, whole_file, statement in ignores
        ),
        tuple(Notice(*notice) for notice in notices),
        {tuple(query): answer for query, answer in dependencies},
        Calls(*(tuple(map(tuple, each)) for each in calls)),
        tuple(Sighting(tuple(spot), *states) for spot, *states in models),
        tuple(data_keys),
    )


def _location(
    path: str, cell: int | None, region: list[int], on_disk: list[int], lines: list[str]
) -> Location:
    return Location(path, cell, Region(*region), Region(*on_disk), tuple(lines))


def _finding(*fields: Any) -> Finding:
    rule, code, severity, message, location, trace, fix, statement, confidence, stands_for = fields
    steps = tuple(TraceStep(_location(*place), text) for place, text in trace)
    repair = fix and Fix(fix[0], tuple(Edit(_location(*place), *texts) for place, *texts in fix[1]))
    others = tuple(Place(_location(*place), text) for place, text in stands_for)
    return Finding(
        rule, code, severity, message, _location(*location), steps, repair, statement, confidence, others
    )
