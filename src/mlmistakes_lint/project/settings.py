"""`[tool.mlmistakes-lint]` in `pyproject.toml`."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from mlmistakes_lint.findings import CONFIDENCES, LEVELS, Confidence
from mlmistakes_lint.project.errors import SettingsError, expect, unknown
from mlmistakes_lint.project.globs import Globs
from mlmistakes_lint.project.specs import (
    Loader,
    Spec,
    Specs,
    Splitter,
    Transformer,
    is_class,
    is_dotted,
    plugged_in,
    read_specs,
)

TABLE = "mlmistakes-lint"
FAIL_ON = (*reversed(LEVELS), "never")


@dataclass(frozen=True)
class Settings:
    file: Path | None = None
    """Where these were read. Globs and `baseline` are relative to its folder."""
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    thresholds: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    force_exclude: bool = False
    read_data: bool = False
    data_files: Mapping[str, str] = field(default_factory=dict)
    loaders: tuple[str, ...] = ()
    splitters: tuple[str, ...] = ()
    transformers: tuple[str, ...] = ()
    library: Specs = field(default_factory=dict)
    min_confidence: Confidence = "medium"
    fail_on: str = "warning"
    format: str | None = None
    baseline: str | None = None
    jobs: int | None = None
    no_cache: bool = False

    @cached_property
    def declared(self) -> Specs:
        """The entries of plug-ins, of the three short lists and of `library`; the later win."""
        listed: dict[str, Spec] = {
            **dict.fromkeys(self.transformers, Transformer()),
            **{name: Splitter("never" if is_class(name) else "by-default") for name in self.splitters},
            **dict.fromkeys(self.loaders, Loader()),
        }
        return {**plugged_in(), **listed, **self.library}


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


def _table(key: str, value: Any) -> dict[str, Any]:
    expect(isinstance(value, dict), key, "a table")
    return dict(value)


def _strings(key: str, value: Any) -> tuple[str, ...]:
    expect(isinstance(value, list) and all(isinstance(item, str) for item in value), key, "a list of strings")
    return tuple(value)


def _dotted_names(key: str, value: Any) -> tuple[str, ...]:
    for name in _strings(key, value):
        expect(is_dotted(name), key, f"a list of dotted names such as 'mylib.io.read_table', not {name!r}")
    return tuple(value)


def _globs(key: str, value: Any) -> tuple[str, ...]:
    Globs(Path(), _strings(key, value))
    return tuple(value)


def _flag(key: str, value: Any) -> bool:
    expect(isinstance(value, bool), key, "true or false")
    return bool(value)


def _string(key: str, value: Any) -> str:
    expect(isinstance(value, str), key, "a string")
    return str(value)


def _one_of(choices: Sequence[str], key: str, value: Any) -> str:
    expect(value in choices, key, f"one of {', '.join(choices)}")
    return str(value)


def _count(key: str, value: Any) -> int:
    expect(type(value) is int and value > 0, key, "a whole number from 1")
    return int(value)


def _per_file_ignores(key: str, value: Any) -> dict[str, tuple[str, ...]]:
    _globs(key, list(_table(key, value)))
    return {glob: _strings(f"{key}.{glob!r}", names) for glob, names in _table(key, value).items()}


def _thresholds(key: str, value: Any) -> dict[str, dict[str, Any]]:
    return {rule: _table(f"{key}.{rule}", options) for rule, options in _table(key, value).items()}


def _data_files(key: str, value: Any) -> dict[str, str]:
    paths = all(isinstance(path, str) and path and "\0" not in path for path in _table(key, value).values())
    expect(paths, key, 'a table of paths, with its keys in quotes: "args.data" = "data/train.csv"')
    return dict(value)


def _library(key: str, value: Any) -> Specs:
    return read_specs(_table(key, value), f"tool.{TABLE}.{key}.")


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "select": _strings,
    "extend-select": _strings,
    "ignore": _strings,
    "per-file-ignores": _per_file_ignores,
    "thresholds": _thresholds,
    "exclude": _globs,
    "force-exclude": _flag,
    "read-data": _flag,
    "data-files": _data_files,
    "loaders": _dotted_names,
    "splitters": _dotted_names,
    "transformers": _dotted_names,
    "library": _library,
    "min-confidence": partial(_one_of, CONFIDENCES),
    "fail-on": partial(_one_of, FAIL_ON),
    "format": _string,
    "baseline": _string,
    "jobs": _count,
    "no-cache": _flag,
}
