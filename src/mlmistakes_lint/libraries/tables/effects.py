"""Which calls change their object, and which give a changed copy of it."""

from mlmistakes_lint.libraries.tables.operations import COPYING

VALUE_BY_VALUE = frozenset("fillna ffill bfill interpolate replace astype clip round map".split())
"""Their result can be stored back into a column."""

WITH_INPLACE = frozenset(
    """drop dropna drop_duplicates fillna ffill bfill interpolate rename replace set_index reset_index
    sort_values sort_index clip""".split()
)
REBINDABLE = WITH_INPLACE | {
    "astype",
    "round",
    "assign",
    "with_columns",
    "drop_nulls",
    "fill_null",
    "withColumn",
}
"""Their result can take the place of the table."""

COPYING_ON_FRAMES = frozenset(
    "filter sort unique withColumn withColumnRenamed dropDuplicates orderBy".split()
)
"""Those of Polars and Spark. On a list or a series, methods of these names do something else."""
COPYING_METHODS = COPYING - {"drop"} | {"map", "apply", "append", "sample"} | COPYING_ON_FRAMES
COPYING_TEXT_METHODS = frozenset("lower upper strip replace".split())
COPYING_FUNCTIONS = frozenset(
    """pandas.get_dummies pandas.concat pandas.merge pandas.to_datetime pandas.to_numeric numpy.append
    numpy.delete numpy.reshape numpy.log1p numpy.log sklearn.shuffle sklearn.scale
    sklearn.normalize""".split()
)

CHANGING = (WITH_INPLACE | VALUE_BY_VALUE | {"apply"}) - {"sort_values", "sort_index", "round"}
"""The other copying methods are as often called to look at a table as to change it."""
PARSING = frozenset(["to_numeric", "to_datetime", "astype"])
"""They raise on a value that does not fit, and are called for that too."""
CLEANING = frozenset("dropna fillna ffill bfill interpolate replace clip drop_nulls fill_null".split())
"""They lose something of what was loaded, in whichever row it stands."""

OF_TABLES_ALONE = frozenset(
    "dropna fillna drop_duplicates sort_values astype ffill bfill with_columns".split()
)
"""Databases, paths, strings and widgets have methods with the names of the others."""
TABLE_KEYWORDS = frozenset("columns axis to_replace drop".split())
NOT_OF_ARRAYS = WITH_INPLACE - {"clip"} | {"assign", "merge"}

NONE_ON_REQUEST = WITH_INPLACE | {"query", "where", "mask", "rename_axis"}
"""They return None when told `inplace=True`."""
SELF_FROM_PANDAS_3 = frozenset("fillna replace ffill bfill interpolate clip where mask".split())
"""These return their object instead, in the newer versions."""
PANDAS_3_NEEDS = {
    "pandas": (3,),
    "python": (3, 11),
    "numpy": (1, 26),
    "tensorflow": (2, 12),
    "torch": (1, 13),
}
"""The oldest versions that can stand beside it. Older frameworks were not built for its Python."""
NONE_IN_ANY_LIBRARY = WITH_INPLACE - {"clip", "rename", "interpolate"}
NONE_ON_LISTS = frozenset("remove sort append extend reverse".split())
NONE_ON_FRAMES = frozenset(["insert", "update"])
SHUFFLES = frozenset(["numpy.shuffle", "random.shuffle"])

TABLE_READERS = ("pandas.", "polars.", "numpy.")
DOWNLOADS = frozenset("urlretrieve download download_file download_to_filename fget_object copyfile".split())
EXISTENCE_CHECKS = frozenset("os.exists os.isfile .exists .is_file".split())
ROW_LABELLING = {
    "pandas.DataFrame": (1, "index"),
    "matplotlib.ylabel": (0, "ylabel"),
    ".set_ylabel": (0, "ylabel"),
}
"""Where these calls are told what the rows of a matrix are."""
