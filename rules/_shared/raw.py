"""Which tables and columns are still as they were collected."""

from mlmistakes_lint.api import Adjusted, Column, Data, Dataset, Flow, Learned, Table, load_of, meanings

_TEXT_READERS = ("numpy.loadtxt", "numpy.genfromtxt", "seaborn.load_dataset")
_UNEVEN = ("load_wine", "load_breast_cancer", "load_boston", "fetch_california_housing", "fetch_covtype")
"""The tables that scikit-learn ships whose columns are in very different units."""


def unscaled(flow: Flow, table: Table) -> list[Column]:
    """The columns that are as they were loaded; none if any column of the table may have been scaled."""
    if not table.rows or not all(map(is_raw_table, table.rows.datasets)):
        return []
    if any(each.family not in ("imputer", "encoder", "selector") for each in table.marks(Learned)):
        return []
    if any(each.how == "scales" for each in table.marks(Adjusted)):
        return []
    passed = [
        after
        for call in flow.calls("pandas.get_dummies")
        if isinstance(given := call.arg(0, "data"), Data) and isinstance(call.result, Data)
        for before, after in [(given.table.columns.rest, call.result.table.columns.rest)]
        if before and before.form == ()
    ]
    return [
        column
        for column in table.columns.each()
        if column.origin
        and column.origin.version is None
        and (column.form == () or any(column is each for each in passed))
    ]


def is_raw_table(dataset: Dataset) -> bool:
    """A table that no earlier step of the project has prepared, as far as its name and format show."""
    load = load_of(dataset)
    if load is None or load.name == "pandas.read_pickle" or meanings.is_prepared(dataset.path):
        return False
    return (
        load.name.startswith(("pandas.", "polars."))
        or load.name in _TEXT_READERS
        or load.last_name in _UNEVEN
    )


def holds_pixels(flow: Flow, table: Table) -> bool:
    """The rows are pictures, by the name of their source or because the code opens or draws some."""
    dataset = table.rows[0].dataset
    source = dataset.path or ((read := load_of(dataset)) and read.constant(0, "name"))
    drawn = table.columns.rest is not None and bool(flow.calls("matplotlib.imshow", ".imshow", "PIL.open"))
    return drawn or meanings.holds_pictures(source)
