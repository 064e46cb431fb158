"""pandas pairs tables by their labels and arrays by position, so renumbering or shuffling one goes wrong."""

from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Prediction
from mlmistakes_lint.libraries.deriving import only
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.marks import Labelled, Mispaired, Resampled, Reshuffled
from mlmistakes_lint.values.moment import Moment
from mlmistakes_lint.values.table import Table


def labelled(table: Table, call: Call, *, afresh: bool) -> Table:
    """The rows get new labels: their positions, or others that are not known."""
    if not (table.rows.cuts or table.marks(Resampled)):
        return table
    return table._replace(facts=table.facts - only(table.facts, Labelled) | {Labelled(call.at, afresh)})


def paired_by_label(call: Call, given: Sequence[Value], tables: Sequence[Table]) -> list[Table]:
    """Tables of one side of a random split, where those that no longer have its labels are marked."""
    drawn = [cut.split for cut in tables[0].rows.cuts if cut.split.method == "holdout" and cut.split.random]
    labelled_data = all(isinstance(each, Data) and each.kind in ("frame", "series") for each in given)
    alike = all(table.rows == tables[0].rows for table in tables) and tables[0].made_of("file")
    if not (drawn and labelled_data and alike and call.name == "pandas.concat"):
        return list(tables)
    changes = [[each for each in table.marks(Labelled) if each.time > drawn[-1].time] for table in tables]
    renumbered = [each[-1] if each and each[-1].afresh else None for each in changes]
    if all(changes):
        return list(tables)
    return [
        table.marked(frozenset([Mispaired(call.at, change)])) if change else table
        for table, change in zip(tables, renumbered, strict=True)
    ]


def paired_by_position(at: Moment, given: Value, others: Sequence[Value]) -> Value:
    """An array that becomes a column, marked if it holds the predictions of a pass over shuffled rows
    while another column holds the same rows as they were."""
    if not (isinstance(given, Data) and given.kind == "array" and isinstance(given.table.order, Reshuffled)):
        return given
    table = given.table
    unmoved = (each.table for each in others if isinstance(each, Data) and not each.table.marks(Reshuffled))
    if table.marks(Prediction) and any(each.rows == table.rows and not each.order for each in unmoved):
        return Data(table.marked(frozenset([Mispaired(at, given.table.order)])), "array")
    return given
