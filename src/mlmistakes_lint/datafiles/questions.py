"""What the data adds to rules that otherwise go by the code. Each answer quotes its measurement."""

from collections.abc import Hashable

from mlmistakes_lint.datafiles.evidence import evidence
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.heuristics import meanings, naming
from mlmistakes_lint.values.table import Table


def time_order_in_data(flow: Flow, table: Table) -> str | None:
    """If the rows are a series: "in the order of `date` (730 rows of sales.csv, 730 dates)"."""
    data = evidence(flow, table)
    for name in data.names if data else ():
        if data and not naming.is_date_attribute(name) and (timeline := data.timeline(name)):
            steady = timeline.regular and meanings.is_plain_date(name) and 2 * timeline.dates > data.rows
            if steady or timeline.resemblance >= 0.7:
                return f"in the order of `{name}` ({data.extent}, {timeline.dates:,} dates)"
    return None


def repeated_entity_in_data(flow: Flow, table: Table) -> str | None:
    """If an entity has several rows: "600 rows, 100 values of `patient_id`"."""
    data = evidence(flow, table)
    if data is None:
        return None
    recommends = any(map(naming.is_recommended, data.names))
    for name in filter(meanings.is_one_entity, data.names):
        if recommends and naming.is_consumer(name):
            continue
        entities = data.distinct(name)
        # Rows that are copies of each other are another mistake.
        different = min(data.filled(name), data.distinct(*data.names))
        if 10 <= entities <= different / 1.5 and not data.is_fractional(name):
            return (
                f"{'' if data.whole else 'in the first '}{data.rows:,} rows, {entities:,} values of `{name}`"
            )
    return None


def largest_class_in_data(flow: Flow, labels: Table, share: float) -> str | None:
    """If one class holds this share of the rows: "one class of `fraud` holds 95% of the 600 rows of..."."""
    data = evidence(flow, labels) if labels.columns.single else None
    # A slice of a sorted file may have another balance than the whole.
    fair = all(cut.split.random or cut.split.method == "fold" for cut in labels.rows.cuts)
    for name in data.held if data and fair else ():
        if data and (largest := data.largest_class(name)) and largest >= share:
            return f"one class of `{name}` holds {largest:.1%} of the {data.extent}"
    return None


def identifiers_in_data(flow: Flow, table: Table, *, held_only: bool = True) -> dict[Hashable, str]:
    """The table's columns, or the file's, that are named like identifiers and differ in each row."""
    data = evidence(flow, table)
    if data is None or not data.enough:
        return {}
    return {
        name: f"{data.extent}, {data.rows:,} values"
        for name in (data.held if held_only else data.names)
        if (meanings.numbers_rows(name) or (data.whole and meanings.names_identifier(name)))
        and data.distinct(name) == data.rows
        and not data.is_fractional(name)
        and not data.timeline(name)
    }
