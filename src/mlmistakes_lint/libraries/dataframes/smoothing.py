"""Filters and decompositions that compute each value from the rows on both sides of it."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Seq
from mlmistakes_lint.values.marks import Windowed

_FILTERS = {
    **dict.fromkeys(
        """scipy.savgol_filter scipy.medfilt scipy.wiener scipy.gaussian_filter1d scipy.uniform_filter1d
        scipy.gaussian_filter scipy.uniform_filter scipy.median_filter statsmodels.hpfilter
        numpy.gradient        statsmodels.seasonal_decompose""".split(),
        0,
    ),
    "scipy.sosfiltfilt": 1,
    "scipy.filtfilt": 2,
}
"""The position of the series among the arguments."""


@function(_FILTERS)
def _smooth(walk: Walker, call: Call) -> Value | None:
    """Only one column is sure to be smoothed down its rows: a table may hold a signal in each row."""
    data = call.arg(_FILTERS[call.name], "x", "input", "volume", "im")
    if not isinstance(data, Data) or not data.table.columns.single or data.table.grain != "rows":
        return None
    centred = call.constant(None, "two_sided", default=True) is True and "origin" not in call.kwargs
    mark = Windowed(call.at, "a two-sided filter", centred)
    table = reshaped(data).table.marked(frozenset([mark]))
    if call.last_name == "seasonal_decompose":
        return Thing(call.name, call, {name: Data(table, "series") for name in ("trend", "resid")})
    if call.last_name == "hpfilter":
        return Seq.of([Data(table, "series"), Data(table, "series")])
    return Data(table, "array")
