from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Adjusted,
    Assigned,
    Column,
    Fit,
    Flow,
    Guess,
    Holdout,
    Origin,
    Problem,
    Rule,
    Statistic,
    exposures,
    is_by_target,
    of_type,
    story,
    targets,
    trained_models,
    triggers,
)


class FeatureFromTarget(Rule):
    name = "feature-from-target"
    code = "MLM109"
    level = "error"
    summary = "A feature is computed from its own row's target, or from held-out targets."
    why = """
        A ratio with the target, a window that includes the current row, or a mean of the target by
        category over all rows carries the answer into the features. The score is too good, and the
        feature cannot be computed for a new row.
    """
    repair = """
        Leave the feature out, lag it by one row, or learn target means inside the training folds with
        `TargetEncoder`.
    """
    ignore_when = """
        The column that the code calls the target is known before the prediction is needed.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import cross_val_score

        df = pd.read_csv("homes.csv")
        df["price_per_area"] = df["price"] / df["area"]
        print(cross_val_score(Ridge(), df[["area", "price_per_area"]], df["price"]))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import cross_val_score

        df = pd.read_csv("homes.csv")
        df["area_per_room"] = df["area"] / df["rooms"]
        print(cross_val_score(Ridge(), df[["area", "area_per_room"]], df["price"]))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        exposed = {each.mark: each.holdout for each in exposures(flow) if isinstance(each.mark, Statistic)}
        for fit in trained_models(flow):
            for name, target in targets(fit):
                for feature in _other_columns(fit, name, target):
                    if problem := _leak_into(feature, fit, name, target, exposed):
                        yield problem
            for mark in fit.features.marks(Adjusted):
                if not is_by_target(flow, mark, fit):
                    continue
                site = mark.statistic.site
                yield Problem(
                    site,
                    f"`{site.brief}` is taken for each value of the target and then {mark.how} a feature, "
                    "so each row is told its own answer; do not group by the target",
                    story(
                        fit.features.rows,
                        (mark.statistic, "grouped by the target"),
                        (fit, "and used in a feature"),
                    ),
                )


def _other_columns(fit: Fit, name: Hashable, target: Column) -> list[Column]:
    """The features, apart from the target itself: that is `target-as-feature`."""
    assert target.origin is not None
    columns = fit.features.columns.named.items()
    return [column for key, column in columns if column.sure and key not in (name, target.origin.name)]


def _leak_into(
    feature: Column, fit: Fit, name: Hashable, target: Column, exposed: dict[Statistic, Holdout]
) -> Problem | None:
    """The first input of the feature that tells of the target; the row's own target comes first."""
    assert target.origin is not None
    for origin in sorted(feature.inputs, key=lambda each: each != target.origin):
        statistic = origin.version if isinstance(origin.version, Statistic) else None
        holdout = exposed.get(statistic) if statistic else None
        if origin == target.origin:
            whose = "its own row's"
        elif holdout and origin.name in (name, target.origin.name):
            whose = "the held-out rows'"
        else:
            continue
        assigned = _assignment_reading(origin, feature)
        cause = assigned or statistic
        if cause is None or assigned in target.marks:
            continue
        simulated = not holdout and all(dataset.generated for dataset in fit.features.rows.datasets)
        label = assigned.name if assigned and isinstance(assigned.name, str) else None
        return Problem(
            cause.site,
            f"the feature `{label or cause.site.brief}` is computed from {whose} `{name}`, the target, so "
            "the model is handed the answer; leave it out, or compute it from earlier or training rows only",
            story(
                fit.features.rows,
                (cause, "computed from the target"),
                (fit, "and used as a feature"),
                holdout=holdout,
            ),
            basis=(Guess(cause.site, "this is no part of simulating the data", "low"),) if simulated else (),
        )
    return None


def _assignment_reading(origin: Origin, feature: Column) -> Assigned | None:
    return next((each for each in of_type(feature.marks, Assigned) if origin in each.inputs), None)
