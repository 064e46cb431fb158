from collections.abc import Iterator

from mlmistakes_lint.api import (
    Applied,
    Data,
    Dataset,
    Estimator,
    Event,
    Fit,
    Flow,
    Learned,
    Problem,
    Rule,
    Table,
    evidence,
    naming,
    story,
    triggers,
)

from .._shared.raw import holds_pixels, unscaled

_STEPS = ("PCA", "IncrementalPCA", "KernelPCA", "KMeans", "MiniBatchKMeans")
_LAYERS = """Normalization BatchNormalization LayerNormalization Rescaling Lambda Embedding Conv2D BatchNorm1d
LayerNorm Conv2d Convolution2D Conv1D Convolution1D Conv1d"""
"""A network with one of these scales its own input, or takes codes, pixels or the samples of a signal."""
_ONE_UNIT = frozenset("iris sepal petal digit digits pixel lat lon lng latitude longitude sonar".split())
"""Words in the names of files and columns whose values share a unit."""
_REPEATS = frozenset("lag day week month year band channel gene return".split())


class UnscaledFeatures(Rule):
    name = "unscaled-features"
    code = "MLM901"
    level = "note"
    summary = "A model that depends on scale gets loaded columns that nothing scaled."
    why = """
        Distances, variances and gradients are ruled by the column with the largest numbers. Beside an
        income in dollars, an age in years hardly counts.
    """
    repair = """
        Put a `StandardScaler` in a pipeline before the model. Trees do not need one.
    """
    ignore_when = """
        The columns share one unit, or the file is already scaled. `--read-data` checks that.
    """
    wrong = """
        import pandas as pd
        from sklearn.svm import SVC

        df = pd.read_csv("customers.csv")
        model = SVC().fit(df[["age", "income"]], df["churn"])
    """
    right = """
        import pandas as pd
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        df = pd.read_csv("customers.csv")
        model = make_pipeline(StandardScaler(), SVC()).fit(df[["age", "income"]], df["churn"])
    """
    triggers = triggers.MODELLING
    options = {"ratio": 10}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        uses = sorted(_uses(flow), key=lambda use: use[0].time)
        # Whoever also tries the model on scaled columns is making this very comparison.
        settled = {
            (model.name, dataset)
            for _, model, table in uses
            if any(each.family == "scaler" for each in table.marks(Learned))
            for dataset in table.rows.datasets
        }
        reported: set[Dataset] = set()
        for event, model, table in uses:
            columns = unscaled(flow, table)
            if not columns or (len(columns) == 1 and columns[0] is not table.columns.rest):
                continue
            dataset = table.rows[0].dataset
            if (reported - {dataset} and dataset.role == "test") or (model.name, dataset) in settled:
                continue
            if (measurement := self._unevenness(flow, table)) is None:
                continue
            reported.add(dataset)
            yield Problem(
                event.site,
                f"`{model.label}` gets columns that nothing scaled in `{event.site.brief}`{measurement}, "
                "so the one with "
                "the largest numbers outweighs the rest; scale them first, in a pipeline",
                story(table.rows, (event, "the columns arrive unscaled")),
                cause=dataset,
            )

    def _unevenness(self, flow: Flow, table: Table) -> str | None:
        """What the data says of the scales, or nothing if it was not read; None if they are alike."""
        data = evidence(flow, table)
        spreads = {name: spread for name in data.held if (spread := data.spread(name))} if data else {}
        if data is None or not data.whole or len(spreads) < 2:
            return None if _has_one_unit(flow, table) else ""
        wide, narrow = max(spreads, key=spreads.__getitem__), min(spreads, key=spreads.__getitem__)
        ratio = spreads[wide] / spreads[narrow]
        if ratio < self.option["ratio"] or holds_pixels(flow, table):
            return None
        return f" (`{wide}` spreads {ratio:,.0f} times as wide as `{narrow}` in the {data.extent})"


def _uses(flow: Flow) -> Iterator[tuple[Event, Estimator, Table]]:
    scales_itself = flow.calls(
        *[f"{package}.{name}" for package in ("keras", "torch") for name in _LAYERS.split()]
    )
    for fit in flow.all(Fit):
        if "scale-sensitive" in fit.model.traits and not (scales_itself and "network" in fit.model.traits):
            yield fit, fit.model, fit.features
    for applied in flow.all(Applied):
        if isinstance(step := applied.mark, Learned) and step.estimator and step.step in _STEPS:
            yield applied, step.estimator, applied.table
    for call in flow.calls(".fit"):
        model, data = call.receiver, call.arg(0, "X")
        if isinstance(model, Estimator) and model.label in _STEPS and isinstance(data, Data):
            yield call, model, data.table


def _is_a_matrix(flow: Flow, table: Table) -> bool:
    """A file of features alone, with its labels in another, is the export of an array."""
    return table.columns.rest is not None and any(
        fit.features is table
        and fit.labels is not None
        and fit.labels.made_of("file")
        and set(fit.labels.rows.datasets).isdisjoint(table.rows.datasets)
        for fit in flow.all(Fit)
    )


def _has_one_unit(flow: Flow, table: Table) -> bool:
    names = [table.rows[0].dataset.path, *table.columns.named]

    # Two columns picked by number are a scatter plot's axes, and could be anything.
    axes = len(names) == 3 and table.columns.rest is None and not isinstance(names[1], str)
    # A block from the middle of a table tends to be one battery of like measurements.
    block = table.columns.span is not None and table.columns.span[1] > 3
    # `lag1` and `lag2` are one measurement, repeated; `x1` and `x2` could be anything.
    stems = {str(name).rstrip("0123456789") for name in names[1:]}
    repeated = (
        table.columns.rest is None and len(stems) == 1 and not _REPEATS.isdisjoint(naming.words(*stems))
    )
    return (
        axes
        or block
        or repeated
        or _is_a_matrix(flow, table)
        or holds_pixels(flow, table)
        or any(not _ONE_UNIT.isdisjoint(naming.words(name)) for name in names)
    )
