"""Lists of records, such as `[(text, label), ...]`, in which one record stands for all."""

from collections.abc import Callable

from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Items, Seq
from mlmistakes_lint.values.table import Table


def with_rows_changed(records: Seq, change: Callable[[Table], Table]) -> Items:
    """The items, after a change to the rows that each field of their records comes from."""

    def field(value: Value) -> Value:
        if not (isinstance(value, Data) and value.table.grain == "row" and value.table.rows):
            return value
        table = change(value.table._replace(grain="rows"))
        return Data(table._replace(grain="row"), value.kind, tensor=value.tensor)

    def record(value: Value) -> Value:
        fields = tuple(map(field, value.parts())) if isinstance(value, Seq) else ()
        if not isinstance(value, Seq) or fields == value.items.values:
            return value
        return Seq(Items(fields, value.items.exact), value.kind, value.site)

    return Items(tuple(map(record, records.parts())), exact=False)


def fields_of(records: Value) -> Seq | None:
    """What `zip(*records)` gives: a list for each field."""
    items = list(records.parts()) if isinstance(records, Seq) else []
    known = [each.items.values for each in items if isinstance(each, Seq) and each.items.exact]
    if len(known) != len(items) or len(set(map(len, known))) != 1:
        return None
    return Seq.of(Seq.of(field, exact=False) for field in zip(*known, strict=True))
