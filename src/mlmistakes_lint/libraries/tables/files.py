"""Functions that read and write data."""

import re

FRAME_READERS = {
    *[
        f"pandas.read_{kind}"
        for kind in "csv table excel parquet feather json pickle hdf fwf stata sas spss orc xml".split()
    ],
    *[f"polars.{verb}_{kind}" for verb in ("read", "scan") for kind in ("csv", "parquet", "ipc", "ndjson")],
    "polars.read_excel",
    "polars.read_json",
}
ARRAY_READERS = {"numpy.loadtxt", "numpy.genfromtxt", "numpy.fromfile"}
OBJECT_READERS = {
    "numpy.load",
    "pickle.load",
    "joblib.load",
    "torch.load",
    "json.load",
    "scipy.loadmat",
    "scipy.load_npz",
    "keras.load_model",
    "mlflow.load_model",
}
"""The file may hold anything: an array, a dict of them, a model."""

QUERIES = {
    "pandas.read_sql",
    "pandas.read_sql_query",
    "pandas.read_sql_table",
    "pandas.read_gbq",
    "seaborn.load_dataset",
}
MARKET_DATA = {
    "yfinance.download",
    "pandas_datareader.DataReader",
    "pandas_datareader.get_data_yahoo",
    "quandl.get",
}
PRICE_COLUMNS = frozenset({"close", "adj close", "adj. close", "adj_close"})

PATH_KEYWORDS = (
    "filepath_or_buffer",
    "path_or_buf",
    "path",
    "io",
    "fname",
    "file",
    "filename",
    "source",
    "f",
    "filepath",
)
PARTIAL_READ_KEYWORDS = (
    "nrows",
    "skiprows",
    "skipfooter",
    "sheet_name",
    "key",
    "filters",
    "max_rows",
    "n_rows",
)
"""With different values of these, one file gives different rows."""

WRITING_METHODS = "to_csv to_parquet to_pickle to_feather to_excel to_json to_hdf write_csv write_parquet"
WRITING_FUNCTIONS = {
    "numpy.save": (1, 0),
    "numpy.savetxt": (1, 0),
    "scipy.save_npz": (1, 0),
    "pickle.dump": (0, 1),
    "joblib.dump": (0, 1),
    "torch.save": (0, 1),
}
"""The positions of the value and of the file."""

SAVING = re.compile(
    rf"\.(?:{WRITING_METHODS.replace(' ', '|')}|savez(?:_compressed)?|savetxt|save_npz|save)\("
    r"|(?:save|write|export|store)_\w+\(|dump\(|[\"']wb[\"']"
)
"""Finds, by text alone, the statements that may save data."""

CODE_FOLDERS = frozenset(
    "src scripts notebooks notebook nbs code bin pipeline pipelines steps stages".split()
)
"""Code in these is as often run from the folder above."""
