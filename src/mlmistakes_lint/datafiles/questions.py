"""What the data adds to rules that otherwise go by the code. Each answer quotes its measurement."""

from collections.abc import Hashable

from mlmistakes_lint.datafiles.evidence import evidence
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.heuristics import naming
from mlmistakes_lint.values.table import Table

_PLAIN_DATES = frozenset("date datetime timestamp time dteday ds day month utc".split())
_PEOPLE = frozenset("patient subject participant user customer person speaker player athlete".split())
"""Alone, these name an entity; `device` or `engine` may as well be a kind of one."""
_RATED = frozenset("rating ratings movie movieid item itemid song book isbn anime".split())
_COUNTERS = ("unnamed", "index", "idx", "rownum", "rowno", "serialno", "sno", "slno", "srno")


def time_order_in_data(flow: Flow, table: Table) -> str | None:
    """If the rows are a series: "in the order of `date` (730 rows of sales.csv, 730 dates)"."""
    data = evidence(flow, table)
    for name in data.names if data else ():
        if data and not naming.is_date_attribute(name) and (timeline := data.timeline(name)):
            # Customers who are listed by the day that they signed up are not a series.
            steady = (
                timeline.regular
                and _PLAIN_DATES.issuperset(naming.words(name))
                and 2 * timeline.dates > data.rows
            )
            if steady or timeline.resemblance >= 0.7:
                return f"in the order of `{name}` ({data.extent}, {timeline.dates:,} dates)"
    return None


def repeated_entity_in_data(flow: Flow, table: Table) -> str | None:
    """If an entity has several rows: "600 rows, 100 values of `patient_id`"."""
    data = evidence(flow, table)
    if data is None:
        return None
    recommends = any(not _RATED.isdisjoint(naming.words(name)) for name in data.names)
    for name in filter(naming.is_entity, data.names):
        first, *others = naming.words(name)
        if (recommends and first.startswith(("user", "cust"))) or not (
            others or first.endswith("id") or first in _PEOPLE
        ):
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
        if (_numbers_rows(name) or (data.whole and names_identifier(name)))
        and data.distinct(name) == data.rows
        and not data.is_fractional(name)
        and not data.timeline(name)
    }


def _numbers_rows(name: Hashable) -> bool:
    return naming.is_row_identifier(name) or "".join(naming.words(name)) in _COUNTERS


def names_identifier(name: Hashable) -> bool:
    """`Id`, `order_id`, `invoice_no`, or a saved index."""
    words = naming.words(name)
    numbered = len(words) > 1 and words[-1] in ("no", "nr", "number", "key", "uuid")
    return (
        numbered
        or _numbers_rows(name)
        or naming.is_identifier(name)
        or (naming.is_entity(name) and words[-1].endswith("id"))
    )
