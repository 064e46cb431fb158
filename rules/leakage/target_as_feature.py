from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Column,
    Data,
    Fit,
    Flow,
    Loaded,
    Mention,
    Prediction,
    Problem,
    Rule,
    Site,
    models_of_features,
    story,
    targets,
    triggers,
    uses,
)

from .._repairs.target_dropped import drop_target


class TargetAsFeature(Rule):
    name = "target-as-feature"
    code = "MLM108"
    level = "error"
    summary = "The target column is still among the features."
    why = """
        The model reads the answer from its input. Every score is nearly perfect, and the model is useless
        on rows whose target is not yet known.
    """
    repair = """
        Drop the target from the features, and keep the result of `drop`.
    """
    ignore_when = """
        The model is meant to rebuild its input, as an autoencoder is.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("customers.csv")
        y = df["churn"]
        X = df.drop(columns=["name"])
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("customers.csv")
        y = df["churn"]
        X = df.drop(columns=["name", "churn"])
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in models_of_features(flow):
            for name, target in targets(fit):
                if _is_among(flow, target, name, fit) and not _projects(flow, target, fit):
                    yield _problem(flow, target, name, fit)


def _projects(flow: Flow, target: Column, fit: Fit) -> bool:
    """A formula of a feature is fitted only to read its coefficients."""
    applied = (each.fit is fit for each in flow.all(Prediction))
    return target.form != () and uses.is_read(flow, fit.model, "coef_") and not any(applied)


def _problem(flow: Flow, target: Column, name: Hashable, fit: Fit) -> Problem:
    assert target.origin is not None
    source = target.origin.name
    read = _last_read(flow, name, fit)
    site = _blamed_call(fit, read)
    return Problem(
        site,
        f"{_describe(name, source, fit)} is still among the features of `{site.brief}`, so the model reads "
        "the answer and its score means nothing; drop it from the features",
        story(
            fit.features.rows,
            (read, "the target is taken here"),
            (fit, "and is still among the features here"),
        ),
        fix=drop_target(flow, name, _alike(flow, target, name, fit)) if name == source else None,
        cause=(target.origin, fit.features.rows[0].dataset),
        moved_from=fit.site,
    )


def _describe(name: Hashable, source: Hashable, fit: Fit) -> str:
    """The column at fault: the target `name`, or the `source` that it was computed from."""
    if isinstance(name, str) and name in fit.features.columns.named:
        return f"the target `{name}`"
    if isinstance(name, str) and name != source:
        return f"`{source}`, which the target `{name}` is computed from,"
    return f"the target `{source}`" if isinstance(source, str) else "the target column"


def _last_read(flow: Flow, name: Hashable, fit: Fit) -> Mention | None:
    reads = (each for each in reversed(flow.all(Mention)) if each.name == name and each.how == "read")
    return next((each for each in reads if each.time < fit.time), None)


def _blamed_call(fit: Fit, read: Mention | None) -> Site:
    """A fit in another module serves many callers; the one that chose the columns is at fault."""
    if read is None:
        return fit.site
    calls = (fit.site, *reversed(fit.at.callers))
    return next((call for call in calls if call.path == read.site.path), fit.site)


def _alike(flow: Flow, target: Column, name: Hashable, first: Fit) -> list[Fit]:
    """All the fits on these rows that have the target, since one finding stands for them."""
    related = (fit for fit in models_of_features(flow) if fit.features.rows.related(first.features.rows))
    return [fit for fit in related if _is_among(flow, target, name, fit)]


def _is_a_namesake(flow: Flow, column: Column, target: Column) -> bool:
    """It was read from another file, such as one of an earlier model's predictions."""
    files = {
        view: each.value.table.rows
        for each in flow.all(Loaded)
        if isinstance(each.value, Data) and not each.saved
        for view in each.value.table.columns.views
    }
    return column.view in files and target.view in files and files[column.view].disjoint(files[target.view])


def _is_among(flow: Flow, target: Column, name: Hashable, fit: Fit) -> bool:
    columns, origin = fit.features.columns, target.origin
    assert origin is not None
    for key, column in columns.named.items():
        renamed = isinstance(key, str) and key not in (name, origin.name)
        if (
            column.sure
            and column.origin == origin
            and not renamed
            and not _is_a_namesake(flow, column, target)
        ):
            return True
    # A model of an unknown library may be given the whole table, and pick its own columns.
    if fit.model.role == "unknown" and "network" not in fit.model.traits and not columns.dropped:
        return False
    extent = columns.extent_of(target)
    numeric = fit.model.task == "regressor" or ("network" in fit.model.traits and target.form == ())
    return extent == "all" or (extent == "numeric" and numeric)
