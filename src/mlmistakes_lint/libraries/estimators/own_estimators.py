"""The project's own models and steps, judged by what they are handed where the walk loses the rows inside."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from itertools import takewhile
from typing import NamedTuple

from mlmistakes_lint.analyses.estimator_fits import is_within_a_model
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Fit, Prediction, Score
from mlmistakes_lint.heuristics.signatures import is_features, is_labels, predicts
from mlmistakes_lint.interpreter.objects import Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import as_data, has_rows, only
from mlmistakes_lint.libraries.estimators.predicting import (
    FEATURE_KEYWORDS,
    output_of,
    predict,
    scored,
)
from mlmistakes_lint.libraries.estimators.protocol import as_estimator
from mlmistakes_lint.libraries.estimators.splitting import folds_of, is_a_splitter
from mlmistakes_lint.libraries.unknown import by_its_name
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.joins import BRANCHED
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Either, Seq, contents, marks_in
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.table import E, Table, of_type

_FITTING = ("fit", "fit_predict")
_SURE = ("disjoint", "nested", "overlapping")
"""Two sides that seem the same may have been picked in ways that the walk cannot read."""


class _Handed(NamedTuple):
    features: Value
    labels: Value | None
    are_declared: bool
    """The method's signature says which is which. A lone table may be one that the method splits itself."""


class _PutOff(dict[Instance, list[Fit]]):
    """The last fits of each object whose rows were seen to reach known models. They are not in the record."""


def adopt(walk: Walker, instance: Instance, call: Call, result: Value) -> Value:
    """The result of a method that the walk has followed."""
    name, has = call.last_name, instance.cls.find
    if name in ("transform", "fit_transform") and has("fit") and has("transform"):
        return _of_a_step(walk, call, result)
    if name == "split" and is_a_splitter(instance) and not _shows_its_sides(result):
        return folds_of(walk, call, instance)
    if (name in ("fit", "score") or predicts(name)) and any(map(predicts, instance.cls.members())):
        return _of_a_model(walk, instance, call, result)
    return result


def _shows_its_sides(result: Value) -> bool:
    """Whether the walk has seen that each fold is two sets of row numbers that are apart, or that overlap."""
    folds = [[side for side in each.parts() if isinstance(side, Data)] for each in result.parts()]
    return bool(folds) and all(
        len(sides) == 2
        and all(side.kind == "index" and len(side.table.rows) == 1 for side in sides)
        and sides[0].table.rows.relation(sides[1].table.rows) in _SURE
        for sides in folds
    )


def _of_a_step(walk: Walker, call: Call, result: Value) -> Value:
    """A step gives the rows that it gets. Past a bound that forgot what shaped them, they stay lost."""
    given = call.arg(0, *FEATURE_KEYWORDS)
    if not (isinstance(given, Data) and has_rows(given.table)):
        return result
    rows = given.table.rows

    def is_astray(value: Value) -> bool:
        if not isinstance(value, Data) or any(
            each.lost not in ("", BRANCHED) for each in value.table.rows.datasets
        ):
            return False
        return value.table.made_of("opaque") and not value.table.rows.related(rows)

    def restored(value: Value) -> Value:
        if not (isinstance(value, Data) and is_astray(value)):
            return value
        return Data(given.table.having(value.table.columns), value.kind or "array")

    if isinstance(result, Either) and any(map(is_astray, result.options)):
        return walk.for_each(result, restored, call.site)
    return restored(result)


def _of_a_model(walk: Walker, instance: Instance, call: Call, result: Value) -> Value:
    """The object is a model itself, unless its rows are seen to reach known ones."""
    handed = _handed(instance, call)
    if handed is None:
        return result
    model, name = as_estimator(instance, call), call.last_name
    inner = _during(walk, call, Prediction)
    if name == "score" and _scores_itself(walk, call, model):
        return result
    if name in _FITTING:
        _fit(walk, instance, call, handed)
    if name == "fit":
        return result
    within, fits = only(marks_in(result), Prediction).intersection(inner), model.fits
    if not fits:
        is_kept = name == "score" or any(each.fit for each in of_type(marks_in(result), Prediction))
        passes = [each for each in inner if not each.trains]
        if is_kept and (not handed.are_declared or _all_reach(handed, passes)):
            return result
        # The object answers for the predictions that are lost on their way through it.
        model.fits = _versions(walk.state(_PutOff).get(instance, ()))
    if not model.fits:
        return result

    def apply(features: Table, labels: Table | None) -> Value:
        if name == "score":
            return scored(walk, call, predict(walk, call, model, features, "unknown").table, labels)
        predicted = predict(walk, call, model, features, output_of(model, name))
        return Data(predicted.table.marked(within), predicted.kind)

    result = _in_each_case(walk, call, handed, apply, is_sure=handed.are_declared)
    model.fits = fits
    return result


def _fit(walk: Walker, instance: Instance, call: Call, handed: _Handed) -> None:
    """Train the object itself, if the fits within the call fail to show what becomes of the rows."""
    model, inner = as_estimator(instance, call), _during(walk, call, Fit)
    # What only applies a fitted model, as a calibrator does, may well be meant for held-out rows.
    if not inner and any(each.fit for each in _during(walk, call, Prediction)):
        walk.journal.set(model, "traits", model.traits | {"calibrates"})
    is_sure = handed.are_declared and (handed.labels is not None or _follows_sklearn(instance))
    is_seen = _all_reach(handed, inner) and all(each.at.basis == call.at.basis for each in inner)
    fits: list[Fit] = []
    put_off = walk.state(_PutOff)[instance] = []

    def note(features: Table, labels: Table | None) -> Value:
        if not features.rows:
            return NONE
        # What the method has named or fitted on its way comes after the fit of the whole.
        fit = Fit(walk.at(call.site)._replace(time=call.time), model, features, labels, call)
        reached = [each.features.rows for each in inner]
        if is_sure:
            (put_off if is_seen else fits).append(fit)
        elif not inner or (labels and labels.rows and not any(map(features.rows.related, reached))):
            fits.append(fit)
        elif labels and any(map(features.rows.same, reached)):
            put_off.append(fit)
        return NONE

    _in_each_case(walk, call, handed, note, is_sure=is_sure)
    walk.journal.set(model, "fits", _versions(map(walk.record, fits)))


def _follows_sklearn(instance: Instance) -> bool:
    return any(base.name.startswith("sklearn.") for base in instance.cls.foreign_bases())


def _versions(fits: Iterable[Fit]) -> Versions[Fit]:
    cases = list(fits)
    return Versions((fit.at.when if len(cases) > 1 else (), fit) for fit in cases)


def _all_reach(handed: _Handed, inner: Sequence[Fit | Prediction]) -> bool:
    """Whether there are such events, and each got some of the rows without passing through unknown code."""
    given = Rows.union(each.table.rows for each in contents(handed.features) if isinstance(each, Data))
    doubts = set(given.doubts())
    reached = (each.features.rows for each in inner)
    return bool(inner) and all(given.related(rows) and doubts.issuperset(rows.doubts()) for rows in reached)


def _in_each_case(
    walk: Walker, call: Call, handed: _Handed, use: Callable[[Table, Table | None], Value], *, is_sure: bool
) -> Value:
    def case(given: Sequence[Value]) -> Value:
        features, *labels = (as_data(walk, each, call.site).table for each in given)
        return use(features, next(iter(labels), None))

    with nullcontext() if is_sure else by_its_name(walk, call):
        return walk.in_each_case([handed.features, *filter(None, [handed.labels])], case, call.site)


def _scores_itself(walk: Walker, call: Call, model: Estimator) -> bool:
    own = (each for score in _during(walk, call, Score) for each in score.predictions if score.spec)
    return any(each.model is model for each in own)


def _handed(instance: Instance, call: Call) -> _Handed | None:
    """By the names of the method's parameters or, failing that, in the usual order."""
    method = instance.cls.find(call.last_name)
    parameters = method.node.params.params[1:] if isinstance(method, Function) else ()
    given = {each.name.value: value for each, value in zip(parameters, call.args, strict=False)}
    tables = {name: value for name, value in (given | dict(call.kwargs)).items() if _may_be_a_table(value)}
    features = next((value for name, value in tables.items() if is_features(name)), None)
    labels = next((value for name, value in tables.items() if is_labels(name)), None)
    is_plain = labels or call.last_name not in _FITTING or len(tables) == 1 or _follows_sklearn(instance)
    # An algorithm uses the models within it in ways of its own, which their signatures do not show.
    if features and is_plain and not is_within_a_model(call):
        return _Handed(features, labels, are_declared=True)
    if (
        call.args
        and call.last_name in ("fit", "predict", "predict_proba", "score")
        and instance.cls.find("predict")
    ):
        return _Handed(call.args[0], call.arg(1, "y"), are_declared=False)
    return None


def _may_be_a_table(value: Value) -> bool:
    if isinstance(value, Seq) and value.kind == "array":
        return True
    if isinstance(value, Seq | Either):
        return any(isinstance(each, Data | Seq) for each in value.parts())
    return isinstance(value, Data | Bundle)


def _during(walk: Walker, call: Call, kind: type[E]) -> list[E]:
    """The events of one kind since the call began."""
    since = takewhile(lambda event: event.time >= call.time, reversed(walk.flow.events))
    return [event for event in since if isinstance(event, kind)]
