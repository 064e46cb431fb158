"""Reads a bounded part of one file."""

import io
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]
from pandas.io.common import get_handle  # type: ignore[import-not-found,unused-ignore]

from mlmistakes_lint.datafiles.arguments import Unreadable

MOST_ROWS = 300_000
MOST_BYTES = 32 * 2**20
MOST_COLUMNS = 2_000
LONGEST_LINE = 100_000


class Sample(NamedTuple):
    frame: pd.DataFrame
    whole: bool
    """It holds every row that the user's call reads."""


def read(path: Path, arguments: dict[str, Any], *, parquet: bool) -> Sample:
    try:
        with warnings.catch_warnings(action="ignore"):
            frame, whole = (_parquet if parquet else _text)(path, dict(arguments))
    except Unreadable:
        raise
    except OSError as error:
        raise Unreadable(error.strerror or "it is damaged, or not in that format") from error
    except UnicodeError as error:
        raise Unreadable(f"it is not in the encoding {arguments.get('encoding') or 'utf-8'}") from error
    except Exception as error:  # The readers raise many kinds, and their messages quote cells.
        raise Unreadable(f"pandas cannot read it as the code does ({type(error).__name__})") from error
    if not frame.columns.is_unique or frame.columns.nlevels > 1:
        raise Unreadable("its columns do not have one name each")
    return Sample(frame.head(MOST_ROWS).reset_index(drop=True), whole and len(frame) <= MOST_ROWS)


def _text(path: Path, arguments: dict[str, Any]) -> tuple[pd.DataFrame, bool]:
    head, ended = _head(path, arguments)
    wanted = arguments.pop("nrows", None)
    if arguments.get("on_bad_lines") == "warn":
        arguments["on_bad_lines"] = "skip"
    if (footer := arguments.pop("skipfooter", 0)) and ended:
        head = b"".join(head.splitlines(keepends=True)[:-footer])
    _check_width(len(pd.read_csv(io.BytesIO(head), nrows=0, **arguments).columns))
    limit = MOST_ROWS + 1 if wanted is None else min(wanted, MOST_ROWS + 1)
    frame = pd.read_csv(io.BytesIO(head), nrows=limit, **arguments)
    return frame, ended or len(frame) == wanted


def _head(path: Path, arguments: dict[str, Any]) -> tuple[bytes, bool]:
    """The file's first records in UTF-8, and whether it ends with them. Takes the arguments that it uses."""
    with get_handle(
        path,
        "r",
        encoding=arguments.pop("encoding", None),
        errors=arguments.pop("encoding_errors", None),
        compression=arguments.pop("compression", "infer"),
    ) as opened:
        head = bytearray()
        while len(head) < MOST_BYTES and (line := opened.handle.readline(LONGEST_LINE)):
            if len(line) == LONGEST_LINE:
                raise Unreadable(f"it has a line of over {LONGEST_LINE:,} characters")
            head += line.encode()
        # A quoted cell may go on in the next line.
        quote = arguments.get("quotechar") or '"'
        quotes, spare = head.count(quote.encode()), LONGEST_LINE
        while quotes % 2 and spare > 0 and (line := opened.handle.readline(spare)):
            head += line.encode()
            quotes, spare = quotes + line.count(quote), spare - len(line)
        ended = not opened.handle.read(1)
    if head.startswith(b"version https://git-lfs"):
        raise Unreadable("it is a Git LFS pointer")
    return bytes(head), ended


def _parquet(path: Path, arguments: dict[str, Any]) -> tuple[pd.DataFrame, bool]:
    with pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        columns = arguments.get("usecols")
        _check_width(len(columns or file.schema_arrow))
        wanted = min(file.metadata.num_rows, arguments.get("nrows") or file.metadata.num_rows)
        batches, rows, size = [], 0, 0
        for batch in file.iter_batches(256, columns=columns, use_threads=False):
            batches.append(batch)
            rows, size = rows + len(batch), size + batch.nbytes
            if rows >= min(wanted, MOST_ROWS) or size >= 2 * MOST_BYTES:
                break
        table = pa.Table.from_batches(batches) if batches else file.schema_arrow.empty_table()
    frame: pd.DataFrame = table.slice(0, wanted).to_pandas(use_threads=False)
    for field in table.schema:
        if pa.types.is_nested(field.type) and field.name in frame:
            frame[field.name] = [repr(cell) for cell in table[field.name].slice(0, wanted).to_pylist()]
    return frame, rows >= wanted


def _check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise Unreadable(f"it has over {MOST_COLUMNS:,} columns")
