from collections.abc import Iterator

from mlmistakes_lint.api import (
    Applied,
    Data,
    Estimator,
    Event,
    Fit,
    Flow,
    Learned,
    Problem,
    Rule,
    Table,
    evidence,
    in_own_file,
    meanings,
    networks,
    story,
    triggers,
)

from .._shared.raw import holds_pixels, unscaled

_STEPS = ("PCA", "IncrementalPCA", "KernelPCA", "KMeans", "MiniBatchKMeans")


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
        for event, model, table in uses:
            columns = unscaled(flow, table)
            several = len(columns) > 1 or any(each is table.columns.rest for each in columns)
            if not several or (model.name, table.rows[0].dataset) in settled:
                continue
            if (measurement := self._unevenness(flow, table)) is not None:
                site = in_own_file(flow, event)
                yield Problem(
                    site,
                    f"`{model.label}` gets columns that nothing scaled in `{site.brief}`{measurement}, so "
                    "the one with the largest numbers outweighs the rest; scale them first, in a pipeline",
                    story(table.rows, (event, "the columns arrive unscaled")),
                    cause=flow,
                    moved_from=event.site,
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
    scales_itself = flow.calls(*networks.OWN_SCALE)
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
    columns, names = table.columns, list(table.columns.named)
    # Two columns picked by number are a scatter plot's axes, and could be anything.
    axes = len(names) == 2 and columns.rest is None and not isinstance(names[0], str)
    # A block from the middle of a table tends to be one battery of like measurements.
    block = columns.span is not None and columns.span[1] > 3
    named = meanings.share_a_unit(table.rows[0].dataset.path, names)
    return axes or block or named or _is_a_matrix(flow, table) or holds_pixels(flow, table)
