from collections.abc import Iterator

from mlmistakes_lint.api import (
    Estimator,
    Fit,
    Flow,
    Prediction,
    Problem,
    Rule,
    column_order,
    handed_in,
    story,
    triggers,
)

_BLIND_TO_NAMES = ("lightgbm.", "statsmodels.")


class ColumnOrderMismatch(Rule):
    name = "column-order-mismatch"
    code = "MLM307"
    level = "error"
    summary = "A model that goes by position gets its columns in another order than it was trained on."
    why = """
        An array has no column names, and LightGBM and networks ignore those of a frame. The model then takes
        each value for whatever stood in that place during training, and nothing raises. (Where both are
        frames, scikit-learn and XGBoost raise and CatBoost goes by name, so that is not reported.)
    """
    repair = """
        Keep one list of the features, save it with the model, and select by it wherever the model is used.
    """
    ignore_when = """
        The columns are swapped on purpose, to see what that does.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge

        homes, listings = pd.read_csv("homes.csv"), pd.read_csv("listings.csv")
        model = Ridge().fit(homes[["area", "rooms"]].values, homes["price"])
        print(model.predict(listings[["rooms", "area"]].values))
    """
    right = wrong.replace('"rooms", "area"', '"area", "rooms"')
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for prediction in flow.all(Prediction):
            fit = prediction.fit
            swap = column_order.swap_between(flow, fit, prediction) if fit and not prediction.trains else None
            if fit and swap and _goes_by_position(flow, fit, prediction):
                site = handed_in(prediction, prediction.features.rows, fit)
                trained, given = next(pair for pair in zip(*swap[:2], strict=True) if pair[0] != pair[1])
                yield Problem(
                    site,
                    f"`{site.brief}` has `{given}` where the model was trained on `{trained}`, and the model "
                    "goes by position, so its predictions are wrong; select the columns by one list",
                    story(
                        prediction.features.rows,
                        (fit, f"the model is trained on {', '.join(swap.trained)}"),
                        (prediction, f"and gets {', '.join(swap.given)}"),
                    ),
                    cause=(tuple(swap.given), prediction.features.rows),
                    basis=swap.basis,
                    moved_from=prediction.site,
                )


def _goes_by_position(flow: Flow, fit: Fit, prediction: Prediction) -> bool:
    model, call = fit.model, prediction.call
    if column_order.is_checked_by_a_step(flow, fit, prediction) or (
        call and "validate_features" in call.kwargs
    ):
        return False
    wrapped = call and isinstance(call.receiver, Estimator) and call.receiver.role == "pipeline"
    is_network = "network" in model.traits and not model.name.startswith("sklearn.")
    if is_network or (model.name.startswith(_BLIND_TO_NAMES) and not wrapped):
        return True
    if (labels := list(fit.features.columns.named)) and labels == list(prediction.features.columns.named):
        return True  # The right names were put on the wrong values.
    # A booster of XGBoost's that has names refuses a matrix without.
    asks = model.name != "xgboost.Booster" and column_order.is_unnamed(flow, call)
    return asks or column_order.is_unnamed(flow, fit.call)
