import math
import re
from collections.abc import Iterator

from mlmistakes_lint.api import (
    Axis,
    Call,
    Flow,
    Number,
    Problem,
    Rule,
    Search,
    Seq,
    hyperparameters,
    searches,
)
from mlmistakes_lint.sources.syntax import kind

from .._repairs.wider_grid import widen


class NarrowGrid(Rule):
    name = "narrow-grid"
    code = "MLM401"
    level = "warning"
    summary = "A setting that works by orders of magnitude is searched over a narrow range."
    why = """
        Forests of 40, 50 and 60 trees are nearly the same model, and so are penalties of 0.8 and 1.2. Their
        scores differ by noise, so the search picks a winner by chance and never sees the values that would
        have mattered.
    """
    repair = """
        Search on a logarithmic scale first, such as 10, 100 and 1000, and refine around the winner.
    """
    ignore_when = """
        The range refines a wider search that was run elsewhere.
    """
    wrong = """
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import GridSearchCV

        search = GridSearchCV(RandomForestClassifier(), {"n_estimators": [40, 50, 60]})
    """
    right = """
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import GridSearchCV

        search = GridSearchCV(RandomForestClassifier(), {"n_estimators": [10, 100, 1000]})
    """
    local = tuple(map(re.escape, hyperparameters.TRIGGERS))
    triggers = hyperparameters.TRIGGERS
    options = {"factor": 3}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for search in searches(flow):
            for grid in search.grids:
                for axis in filter(_is_scale, grid):
                    if (
                        self._is_narrow(axis, search, grid)
                        and not self._refines(flow, axis, search)
                        and not _is_an_exponent(axis)
                    ):
                        yield _problem(flow, axis, search)

    def _is_wide(self, factor: float) -> bool:
        return round(factor, 6) >= float(self.option["factor"])

    def _is_narrow(self, axis: Axis, search: Search, grid: list[Axis]) -> bool:
        """Grids of one search that fix the same choices make up one range."""
        alike = [other for other in search.grids if _choices(other) == _choices(grid)]
        shared = [each for other in alike for each in other if each is axis or _continues(each, axis)]
        ends = [end for each in shared for end in each.bounds or [0]]
        return axis.varies and min(ends) > 0 and not self._is_wide(max(ends) / min(ends))

    def _refines(self, flow: Flow, axis: Axis, search: Search) -> bool:
        earlier = [each for other in searches(flow) if other.time < search.time for each in other.axes]
        if any(_is_same(each, axis) and each.varies and self._is_wide(each.factor) for each in earlier):
            return True
        calls = (call for call in flow.all(Call) if call.time < search.time)
        return any(self._is_wide(_swept(call, axis)) for call in calls)


def _is_scale(axis: Axis) -> bool:
    """To trees, `alpha` may be a quantile and `gamma` is a threshold; to an unknown model, anything."""
    if axis.parameter in ("alpha", "gamma"):
        if axis.model:
            return "tree" not in axis.model.traits
        level = all(0.5 <= end < 1 for end in axis.bounds or [0])
        return axis.drawn is None and not level and (axis.parameter == "alpha" or axis.name != "gamma")
    return axis.parameter in hyperparameters.SCALES


def _is_an_exponent(axis: Axis) -> bool:
    """A drawn number that is computed with, as in `10 ** x`, is not the setting itself."""
    parent = axis.site.parent if axis.drawn else None
    return parent is not None and kind(parent) == "BinaryOperation"


def _family(axis: Axis) -> str | None:
    return axis.model.name.removesuffix("CV") if axis.model else None


def _is_same(first: Axis, second: Axis) -> bool:
    families = {_family(first), _family(second)}
    return first.parameter == second.parameter and len(families - {None}) < 2


def _continues(first: Axis, second: Axis) -> bool:
    return first.name == second.name and first.drawn is None and _is_same(first, second)


def _choices(grid: list[Axis]) -> set[tuple[str, str]]:
    return {(axis.name, value) for axis in grid for value in axis.constants() if isinstance(value, str)}


def _swept(call: Call, axis: Axis) -> float:
    """The factor over which a validation curve, or a loop by hand, tried the same setting."""
    value = call.kwargs.get(axis.parameter)
    if call.name == "sklearn.validation_curve":
        if str(call.constant(3, "param_name")).rpartition("__")[2] != axis.parameter:
            return 1
        tried = call.arg(4, "param_range")
    elif isinstance(value, Number) and value.loop and _family(axis) in (None, call.name):
        tried = value.loop.over
    else:
        return 1
    values = tried.constants() if isinstance(tried, Seq) else None
    numbers = [each for each in values or () if isinstance(each, int | float)]
    return max(numbers) / min(numbers) if numbers and min(numbers) > 0 else math.inf


def _wider(axis: Axis, middle: float) -> list[float]:
    """Powers of ten around the range, within what the setting can sensibly be."""
    power = round(math.log10(middle))
    if axis.parameter in hyperparameters.TREE_COUNTS:
        return [10, 100, 1000] if power < 3 else [100, 300, 1000, 3000]
    if axis.parameter in hyperparameters.LEARNING_RATES:
        power = min(power, -1)
    reach = 2 if axis.parameter in hyperparameters.PENALTIES else 1
    return [10**exponent for exponent in range(power - reach, power + reach + 1)]


def _problem(flow: Flow, axis: Axis, search: Search) -> Problem:
    low, high = axis.bounds or (1, 1)
    wider = _wider(axis, math.sqrt(low) * math.sqrt(high))
    grid = f"[{', '.join(f'{value:g}' for value in wider)}]"
    offer = f"a logarithmic grid such as {grid}"
    if axis.drawn and axis.values is None:
        offer = f"{wider[0]:g} to {wider[-1]:g} on a logarithmic scale"
    entry = axis.site
    return Problem(
        entry,
        f"`{axis.name or axis.parameter}` is searched only from {low:g} to {high:g}, a factor of "
        f"{math.floor(round(axis.factor * 100, 4)) / 100:g}, so the candidates are nearly the same model and "
        f"noise picks the winner; start with {offer}",
        [(entry, "the range is set here"), (search.site, "it is searched here")]
        if entry != search.site
        else (),
        witnesses=[search],
        fix=widen(flow, axis, grid),
    )
