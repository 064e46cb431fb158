"""Pieces of text, for `Rule.triggers`, without which a program cannot do a thing."""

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
