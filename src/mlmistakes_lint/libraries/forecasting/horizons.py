"""What all forecasters share: they learn a series from its own past, and predict the rows after it."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import other_side
from mlmistakes_lint.libraries.estimators.predicting import fit_model, predict, scored
from mlmistakes_lint.libraries.estimators.protocol import as_estimator, clone, part_examples
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns
from mlmistakes_lint.values.kinds import Data, Number
from mlmistakes_lint.values.marks import Ordered
from mlmistakes_lint.values.rows import Cut, Dataset, Part, Rows
from mlmistakes_lint.values.sides import Interval, Test
from mlmistakes_lint.values.table import Table


def as_series(call: Call, table: Table) -> Table:
    """Rows of a file that a forecaster gets were a series before any split, too."""
    whole = Rows(map(Part, table.rows.datasets)) if table.made_of("file") else table.rows
    return table.knowing(Ordered(call.at, "a series that a forecaster continues", whole, in_order=True))


def history(call: Call, series: Table, others: Value | None = None) -> Table:
    """A forecaster's features: the series' own past, and any others that are known for the same rows."""
    past = series.columns.renewed(call)
    return as_series(
        call, series.having(past.beside(others.table.columns) if isinstance(others, Data) else past)
    )


def _after(trained: Rows) -> Rows | None:
    """The rows that follow these, if they are the earlier side of a split."""
    cuts = trained[0].deliberate_cuts if len(trained) == 1 else []
    if not cuts or cuts[-1].split.random:
        return None
    last, side = cuts[-1], cuts[-1].side
    if isinstance(side, Interval) and side.start is None:
        later = Cut(last.key, Interval(side.stop, None), last.split)
    elif side == 0 or (isinstance(side, Test) and side.operator.startswith("<")):
        later = Cut(last.key, other_side(side), last.split)
    else:
        return None
    return trained.without([last]).extended([later])


def rows_of(walk: Walker, horizon: Value | None) -> Rows | None:
    """The rows that a horizon is taken from: by their number, by their index, or by a range as long."""
    if isinstance(horizon, Number):
        return horizon.base if isinstance(horizon.base, Rows) and horizon.scale == 1 else None
    if isinstance(horizon, Thing) and horizon.made:
        return rows_of(walk, horizon.made.arg(0, "values"))
    if not isinstance(horizon, Data):
        return None
    if horizon.kind == "index" and not horizon.table.made_of("positions"):
        return horizon.table.rows
    made = maker(walk, horizon)
    return rows_of(walk, made.args[-1]) if made and made.name == "numpy.arange" and made.args else None


def rows_ahead(walk: Walker, call: Call, known: Rows, horizon: Value | None) -> Rows:
    return rows_of(walk, horizon) or _after(known) or Rows.of(Dataset(call.site, "opaque"))


def forecast(walk: Walker, call: Call, model: Estimator, past: Table, horizon: Value | None) -> Data:
    rows = rows_ahead(walk, call, past.rows, horizon)
    return predict(walk, call, model, past.holding(rows)._replace(order=None), "values")


def backtest(
    walk: Walker, call: Call, model: Value, features: Table, labels: Table
) -> tuple[Table, Table, Data]:
    """One window stands for all. Gives its labels, their forecasts and its score."""
    split = Split(walk.at(call.site), "fold", call.last_name, respects="time", call=call)
    training, (held, truth) = part_examples(walk, split, features, labels, ("fold", object()))
    copy = as_estimator(clone(model, call), call)
    fit_model(walk, call, copy, *training)
    predicted = predict(walk, call, copy, held, "values").table
    return truth or labels, predicted, scored(walk, call, predicted, truth, "folds")


def with_forecasts(known: Table, predicted: Table) -> Data:
    """A frame in which every column but the known ones is a forecast."""
    return Data(predicted.having(Columns(known.columns.named, predicted.columns.blended())), "frame")
