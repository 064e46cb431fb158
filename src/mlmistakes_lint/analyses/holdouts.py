"""Which rows are held out from which model. That follows from how they are used."""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import inf

from mlmistakes_lint.analyses.separation import is_test_side, seem_apart, separation, why_held_out
from mlmistakes_lint.events.calls import Escaped
from mlmistakes_lint.events.data import Loaded, Named, Saved, Split, split_of
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Fit, Prediction, Score
from mlmistakes_lint.heuristics.naming import may_be_a_value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Bundle, Data, Number, Seq, Span, contents
from mlmistakes_lint.values.moment import Event, Loop
from mlmistakes_lint.values.rows import Cut, Dataset, Rows
from mlmistakes_lint.values.table import Table

_NAMES_COMPARED = 64
"""Names are compared pair by pair, so their number is bounded."""


@dataclass(eq=False)
class Holdout:
    """Rows kept from a model's training, to score or predict on."""

    event: Event
    """What shows it: the prediction or, where the code makes none, the split or the name."""
    held: Table
    trained: Table | None
    """None if the model was trained elsewhere."""
    fit: Fit | None = None
    scores: Sequence[Score] = field(default_factory=list)
    basis: Basis = ()
    """What it rests on that these rows are held out."""

    @property
    def prediction(self) -> Prediction | None:
        return self.event if isinstance(self.event, Prediction) else None

    @cached_property
    def cut(self) -> Cut | None:
        """What parts the held rows from the training rows; None if they come from different datasets."""
        if self.trained:
            return self.held.rows.parted_by(self.trained.rows)
        return next(filter(is_test_side, reversed(self.held.rows.cuts)), None)

    @cached_property
    def split(self) -> Split | None:
        cut = self.cut
        return split_of(cut) if cut else None

    @property
    def is_fold(self) -> bool:
        """One of several folds. A splitter's first split, taken by itself, is a plain split."""
        split = self.split
        if split is None or split.method != "fold":
            return False
        by_hand = split.call is not None and split.call.name == ".split"
        return not by_hand or bool((self.fit or self.event).at.loops)

    @property
    def only_watched(self) -> bool:
        """A fit's own validation set, which the code does not score itself."""
        return bool(self.scores) and all(score.by == "training" for score in self.scores)


@query
def all_fits(flow: Flow) -> list[Fit]:
    """With the sure fits of the project's own models that only their predictions show."""
    shown = (each.fit for each in flow.all(Prediction) if each.fit and not each.fit.at.basis)
    recorded = set(flow.all(Fit))
    fits = list(flow.all(Fit))
    for fit in dict.fromkeys(each for each in shown if each not in recorded):
        insort(fits, fit, key=lambda each: each.time)
    return fits


@query
def trained_models(flow: Flow) -> list[Fit]:
    """The fits that were given labels, and those of networks, whose labels may travel in a loader.

    Something unknown whose `fit` is called may be a plot or a curve; it counts once it predicts.
    """
    used = {each.model.root for each in flow.all(Prediction)}
    return [
        fit
        for fit in all_fits(flow)
        if "network" in fit.model.traits
        or (fit.labels is not None and (fit.model.made or not fit.at.basis or fit.model.root in used))
    ]


def models_of_features(flow: Flow) -> list[Fit]:
    """The trained models that read their features, as a dummy does not."""
    return [fit for fit in trained_models(flow) if "baseline" not in fit.model.traits]


@query
def scores_of(flow: Flow) -> dict[Prediction, list[Score]]:
    found: dict[Prediction, list[Score]] = {}
    for score in flow.all(Score):
        for prediction in score.predictions:
            found.setdefault(prediction, []).append(score)
    return found


@query
def holdouts(flow: Flow) -> list[Holdout]:
    """Those that predictions show, and then those that only a split or a name implies."""
    used = list(_predicted(flow))
    return [*used, *_unused_sides(flow, used), *_unused_test_files(flow, used), *_named_pairs(flow)]


def _predicted(flow: Flow) -> Iterator[Holdout]:
    for prediction in flow.all(Prediction):
        fit, held = prediction.fit, prediction.features
        if prediction.trains or (fit and not fit.can_meet(prediction)):
            continue
        basis = _why_unseen(flow, prediction, fit)
        if basis is not None:
            scores = scores_of(flow).get(prediction, [])
            holdout = Holdout(prediction, held, fit.features if fit else None, fit, scores, basis)
            if not (_fills_gaps(holdout) or _is_looked_up(holdout)):
                yield holdout


def _why_unseen(flow: Flow, prediction: Prediction, fit: Fit | None) -> Basis | None:
    """What it rests on that a model was not trained on the rows that it gets; None if nothing says so."""
    rows = prediction.features.rows
    if fit:
        basis = separation(rows, fit.features.rows)
        return basis if basis is None or rows.related(fit.features.rows) else basis + rows.doubts()
    if _is_called_train(flow, rows):
        return None
    if (basis := why_held_out(rows)) is not None:
        return basis
    new = Guess(prediction.site, "the model was trained elsewhere, on other rows than these")
    return (new,) if _is_new_data(flow, prediction) else None


def _is_called_train(flow: Flow, rows: Rows) -> bool:
    return any(named.role == "train" and named.table.rows == rows for named in flow.all(Named))


def _fills_gaps(holdout: Holdout) -> bool:
    """A model that predicts the missing values of a column predicts on no test set."""
    split = holdout.split
    return split is not None and split.name == "null" and len(holdout.held.rows.datasets) == 1


def _is_looked_up(holdout: Holdout) -> bool:
    """Rows that an unknown index picks, and that nothing scores, may be references or neighbours."""
    split = holdout.split
    return split is not None and split.method == "mask" and bool(split.at.basis) and not holdout.scores


def _is_new_data(flow: Flow, prediction: Prediction) -> bool:
    """A model from elsewhere gets rows that nothing here may have trained it on."""
    rows, model = prediction.features.rows, prediction.model
    served = prediction.features.made_of("opaque") and "network" not in model.traits
    is_built_here = model.made and not (served or model.loaded)
    if is_built_here or any(each.role == "train" or each.generated for each in rows.datasets):
        return False
    if any(cut.split.method in ("holdout", "fold", "slice") for cut in rows.cuts):
        return False
    if any(fit.features.rows.related(rows) for fit in flow.all(Fit)) or was_saved(flow, rows):
        return False
    escaped = _first_escapes(flow)
    return bool(model.loaded) or all(escaped.get(each, inf) >= prediction.time for each in rows.datasets)


@query
def _first_escapes(flow: Flow) -> dict[Dataset, int]:
    """When rows of each dataset first went into code that the walk did not follow."""
    return {
        dataset: event.time
        for event in sorted(flow.all(Escaped), key=lambda each: -each.time)
        for table in escaped_tables(event)
        for dataset in table.rows.datasets
    }


def was_saved(flow: Flow, rows: Rows) -> bool:
    """Whether these rows were read from a file that the project's own code wrote."""
    values = (part for each in flow.all(Loaded) if each.saved for part in contents(each.value))
    return any(isinstance(value, Data) and value.table.rows.same(rows) for value in values)


def escaped_tables(event: Escaped) -> list[Table]:
    values = [
        each for value in event.values for each in (value.fields if isinstance(value, Bundle) else [value])
    ]
    return [value.table for value in values if isinstance(value, Data)]


def _is_modelled(flow: Flow, rows: Rows) -> bool:
    return not _modelled(flow).isdisjoint(rows.datasets)


@query
def _modelled(flow: Flow) -> set[Dataset]:
    tables = (table for fit in trained_models(flow) for table in (fit.features, fit.labels) if table)
    return {dataset for table in tables for dataset in table.rows.datasets}


def _unused_sides(flow: Flow, used: Sequence[Holdout]) -> Iterator[Holdout]:
    """A split whose test side is never predicted on. Without any model, the split is enough."""
    seen = {cut.key for holdout in used if (cut := holdout.cut)}
    for split in flow.all(Split):
        train, test = split.outputs[0][0], split.outputs[0][-1]
        cut = train.rows.parted_by(test.rows)
        if cut is None or cut.key in seen or only_samples(flow, split):
            continue
        fits = [fit for fit in trained_models(flow) if cut in fit.features.rows.cuts]
        for fit in fits:
            yield Holdout(split, test, fit.features, fit)
        if fits or split.method == "fold":
            continue
        if not _is_split_again(flow, test.rows) and not _is_modelled(flow, train.rows):
            yield Holdout(split, test, train)


def _is_split_again(flow: Flow, rows: Rows) -> bool:
    """Then they are a pool, of which a part may well be for training."""
    return any(each.method == "holdout" and each.inputs[0].rows == rows for each in flow.all(Split))


def only_samples(flow: Flow, split: Split) -> bool:
    """It only draws fewer rows: its test side goes nowhere, while others of these rows are scored."""
    if split.method != "holdout" or not split.outputs:
        return False
    kept, left = split.outputs[0][0].rows, split.outputs[0][-1].rows
    cut = kept.parted_by(left)
    if cut is None or any(each.key == cut.key and each != cut for each in _cuts_in_use(flow)):
        return False
    return any(each.features.rows.related(kept) for each in scores_of(flow))


@query
def _cuts_in_use(flow: Flow) -> set[Cut]:
    """Those of the rows that reach a model, a file or unknown code."""
    used = [each.features for each in flow.all(Fit)] + [each.features for each in flow.all(Prediction)]
    used += [each.value.table for each in flow.all(Saved) if isinstance(each.value, Data)]
    used += [table for event in flow.all(Escaped) for table in escaped_tables(event)]
    return {cut for table in used for part in table.rows for cut in part.cuts}


def _unused_test_files(flow: Flow, used: Sequence[Holdout]) -> Iterator[Holdout]:
    """A test file that nothing predicts on is still held out from every model that did not train on it."""
    files = {dataset: named for named in flow.all(Named) for dataset in named.table.rows.datasets}
    for dataset, named in files.items():
        rows = Rows.of(dataset)
        is_test_file = dataset.role == "test" and dataset.loaded
        if not is_test_file or any(each.held.rows.related(rows) for each in used):
            continue
        for fit in trained_models(flow):
            if seem_apart(rows, fit.features.rows):
                yield Holdout(named, Table.of(dataset), fit.features, fit, basis=dataset.role_basis)


def _named_pairs(flow: Flow) -> Iterator[Holdout]:
    """Where no model shows the use of the rows, `train` and `test` in their names do."""
    latest = {(named.name, named.table.rows): named for named in flow.all(Named)}
    names = [named for named in latest.values() if not _is_modelled(flow, named.table.rows)]
    if len(names) > _NAMES_COMPARED:
        flow.reached(f"{_NAMES_COMPARED} training and test sets that no model is seen to use")
        del names[_NAMES_COMPARED:]
    tests = [named for named in names if named.role != "train" and named.table.grain == "rows"]
    trains = [named for named in names if named.role == "train"]
    for test, train in product(tests, trains):
        if _are_two_sides(train, test) and train.can_meet(test):
            yield Holdout(test, test.table, train.table, basis=train.at.basis + test.at.basis)


def _are_two_sides(train: Named, test: Named) -> bool:
    """A cut parts them, or each has been called what it is from the start."""
    first, second = train.table.rows, test.table.rows
    if may_be_a_value(test.name, train.name):
        return False
    if first.related(second):
        return seem_apart(first, second)
    return all(part.dataset.role == named.role for named in (train, test) for part in named.table.rows)


def is_repetition(loop: Loop) -> bool:
    """A loop that counts or goes through settings, where others go through the batches of a set."""
    if isinstance(loop.over, Span):
        return not (isinstance(loop.over.stop, Number) and isinstance(loop.over.stop.base, Rows))
    return isinstance(loop.over, Seq) and loop.over.items.exact
