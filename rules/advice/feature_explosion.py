from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Applied,
    Call,
    Data,
    Dataset,
    Event,
    Flow,
    Mention,
    Problem,
    Rule,
    Seq,
    Table,
    holds_loaded,
    meanings,
    naming,
    story,
)


class FeatureExplosion(Rule):
    name = "feature-explosion"
    code = "MLM905"
    level = "note"
    summary = "Identifiers or free text are one-hot encoded, or a whole table is expanded to a high degree."
    why = """
        Either gives thousands of columns that each describe a handful of rows. The model memorises them,
        and they say nothing about new rows.
    """
    repair = """
        Drop identifiers, vectorise text, and expand only a few chosen columns, to degree 2.
    """
    ignore_when = """
        The column has few values despite its name, or the table has only two or three columns.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("orders.csv")
        X = pd.get_dummies(df, columns=["customer_id", "country"])
    """
    right = """
        import pandas as pd

        df = pd.read_csv("orders.csv")
        X = pd.get_dummies(df.drop(columns="customer_id"), columns=["country"])
    """
    triggers = ("get_dummies", "OneHotEncoder", "PolynomialFeatures")
    options = {"degree": 3}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for event, table, names in _encodings(flow):
            for name in filter(meanings.is_nearly_unique, names):
                yield Problem(
                    event.site,
                    f"`{event.site.brief}` makes a column for each value of `{name}`, nearly one "
                    "for each row, which a model can only memorise; drop it, or coarsen it",
                    story(table.rows, (event, "it is one-hot encoded here")),
                    cause=name,
                    basis=(naming.taken(event.site, name, "has a value for nearly each row"),),
                )
        for applied in flow.all(Applied):
            step = getattr(applied.mark, "estimator", None)
            made = step.made if step and step.label == "PolynomialFeatures" else None
            degree = made and made.constant(0, "degree")
            if (
                made
                and isinstance(degree, int)
                and degree >= self.option["degree"]
                and _is_wide(applied.table)
            ):
                yield Problem(
                    made.site,
                    f"`{made.site.brief}` expands a whole table to degree {degree}, which gives a "
                    "flood of columns to overfit on; expand a few chosen ones, or lower the degree",
                    story(applied.table.rows, (applied, "the table is expanded here")),
                )


def _untouched(table: Table) -> list[Hashable]:
    """The named columns that still hold what was loaded, rather than a title taken from a name."""
    return [
        name
        for name, column in table.columns.named.items()
        if column.form == () and holds_loaded(table, name)
    ]


def _encodings(flow: Flow) -> Iterator[tuple[Event, Table, list[Hashable]]]:
    for call in flow.calls("pandas.get_dummies"):
        if isinstance(data := call.arg(0, "data"), Data):
            yield call, data.table, _dummied(flow, call, data)
    for applied in flow.all(Applied):
        if getattr(applied.mark, "step", None) == "OneHotEncoder":
            yield applied, applied.table, _untouched(applied.table)


def _dummied(flow: Flow, call: Call, data: Data) -> list[Hashable]:
    table, chosen = data.table, call.arg(None, "columns")
    if chosen is None and data.kind == "series":
        return _untouched(table)
    if chosen is None:  # Numbers pass through, and an identifier may be one.
        known = [each.name for each in flow.all(Mention) if each.rows.related(table.rows)]
        names = list(filter(meanings.is_free_text, [*table.columns.named, *known]))
    else:
        names = (chosen.constants() if isinstance(chosen, Seq) else None) or []
    return [name for name in names if holds_loaded(table, name) and table.columns.get(name).form == ()]


def _is_wide(table: Table) -> bool:
    columns = table.columns
    whole = columns.rest is not None and any(
        isinstance(view, Dataset) and view.kind == "file" for view in columns.views
    )
    return whole or sum(column.sure for column in columns.named.values()) >= 6
