"""What the names of a model's methods and parameters say."""

import re

from mlmistakes_lint.heuristics.naming import role_of, words

_PREDICTING = re.compile(r"(?:fit_)?pred(?:ict)?(?:_\w+)?|decision_function")


def predicts(method: str) -> bool:
    """`predict`, `predict_proba`, `pred_dist`, `fit_predict`; not `predicted`."""
    return _PREDICTING.fullmatch(method) is not None


def is_features(parameter: str) -> bool:
    """`X`, `x_train`, `features`; not `X_val`."""
    return words(parameter)[:1] in (("x",), ("features",)) and role_of(parameter) != "validation"


def is_labels(parameter: str) -> bool:
    """`y`, `y_train`, `target`; not `y_val` or `y_pred`."""
    first, *rest = words(parameter) or ("",)
    return first in ("y", "target", "targets", "labels") and rest in (
        [],
        ["train"],
        ["fit"],
        ["test"],
        ["true"],
    )
