"""The metrics of scikit-learn and imbalanced-learn, by last name. `Score.spec` covers others too."""

from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.project.specs import Metric

_SPECS = {
    name.partition(".")[2]: spec
    for name, spec in built_in(Metric).items()
    if name.startswith(("sklearn.", "imblearn."))
}

METRICS = frozenset(_SPECS)

SYMMETRIC = frozenset(name for name, spec in _SPECS.items() if spec.symmetric)
"""Swapping the arguments changes nothing (for `f1_score` and `jaccard_score`, unless weighted)."""

RANKING = frozenset(name for name, spec in _SPECS.items() if spec.needs == "scores")
"""They need scores or probabilities."""

OF_LABELS = frozenset(name for name, spec in _SPECS.items() if spec.needs == "labels")
"""They refuse anything but hard labels."""

TABLES = frozenset(name for name, spec in _SPECS.items() if not spec.scalar)
"""They give more than one number."""

TRIGGERS = tuple(sorted({name.partition(".")[0] for name in built_in(Metric)}))
"""For `Rule.triggers`: the packages that have metrics."""

RANKING_TRIGGERS = (
    *(name.partition(".")[2] for name, spec in built_in(Metric).items() if spec.needs == "scores"),
    "BinaryClassificationEvaluator",
)
"""The same for those that need scores."""

PREDICTION_KEYWORDS = Metric().prediction.keywords


OWN: dict[str | None, str] = {"classifier": "accuracy_score", "regressor": "r2_score"}
"""What a model's `score` method gives, by its task."""


ALIKE = {
    **dict.fromkeys(
        """r2 explained_variance mean_squared_error root_mean_squared_error mean_squared_log_error
        root_mean_squared_log_error""".split(),
        "squared error",
    ),
    **dict.fromkeys(("accuracy", "zero_one_loss", "hamming_loss", "f1_micro"), "accuracy"),
    **dict.fromkeys(("roc_auc", "roc_curve"), "roc_auc"),
    **dict.fromkeys(("average_precision", "precision_recall_curve"), "average_precision"),
    "fbeta": "f1",
}
"""Metrics that rank models alike, by their names as scorers."""

COUNTED_AS = {
    **dict.fromkeys(("precision_score", "recall_score", "f1_score", "fbeta_score"), "accuracy_score"),
    "root_mean_squared_error": "mean_squared_error",
    "root_mean_squared_log_error": "mean_squared_log_error",
    "explained_variance_score": "r2_score",
}
"""Metrics that are read as one figure, or as one customary report."""
