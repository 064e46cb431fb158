"""Pieces of text, for `Rule.triggers`, without which a program cannot do a thing."""

from collections.abc import Iterable

from mlmistakes_lint.libraries.tables import metrics, operations
from mlmistakes_lint.libraries.tables.files import WRITING_METHODS

MODELLING = (
    "sklearn",
    "keras",
    "tensorflow",
    "torch",
    "xgboost",
    "lightgbm",
    "catboost",
    "statsmodels",
    "transformers",
    "pyspark.ml",
    "sktime",
    "darts",
    "h2o",
    "pycaret",
    "train_test_split",
    ".fit(",
    ".fit_",
    ".learn(",
    ".learn_",
    ".predict(",
    ".predict_",
)
"""It splits data, or trains or applies a model."""

PICTURES = ("keras", "tensorflow", "torchvision", "albumentations")
"""It prepares pictures for a network."""
TABLES = ("pandas", "numpy", "polars", "pd.", "np.")
"""It handles frames or arrays."""

LIBRARIES = tuple(text for text in MODELLING + TABLES if not text.startswith("."))
"""It names a library of data or of models."""

FRAMES = (
    *("pd.read_", "pl.read_", "read_csv", "DataFrame(", ".dropna(", ".fillna(", ".drop_duplicates("),
    *(".sort_values(", ".set_index(", ".reset_index(", "(columns="),
)
"""It makes a frame, or calls a method that only frames have."""

STEPS = "|".join(
    (
        r"\.(?:partial_)?fit(?:_\w+)?\(|\.predict(?:_proba|_classes)?\(|\.backward\(|train_test_split\(",
        r"KFold\(|\bcross_val|SearchCV\(|load_state_dict\(|\bno_grad",
        rf"\b(?:{'|'.join(sorted(metrics.METRICS))})\(",
    )
)
"""A pattern for the dotted name, with its `(`, of a split, fit, prediction, metric or pass of a network."""

LIKELY_STEPS = "|".join(
    (
        r"\.(?:(?:inverse_)?transform|adapt|forecast|score|evaluate\w*|decision_function|train|eval|cv)\(",
        r"\.(?:predict_\w+|train_on_batch|minimize)\(|[tT]rainer\.(?:test|validate)\(|(?:^|\.)Trainer\(",
        r"(?:_split|Split|Fold|Out|_curve|Loss|_loss|CV|quantile_transform|power_transform)\(",
        r"\.learn(?:_one|_many)?\(|compare_models\(",
        r"inference_mode|GradientTape|(?:^|utils\.)resample\(",
        r"(?:^|preprocessing\.|stats\.)(?:\w+_)?(?:scale|zscore|boxcox|yeojohnson|whiten)\(",
    )
)
"""The same for names that mean other things too, in a file that names none of `LIBRARIES`."""

STATISTICS = rf"\.(?:{'|'.join(sorted(operations.STATISTICS - {'sum', 'prod', 'norm'}))})\("
"""The same for a statistic of rows."""

LOADS = r"(?:\.(?:read|scan)_(?!text|bytes)\w+|^read_csv|loadtxt|genfromtxt|(?:np|numpy)\.load)\("
"""The same for a read of a table or an array."""

SOURCES = (
    rf"(?:\.(?:{WRITING_METHODS.replace(' ', '|')}|save(?!fig)\w*|from_pretrained)|DataFrame|_dataset"
    r"|(?:joblib|pickle|torch|dill)\.(?:load|dump))\("
)
"""The same for another call that makes, loads or saves data or a model."""

MADE = (
    rf"(?:{'|'.join(name for name in MODELLING if name[0] != '.')}|imblearn|category_encoders|optuna)"
    r"[\w.]*\.(?:[A-Z]\w*|(?:load|make|fetch)\w*)\("
)
"""A pattern for the full name of a call that has a library of models make something."""

_KEEPS = r"""[\w.,*\[\]"' ]+(?::[^=\n]+)?[-+*/|]?=(?!=)|return\b"""
_USES = r"(?:assert|raise|yield|print)\b|.*:\s*$|[\w.]+\.(?:append|extend|add|info|debug|warning|write)\("


def thrown_away(names: Iterable[str]) -> str:
    """For `Rule.local`: a statement that may do nothing with the result of one of these calls."""
    return rf"^(?=.*\()(?!{_KEEPS}|{_USES}).*\b(?:{_any_of(names)})\("


def kept(ending: str) -> str:
    """For `Rule.local`: a statement that assigns or returns something that matches a pattern."""
    return rf"^(?:{_KEEPS}).*(?:{ending})"


def _any_of(names: Iterable[str]) -> str:
    return "|".join(sorted({name.rpartition(".")[2] for name in names}))
