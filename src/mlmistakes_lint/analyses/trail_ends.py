"""Where and why the walk loses sight of a model or of its rows, and what would mend that."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mlmistakes_lint.analyses.remedies import (
    TO_SPLIT,
    by_eye,
    call_at,
    for_judge,
    for_rows,
    for_step,
    to_know,
)
from mlmistakes_lint.analyses.separation import (
    counted_from_both_ends,
    crosses,
    made_for_each_pass,
    seem_apart,
    separation,
)
from mlmistakes_lint.events.calls import UNFOLLOWED, Escaped, Unfollowed
from mlmistakes_lint.events.data import Saved
from mlmistakes_lint.events.inputs import Served
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Fit, Learned
from mlmistakes_lint.events.networks import Weights
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.joins import BRANCHED, KEPT
from mlmistakes_lint.values.kinds import HOLE, Data, contents
from mlmistakes_lint.values.marks import Adjusted, Resampled
from mlmistakes_lint.values.rows import MAX_CUTS, MAX_PARTS, Cut, Dataset, Part, Rows
from mlmistakes_lint.values.table import Table, of_type

_TO_LOAD_IT = (
    "score it before it is saved, or check it together with the script that does, "
    "and let both build the path from the same text and options"
)
_TO_SIMPLIFY = by_eye("lifts this bound")


class End(NamedTuple):
    site: Site
    reason: str
    """With `{}` for the code at the site, which is spelled only if the reason is shown."""
    remedy: str

    @property
    def in_words(self) -> str:
        return f"{self.reason.replace('{}', self.site.brief, 1)}; {self.remedy}"


def end_between(flow: Flow, trained: Table, judged: Table) -> End | None:
    """Why it is not sure how the rows of these relate, or what was done to them; None if it is."""
    lost = _lost_steps(flow)
    steps = (
        lost[mark.site] for table in (trained, judged) for mark in table.marks(Learned) if mark.site in lost
    )
    ends = _ends_between(flow, trained.rows, judged.rows)
    unknown = _unknown_steps(flow, trained, judged)
    return next(chain(_losses(trained, judged), ends, steps, unknown, _thinnings(trained, judged)), None)


def end_among_many(fit: Fit, judged: Table) -> End | None:
    """Rows that look like the training rows may be those of another pass of the loop that made both."""
    made = made_for_each_pass(fit.features, fit) if fit.features.rows == judged.rows else None
    reason = "a loop repeats `{}`, and it is not known which of the results train it and which judge it"
    return End(made.site, reason, TO_SPLIT) if made else None


def _unknown_steps(flow: Flow, trained: Table, judged: Table) -> Iterator[End]:
    """Steps of an unknown class that were fitted on held-out rows. Only those that learn are reported."""
    for mark in judged.marks(Learned):
        call = call_at(flow, mark.site) if mark.family == "unknown" else None
        is_unknown = call and isinstance(call.receiver, Data) and mark.rows.reaches(judged.rows)
        if call and is_unknown and seem_apart(judged.rows, trained.rows):
            reason = "`{}` is fitted on its judging rows, and it is not known whether that learns from them"
            yield End(mark.site, reason, for_step(call))


def _losses(trained: Table, judged: Table) -> Iterator[End]:
    for side, table, other in (("training", trained, judged), ("judging", judged, trained)):
        for dataset in table.rows.datasets:
            if dataset.lost and not (dataset in other.rows.datasets and _hides_nothing(dataset, table)):
                yield End(dataset.site, f"its {side} rows are lost at `{{}}`: {dataset.lost}", _TO_SIMPLIFY)


def _hides_nothing(dataset: Dataset, table: Table) -> bool:
    """A branch chose the source of all the rows, before anything had learned from them or repeated them."""
    marks = (*table.marks(Learned), *table.marks(Adjusted), *table.marks(Resampled))
    return dataset.lost == BRANCHED and all(mark.time > dataset.born for mark in marks)


def _thinnings(trained: Table, judged: Table) -> Iterator[End]:
    """Two joins or the like may each have kept other rows of one table, and so may two dataset objects."""
    mine, theirs = (of_type(table.facts, Served) for table in (trained, judged))
    if mine and trained.rows == judged.rows:
        yield from (_may_part(each.site) for each in theirs if all(each.state != one.state for one in mine))
    if trained.thinned_unlike(judged) and judged.rows.reaches(trained.rows):
        yield from (_may_part(each.site) for each in judged.thinned_unlike(trained))


def _may_part(site: Site) -> End:
    reason = "it is not known whether `{}` keeps the training rows and the judging rows apart"
    return End(site, reason, TO_SPLIT)


@query
def _lost_steps(flow: Flow) -> dict[Site, End]:
    """The calls that fit something on which the walk has given up."""
    return {
        call.site: End(dataset.site, f"a step before it is lost at `{{}}`: {dataset.lost}", _TO_SIMPLIFY)
        for call in flow.calls(".fit", ".fit_transform", ".fit_resample", ".partial_fit")
        for dataset in (call.table.rows.datasets if call.table else ())
        if dataset.lost
    }


def _ends_between(flow: Flow, trained: Rows, judged: Rows) -> Iterator[End]:
    sides = (("training", trained), ("judging", judged))
    for side, rows in sides:
        for cut in rows.cuts:
            if cut.split.method == "derived" and cut.split.site in _past_bounds(flow):
                yield End(cut.split.site, f"its {side} rows are lost at `{{}}`: {UNFOLLOWED}", _TO_SIMPLIFY)
        if len(rows) >= MAX_PARTS:
            reason = f"its {side} rows come from `{{}}` and more, past the bound of {MAX_PARTS} sources"
            yield End(rows[-1].dataset.site, reason, _TO_SIMPLIFY)
    are_apart = separation(judged, trained) == ()
    for (side, rows), other in zip(sides, (judged, trained), strict=True):
        for cut in _own_cuts(rows, other):
            if cut.split.method == "derived" and cut.split.name != KEPT:
                yield _unfollowed(flow, cut.split.site, f"its {side} rows pass through")
            elif cut.split.method == "derived" and not are_apart:
                reason = f"a branch decides which of the rows are its {side} rows at `{{}}`"
                yield End(cut.split.site, reason, _TO_SIMPLIFY)
    if are_apart or _are_made_up_later(judged, trained):
        if tail := counted_from_both_ends(judged, trained):
            yield _may_part(tail.split.site)
        return
    for side, rows in sides:
        for part in rows:
            if len(part.cuts) >= MAX_CUTS:
                reason = f"its {side} rows reach the bound of {MAX_CUTS} filters at `{{}}`"
                yield End(part.cuts[-1].split.site, reason, _TO_SIMPLIFY)
    own = _own_cuts(trained, judged), _own_cuts(judged, trained)
    if judged.reaches(trained) and not (all(own) and any(cut.incidental for cut in (*own[0], *own[1]))):
        return
    one_each = all(len(each) == 1 for each in (trained, judged, *own))
    if one_each and trained.related(judged) and crosses(own[0][0], own[1][0]):
        return
    for (side, rows), other in zip(sides, (judged, trained), strict=True):
        strange = (dataset for dataset in rows.datasets if dataset not in other.datasets)
        yield from filter(None, (_end_of_dataset(flow, dataset, side) for dataset in strange))
    yield from filter(None, (_end_of_member(flow, part, own[1]) for part in judged))
    for guess in separation(judged, trained) or ():
        yield End(guess.site, f"at `{{}}` the linter can only assume that {guess.what}", TO_SPLIT)
    yield from (_may_part(cut.split.site) for cut in (*own[1], *own[0]))
    for dataset in (*judged.datasets, *trained.datasets):
        reason = "it is not known whether `{}` holds the same rows as the other table"
        yield End(dataset.site, reason, by_eye("says that"))


def _are_made_up_later(judged: Rows, trained: Rows) -> bool:
    """As the points of a grid are. Wherever the training rows came from, it was not from these."""
    last = max((each.born for each in trained.datasets), default=0)
    return bool(judged) and all(each.kind == "made" and each.born > last for each in judged.datasets)


def _own_cuts(rows: Rows, other: Rows) -> list[Cut]:
    """What was done to all the rows before they were parted says nothing of how they relate."""
    shared = set(other.cuts)
    return [cut for cut in rows.cuts if cut not in shared]


def _end_of_member(flow: Flow, part: Part, own: Sequence[Cut]) -> End | None:
    """Where the judging rows are an item of something unknown, what made that."""
    for index, cut in enumerate(part.cuts):
        if cut.split.method == "item" and cut in own:
            if index and (maker := part.cuts[index - 1].split).method == "derived":
                return _unfollowed(flow, maker.site, "its rows are parted by")
            return _end_of_dataset(flow, part.dataset, "judging")
    return None


def _end_of_dataset(flow: Flow, dataset: Dataset, side: str) -> End | None:
    site = dataset.site
    if dataset.loaded or dataset.source:
        if dataset.source and HOLE not in dataset.source:
            return None
        reason = f"its {side} rows are read by `{{}}`, from a source that is not known in full"
        return End(site, reason, "give the path in the code, or in a configuration file of the project")
    if dataset.kind != "opaque":
        return None
    unpacked = type(site.node).__name__ in ("Tuple", "List") and getattr(site.statement.node, "value", None)
    call = site.at(unpacked) if unpacked else site
    if any(fit.site == site for fit in flow.all(Fit)):
        return End(
            site, f"its {side} rows are an argument of `{{}}` that is not known to be a table", by_eye()
        )
    if type(call.node).__name__ == "Call":
        return _unfollowed(flow, call, f"its {side} rows come from")
    return End(
        site,
        f"its {side} rows come from `{{}}`, whose value is not known",
        to_know(dataset),
    )


def _unfollowed(flow: Flow, site: Site, what: str) -> End:
    if type(site.node).__name__ != "Call":
        return End(site, f"{what} `{{}}`, which is not understood", by_eye())
    return End(site, f"{what} `{{}}`, which is not followed", for_rows(flow, site))


@query
def _past_bounds(flow: Flow) -> set[Site]:
    return {each.site for each in flow.all(Unfollowed) if each.may_learn}


def end_of_model(flow: Flow, fit: Fit) -> End:
    """What became of a model that the walk saw nothing judge."""
    for event in _partings(flow).get(fit.model.root, ()):
        # A method of the model itself, such as `summary`, takes it nowhere.
        if event.time < fit.time or (
            isinstance(event, Escaped) and len(event.values) == 1 and event.name[:1] == "."
        ):
            continue
        if isinstance(event, Saved):
            reason = "`{}` saves it, and no script is seen to load that file and score it"
            return End(event.site, reason, _TO_LOAD_IT)
        if event.name == "return":
            reason = "`{}` returns it unscored, and nothing in the project is seen to call that"
            return End(event.site, reason, "call it from the checked code, and score what it returns")
        reason = "it is handed to `{}`, which is not followed"
        return End(event.site, reason, for_judge(call_at(flow, event.site)))
    return End(
        fit.site,
        "nothing is seen to score it or to predict with it",
        "score it on held-out rows (no setting describes a library that does so by itself)",
    )


@query
def _partings(flow: Flow) -> dict[Estimator, list[Saved | Escaped]]:
    """Where each model left the walk's sight."""
    found: dict[Estimator, list[Saved | Escaped]] = {}
    left: list[tuple[Saved | Escaped, Value]] = [(each, each.value) for each in flow.all(Saved)]
    left += ((each, value) for each in flow.all(Escaped) for value in each.values)
    for event, value in left:
        for part in contents(value):
            if isinstance(part, Estimator):
                found.setdefault(part.root, []).append(event)
            elif isinstance(part, Weights) and isinstance(event, Saved):
                for model in dict.fromkeys(fit.model.root for _, fit in part.fits):
                    found.setdefault(model, []).append(event)
    return found
