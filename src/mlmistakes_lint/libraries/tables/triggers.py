"""Pieces of text, for `Rule.triggers`, without which a program cannot do a thing."""

from collections.abc import Iterable

from mlmistakes_lint.libraries.tables import operations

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
    "train_test_split",
    ".fit(",
    ".fit_",
    ".predict(",
    ".predict_",
)
"""It splits data, or trains or applies a model."""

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
        r"\.(?:partial_)?fit(?:_\w+)?\(|predict\w*\(|\.(?:inverse_)?transform\(|\.(?:adapt|forecast)\(",
        r"\.(?:score|evaluate\w*|decision_function|train|train_on_batch|eval|test|validate|cv)\(",
        r"(?:_split|Split\w*|Fold|Out)\(|\bcross_val|_curve\(|resample\(",
        r"backward\(|no_grad|inference_mode|GradientTape|load_state_dict|\.minimize\(|Trainer\(",
        r"_(?:score|error|loss|matrix|report)\($|Loss\(|CV\(",
        r"(?:^|preprocessing\.|stats\.)(?:\w+_)?(?:scale|zscore|boxcox|yeojohnson|whiten)\(",
        r"(?:quantile|power)_transform\(",
    )
)
"""A pattern for the dotted name, with its `(`, of a split, fit, prediction, metric or pass of a network."""

STATISTICS = rf"\.(?:{'|'.join(sorted(operations.STATISTICS - {'sum', 'prod', 'norm'}))})\("
"""The same for a statistic of rows."""

_KEEPS = r"""[\w.,*\[\]"' ]+(?::[^=\n]+)?[-+*/|]?=(?!=)|return\b"""
_USES = r"(?:assert|raise|yield|print)\b|.*:\s*$|[\w.]+\.(?:append|extend|add|info|debug|warning|write)\("


def thrown_away(names: Iterable[str]) -> str:
    """For `Rule.local`: a statement that may do nothing with the result of one of these calls."""
    return rf"^(?!{_KEEPS}|{_USES}).*\b(?:{_any_of(names)})\("


def kept(ending: str) -> str:
    """For `Rule.local`: a statement that assigns or returns something that matches a pattern."""
    return rf"^(?:{_KEEPS}).*(?:{ending})"


def _any_of(names: Iterable[str]) -> str:
    return "|".join(sorted({name.rpartition(".")[2] for name in names}))
