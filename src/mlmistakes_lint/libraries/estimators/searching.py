"""Searches for settings: grids and distributions, and the trials of Optuna and Keras Tuner."""

import math
from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Choice, Estimator, Score, Thing
from mlmistakes_lint.events.search_spaces import Axis, Search
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.objects import Bound, Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.constructing import construct
from mlmistakes_lint.libraries.estimators.protocol import final_model, named_steps
from mlmistakes_lint.libraries.estimators.splitting import folds
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.libraries.tables.hyperparameters import DISTRIBUTIONS, DRAWS, GRIDS, PATHS, SHARES
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Map, Seq, Span, marks_in, text_of
from mlmistakes_lint.values.table import of_type

_MODELS = built_in(Model)
_LISTING = ("builtins.list", "builtins.tuple", "skopt.Categorical", "optuna.CategoricalDistribution")


class _Trials(dict[Data, Search]):
    """The search that each trial draws for."""


def _numbers(values: Sequence[Value | None]) -> list[float] | None:
    found = [each.value for each in values if isinstance(each, Const) and type(each.value) in (int, float)]
    return found if found and len(found) == len(values) and all(abs(n) < 1e300 for n in found) else None


def _between(axis: Axis, ends: Sequence[Value | None]) -> Axis:
    if numbers := _numbers(ends):
        axis.bounds = (min(numbers), max(numbers))
        axis.whole = all(type(number) is int for number in numbers)
    return axis


def _stepped(axis: Axis, ends: Sequence[Value | None]) -> Axis:
    if (numbers := _numbers(ends)) and numbers[2]:
        start, stop, step = numbers
        axis.count = max(1, math.ceil(min((stop - start) / step, 1e18)))
        _between(axis, [Const(start), Const(start + step * (axis.count - 1))])
    return axis


def _axis(walk: Walker, name: str, site: Site, space: Value | None) -> Axis:
    axis = Axis(name, site, parameter=name.rpartition("__")[2])
    if isinstance(space, Seq) and space.items.exact:
        axis.values, axis.count, axis.written = space.items.values, len(space.items.values), space.site
        return _between(axis, space.items.values)
    if isinstance(space, Span):
        return _stepped(axis, (space.start, space.stop, space.step))
    made = maker(walk, space) if isinstance(space, Data) else None
    if made and made.name in _LISTING:
        return _axis(walk, name, site, made.arg(0, "categories", "choices"))
    if made and made.name == ".tolist":
        return _axis(walk, name, site, made.receiver)
    if made and made.name in DISTRIBUTIONS:
        ends = [made.arg(position, keyword) for position, keyword in enumerate(DISTRIBUTIONS[made.name])]
        if made.name == "numpy.arange":
            return _stepped(
                axis, [*(ends if ends[1] else [Const(0), ends[0]]), made.arg(2, "step") or Const(1)]
            )
        if made.name == "scipy.uniform":
            numbers = _numbers([ends[0] or Const(0), ends[1] or Const(1)])
            ends = [Const(float(numbers[0])), Const(round(sum(numbers), 12))] if numbers else []
        _between(axis, ends)
    return axis


def _owner(call: Call, estimator: Value | None, name: str, grid: Sequence[Axis]) -> Estimator | None:
    """The model that a name such as `svc__C` leads to. The grid itself may put a model in that place."""
    path = name.rpartition("__")[0]
    placed = next((axis.values for axis in grid if axis.name == path and axis.values), None)
    if placed:
        estimator = placed[0]
    elif path:
        for step in path.split("__"):
            estimator = _member(estimator, step) if isinstance(estimator, Estimator) else None
    return final_model(estimator, call) if isinstance(estimator, Estimator) else None


def _member(estimator: Estimator, name: str) -> Value | None:
    """A pipeline's step, an ensemble's member, or the model that another one wraps."""
    if estimator.role == "pipeline":
        steps = {step.label.lower(): step for step in estimator.inner if isinstance(step, Estimator)}
        return named_steps(estimator).entries.get(name) or steps.get(name)
    given = estimator.param(name) or estimator.param("estimators", 0)
    if not isinstance(given, Seq):
        return given
    pairs = (list(pair.parts()) for pair in given.parts())
    return next((pair[1] for pair in pairs if len(pair) > 1 and text_of(pair[0]) == name), None)


def read_space(walk: Walker, search: Search, space: Value | None) -> None:
    """The space is read now, since the code may change the same dict for its next search."""
    if isinstance(space, Map):
        grid = []
        for name, values in space.entries.items():
            if isinstance(name, str):
                site = space.sites.get(name, search.site)
                grid.append(_axis(walk, name, site, values))
                if (
                    search.call.name == "skopt.BayesSearchCV"
                    and isinstance(values, Seq)
                    and values.kind == "tuple"
                ):
                    grid[-1] = _between(
                        Axis(name, site, parameter=grid[-1].parameter), values.items.values[:2]
                    )
        for axis in grid:
            axis.model = _owner(search.call, search.estimator, axis.name, grid)
            if (owner := maker(walk, search.estimator)) and (owner.name, axis.name) in SHARES:
                axis.parameter = "share"
        search.grids.append(grid)
        search.complete &= space.exact
    elif isinstance(space, Seq):
        for each in space.parts():
            read_space(walk, search, each if isinstance(each, Map) else None)
        search.complete &= space.items.exact
    else:
        search.complete = False


def _folds(walk: Walker, call: Call) -> int | None:
    splitter = call.arg(None, "cv")
    count = folds(walk, call, splitter, None)[0].folds if splitter or call.complete else None
    if count and isinstance(splitter, Thing) and "Repeated" in splitter.name:
        repeats = _numbers([splitter.param("n_repeats") or Const(10)])
        return count * int(repeats[0]) if repeats else None
    return count


@function(GRIDS)
def _grid_search(walk: Walker, call: Call) -> Value | None:
    """A space that depends on a branch gives a search for each thing that it may be."""
    model, space = call.arg(0, "estimator"), call.arg(1, GRIDS[call.name])
    searcher = Estimator(call.name, call, role="search", inner=(model,) if model else ())
    scoring = call.arg(None, "scoring")
    for option in space.options if isinstance(space, Either) else [space]:
        search = Search(
            call.at,
            call,
            estimator=model,
            searcher=searcher,
            exhaustive=call.last_name == "GridSearchCV",
            scoring=None if scoring is NONE else scoring,
            folds=_folds(walk, call),
        )
        read_space(walk, walk.record(search), option)
    return searcher


@function("sklearn.ParameterGrid sklearn.ParameterSampler")
def _parameter_grid(walk: Walker, call: Call) -> None:
    search = walk.record(Search(call.at, call, exhaustive=call.last_name == "ParameterGrid"))
    read_space(walk, search, call.arg(0, "param_grid", "param_distributions"))


@function(PATHS)
def _path_search(walk: Walker, call: Call) -> Value | None:
    model, (position, name) = construct(call, _MODELS[call.name]), PATHS[call.name]
    values = call.arg(position, name)
    if values and not isinstance(values, Const):
        axis = _axis(walk, name, call.arg_site(position, name) or call.site, values)
        axis.parameter, axis.model = name.removesuffix("s"), model
        walk.record(Search(call.at, call, [[axis]], model, model, scoring=call.arg(None, "scoring")))
    return model


@function("optuna.create_study optuna.load_study")
def _study(walk: Walker, call: Call) -> Value:
    return Thing("optuna.Study", call)


@method("optimize", "optuna.Study", Data)
def _optimize(walk: Walker, call: Call, study: Value) -> Value | None:
    """One trial stands for all, and whatever scores the objective returns decide between them."""
    objective = call.arg(0, "func")
    if not isinstance(objective, Function | Bound | Instance) or (
        isinstance(study, Data) and "n_trials" not in call.kwargs
    ):
        return None
    trial = Data.new(call.site)
    walk.state(_Trials)[trial] = walk.record(Search(call.at, call, [[]]))
    scores = _chosen_by(walk, call, invoke(walk, objective, call.site, trial))
    if isinstance(study, Thing):
        best = Data.summary(frozenset(scores))
        walk.journal.write(study, study.attributes, "best_value", best)
        walk.journal.write(
            study, study.attributes, "best_trial", Thing("optuna.Trial", None, {"value": best})
        )
    return NONE


def _chosen_by(walk: Walker, call: Call, result: Value) -> list[Score]:
    scores = of_type(marks_in(result), Score)
    if scores:
        walk.record(Choice(walk.at(call.site), "search", scores))
    return scores


@function(
    """hyperopt.fmin skopt.gp_minimize skopt.forest_minimize skopt.gbrt_minimize
    bayes_opt.BayesianOptimization"""
)
def _minimize(walk: Walker, call: Call) -> Value | None:
    """Of a dict that the objective returns, only the `loss` decides."""
    objective = call.arg(0, "fn", "func", "f")
    if not isinstance(objective, Function | Bound):
        return None
    trial = new_call(walk, call.site, [] if call.name.startswith("bayes_opt.") else [Data.new(call.site)])
    trial.complete = False
    result = call_value(walk, objective, trial)
    _chosen_by(walk, call, result.entries.get("loss", NONE) if isinstance(result, Map) else result)
    return Data.new(call.site)


@method(DRAWS, Data)
def _draw(walk: Walker, call: Call, trial: Data) -> Value | None:
    """A trial that no search in sight has made still shows the space that its function draws from."""
    given = [call.arg(position, name) for position, name in enumerate(DRAWS[call.last_name], 1)]
    if trial.kind or not all(given):
        return None
    searches = walk.state(_Trials)
    if trial not in searches:
        searches[trial] = walk.record(Search(call.at, call, [[]]))
    written = call.constant(0, "name")
    name = written if isinstance(written, str) else ""
    if len(given) == 1:
        axis = _axis(walk, name, call.site, given[0])
    else:
        axis = _between(Axis(name, call.site, parameter=name), given)
        axis.whole = call.last_name in ("suggest_int", "Int")
    axis.drawn = walk.number() if len(given) > 1 or axis.bounds else Data.new(call.site)
    searches[trial].grids[0].append(axis)
    return axis.drawn
