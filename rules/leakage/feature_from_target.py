from collections.abc import Iterator

from mlmistakes_lint.api import (
    Assigned,
    Flow,
    Problem,
    Rule,
    Statistic,
    exposures,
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
                assert target.origin is not None
                for own_name, column in fit.features.columns.named.items():
                    if not column.sure or own_name in (name, target.origin.name):
                        continue
                    for origin in sorted(column.inputs, key=lambda each: each != target.origin):
                        holdout = (
                            exposed.get(origin.version) if isinstance(origin.version, Statistic) else None
                        )
                        if origin == target.origin:
                            how = "its own row's"
                        elif holdout and origin.name in (name, target.origin.name):
                            how = "the held-out rows'"
                        else:
                            continue
                        made = next(
                            (each for each in of_type(column.marks, Assigned) if origin in each.inputs), None
                        )
                        cause = made or (origin.version if isinstance(origin.version, Statistic) else None)
                        if cause and made not in target.marks:
                            feature = (
                                f"`{made.name}`"
                                if made and isinstance(made.name, str)
                                else f"`{cause.site.brief}`"
                            )
                            yield Problem(
                                cause.site,
                                f"the feature {feature} is computed from {how} `{name}`, the target, so the "
                                "model is handed the answer; leave it out, or compute it from earlier or "
                                "training rows only",
                                story(
                                    fit.features.rows,
                                    (cause, "computed from the target"),
                                    (fit, "and used as a feature"),
                                    holdout=holdout,
                                ),
                            )
                            break
