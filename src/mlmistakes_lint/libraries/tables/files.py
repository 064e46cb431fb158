"""Functions that read and write data."""

import re

from mlmistakes_lint.project.specs import Saver, Specs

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
PARTIAL_READ_KEYWORDS = """nrows skiprows skipfooter sheet_name key filters max_rows skip_header skip_footer
where start stop n_rows skip_rows skip_lines
skip_rows_after_header sheet_id table_name read_options xpath""".split()
"""With different values of these, one file gives different rows."""

WRITING_METHODS = "to_csv to_parquet to_pickle to_feather to_excel to_json to_hdf write_csv write_parquet"

SAVING = re.compile(
    rf"\.(?:{WRITING_METHODS.replace(' ', '|')}|savez(?:_compressed)?|savetxt|writerows|save_npz|save)\("
    r"|save_\w+\(|write_\w+\(|export_\w+\(|store_\w+\(|log_model\(|register_model\(|dump\(|\.write\."
    r"|\"wb\"|'wb'"
)
"""Finds, by text alone, the statements that may save data. Each alternative starts with a literal, which
makes the search three times as quick."""

LOADING = re.compile(r"load\w*\(|[\"']rb[\"']")
"""The same for those that may load a model."""

CODE_FOLDERS = frozenset(
    "src scripts notebooks notebook nbs code bin pipeline pipelines steps stages app api serving".split()
)
"""Code in these is as often run from the folder above."""


def saving(declared: Specs) -> re.Pattern[str]:
    """`SAVING`, and the calls of the savers that a project declares."""
    names = sorted(name.rpartition(".")[2] for name, spec in declared.items() if isinstance(spec, Saver))
    return re.compile("|".join([SAVING.pattern, *(rf"\b{name}\(" for name in names)]))


REPEATED_KEYWORDS = frozenset(
    """sep header names index_col usecols dtype skiprows skipfooter nrows na_values keep_default_na na_filter
    true_values false_values skipinitialspace skip_blank_lines thousands decimal quotechar quoting doublequote
    escapechar comment lineterminator encoding encoding_errors compression on_bad_lines parse_dates dayfirst
    date_format""".split()
)
"""The arguments of `read_csv` that are harmless to pass on to pandas, when the linter reads a file."""
SPEED_KEYWORDS = frozenset(
    "engine low_memory memory_map cache_dates infer_datetime_format infer_schema_length dtype_backend".split()
)
"""These leave the table as it is."""
