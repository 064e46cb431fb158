"""Turns the user's own call of a reader into arguments that are safe to hand to pandas."""

import re
from collections.abc import Iterator
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.libraries.tables.files import PATH_KEYWORDS, REPEATED_KEYWORDS, SPEED_KEYWORDS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Map, Ref, Seq

TEXT_READERS = ("pandas.read_csv", "pandas.read_table", "polars.read_csv", "polars.scan_csv")
PARQUET_READERS = ("pandas.read_parquet", "polars.read_parquet", "polars.scan_parquet")

_OTHER_NAMES = {
    "delimiter": "sep",
    "separator": "sep",
    "columns": "usecols",
    "n_rows": "nrows",
    "skip_rows": "skiprows",
    "null_values": "na_values",
}
_SEPARATOR = re.compile(r"(?s).|(?:\\s[*+]|\\[st|]|[,;:\t ]){1,4}")
"""A longer separator is a regular expression, and only these are sure to be quick."""
_TYPE = re.compile(r"str|string|object|O|category|bool|boolean|(?i:u?int|float)(?:8|16|32|64)?")
_MOST_SKIPPED = 100_000


class Unreadable(Exception):
    """Why a file gives no evidence, for the user."""


def reading_arguments(call: Call) -> dict[str, Any]:
    """The keywords of `pandas.read_csv` that give the table that the call gives."""
    if not call.complete or len(call.args) > 2:
        raise Unreadable("not all arguments of the call are known")
    arguments: dict[str, Any] = {"sep": "\t"} if call.name == "pandas.read_table" else {}
    for name, value in _given(call):
        if name == "delim_whitespace":
            arguments.update({"sep": r"\s+"} if _literal(name, value) else {})
        elif name == "has_header":
            arguments["header"] = 0 if _literal(name, value) else None
        elif (key := _OTHER_NAMES.get(name, name)) in REPEATED_KEYWORDS:
            arguments[key] = _literal(key, value)
            if not _is_safe(key, arguments[key]):
                raise Unreadable(f"this value of `{name}` is not supported")
        else:
            raise Unreadable(f"the argument `{name}` is not supported")
    return arguments


def _given(call: Call) -> Iterator[tuple[str, Value]]:
    if len(call.args) == 2 and call.name in TEXT_READERS:
        yield "sep", call.args[1]
    for name, value in call.kwargs.items():
        if name not in PATH_KEYWORDS and name not in SPEED_KEYWORDS:
            yield name, value


def _literal(name: str, value: Value) -> Any:
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Seq) and value.items.exact:
        return [_literal(name, item) for item in value.items.values]
    if isinstance(value, Map) and value.exact:
        return {key: _literal(name, item) for key, item in value.entries.items()}
    if isinstance(value, Ref) and name == "dtype":
        return value.name.rpartition(".")[2]
    raise Unreadable(f"the value of `{name}` is not a literal")


def _is_safe(name: str, value: Any) -> bool:
    if value is None:
        return True
    if name == "sep":
        return bool(_SEPARATOR.fullmatch(str(value)))
    if name == "dtype":
        return all(
            _TYPE.fullmatch(str(each)) for each in (value.values() if isinstance(value, dict) else [value])
        )
    if name in ("skiprows", "skipfooter", "header"):
        return not isinstance(value, int) or value <= _MOST_SKIPPED
    return name != "compression" or isinstance(value, str)
