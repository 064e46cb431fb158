"""`[tool.mlmistakes-lint]` in `pyproject.toml`."""

import math
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from mlmistakes_lint.findings import CONFIDENCES, LEVELS, Confidence
from mlmistakes_lint.project.globs import Globs

TABLE = "mlmistakes-lint"
FAIL_ON = (*reversed(LEVELS), "never")


class SettingsError(Exception):
    """The run cannot start: a setting, an option or a plug-in is wrong. The message says which."""


@dataclass(frozen=True, slots=True)
class Settings:
    file: Path | None = None
    """Where these were read. Globs and `baseline` are relative to its folder."""
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    thresholds: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    force_exclude: bool = False
    read_data: bool = False
    loaders: tuple[str, ...] = ()
    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    min_confidence: Confidence = "medium"
    fail_on: str = "warning"
    format: str | None = None
    baseline: str | None = None
    jobs: int | None = None
    no_cache: bool = False


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` does not exist, and suggest the nearest name that does."""
    from difflib import get_close_matches

    spelling = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), spelling, n=1)
    return f"unknown {kind} {name!r}" + (f"; did you mean {spelling[nearest[0]]!r}?" if nearest else "")


def read_settings(file: Path) -> Settings | None:
    """The settings in one `pyproject.toml`, or None if it has no table for this linter."""
    try:
        data = file.read_bytes()
        # Other tools' files, such as templates, need not be valid for us to pass them by.
        if b"mlmistakes" not in data.replace(b"\0", b""):
            return None
        tools = tomllib.loads(data.decode("utf-8-sig")).get("tool")
        return _from_tools(tools, file) if isinstance(tools, dict) else None
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{file}: not UTF-8, which TOML requires") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: {error}") from None


def _from_tools(tools: dict[str, Any], file: Path) -> Settings | None:
    for name in tools:
        if name != TABLE and name.startswith("mlmistakes"):
            raise ValueError(f"the table is called [tool.{TABLE}], not [tool.{name}]")
    if TABLE not in tools:
        return None
    values = {}
    for key, value in _table(f"tool.{TABLE}", tools[TABLE]).items():
        if key not in _READERS:
            raise ValueError(unknown("setting", key, _READERS))
        values[key.replace("-", "_")] = _READERS[key](key, value)
    return Settings(file, **values)


def _expect(holds: bool, key: str, what: str) -> None:
    if not holds:
        raise ValueError(f"{key} must be {what}")


def _table(key: str, value: Any) -> dict[str, Any]:
    _expect(isinstance(value, dict), key, "a table")
    return dict(value)


def _strings(key: str, value: Any) -> tuple[str, ...]:
    _expect(
        isinstance(value, list) and all(isinstance(item, str) for item in value), key, "a list of strings"
    )
    return tuple(value)


def _dotted_names(key: str, value: Any) -> tuple[str, ...]:
    for name in _strings(key, value):
        dotted = all(part.isidentifier() for part in name.split("."))
        _expect(dotted, key, f"a list of dotted names such as 'mylib.io.read_table', not {name!r}")
    return tuple(value)


def _globs(key: str, value: Any) -> tuple[str, ...]:
    Globs(Path(), _strings(key, value))
    return tuple(value)


def _flag(key: str, value: Any) -> bool:
    _expect(isinstance(value, bool), key, "true or false")
    return bool(value)


def _string(key: str, value: Any) -> str:
    _expect(isinstance(value, str), key, "a string")
    return str(value)


def _one_of(choices: Sequence[str], key: str, value: Any) -> str:
    _expect(value in choices, key, f"one of {', '.join(choices)}")
    return str(value)


def _count(key: str, value: Any) -> int:
    _expect(type(value) is int and value > 0, key, "a whole number from 1")
    return int(value)


def _per_file_ignores(key: str, value: Any) -> dict[str, tuple[str, ...]]:
    _globs(key, list(_table(key, value)))
    return {glob: _strings(f"{key}.{glob!r}", names) for glob, names in _table(key, value).items()}


def _thresholds(key: str, value: Any) -> dict[str, dict[str, float]]:
    rules = {rule: _table(f"{key}.{rule}", options) for rule, options in _table(key, value).items()}
    for rule, options in rules.items():
        for name, number in options.items():
            _expect(
                type(number) in (int, float) and math.isfinite(number), f"{key}.{rule}.{name}", "a number"
            )
    return rules


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "select": _strings,
    "extend-select": _strings,
    "ignore": _strings,
    "per-file-ignores": _per_file_ignores,
    "thresholds": _thresholds,
    "exclude": _globs,
    "force-exclude": _flag,
    "read-data": _flag,
    "loaders": _dotted_names,
    "splitters": _dotted_names,
    "transformers": _dotted_names,
    "min-confidence": partial(_one_of, CONFIDENCES),
    "fail-on": partial(_one_of, FAIL_ON),
    "format": _string,
    "baseline": _string,
    "jobs": _count,
    "no-cache": _flag,
}
