"""The one schema in which the built-in files, settings and plug-ins describe a library."""

import importlib.util
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from mlmistakes_lint.project.errors import SettingsError, expect, unknown

RULES, LIBRARIES = "mlmistakes_lint.rules", "mlmistakes_lint.libraries"
"""The entry-point groups."""

Task = Literal["classifier", "regressor", "unsupervised"]
Family = Literal[
    "scaler",
    "imputer",
    "decomposition",
    "vectorizer",
    "selector",
    "target-encoder",
    "discretiser",
    "clusterer",
    "encoder",
    "declared",
    "stateless",
    "unknown",
]
Trait = Literal[
    "supervised",
    "keeps-columns",
    "tree",
    "linear",
    "network",
    "scale-sensitive",
    "baseline",
    "calibrates",
    "wraps",
    "keeps-best",
    "probabilities",
]
Interface = Literal["sklearn", "statsmodels", "formula", "series", "prophet", "sktime", "darts", "spark"]


class Argument(NamedTuple):
    """Where a call takes something: at a position, or under one of some keywords."""

    position: int | None
    keywords: tuple[str, ...] = ()


class Loader(NamedTuple):
    gives: Literal["frame", "array", "anything"] = "frame"
    reads: Literal["file", "query", "prices", "unknown"] = "unknown"
    """`unknown`: any second argument may choose other rows, so only a lone argument names a file."""


class Splitter(NamedTuple):
    shuffles: Literal["always", "by-default", "if-asked", "never"] = "never"
    respects: Literal["time", "groups", "nothing", "unknown"] = "unknown"
    stratified: bool = False
    holdout: bool = False
    """It draws a share of the rows, so with one split it is a plain train/test split."""
    folds: int = 0
    """The default of its `n_splits`; 0 if it has none."""


class Transformer(NamedTuple):
    family: Family = "declared"
    traits: frozenset[Trait] = frozenset()
    interface: Interface = "sklearn"


class Model(NamedTuple):
    task: Literal[Task, "unknown"] = "unknown"
    traits: frozenset[Trait] = frozenset()
    family: Family = "unknown"
    """What it does if it is used to transform."""
    interface: Interface = "sklearn"
    fit: str = "fit"
    predict: str = "predict"
    predict_scores: str = "predict_proba"


class Sampler(NamedTuple):
    oversamples: bool = False


class Metric(NamedTuple):
    truth: Argument = Argument(0, ("y_true",))
    prediction: Argument = Argument(1, ("y_pred", "y_score", "y_prob", "y_proba", "probas_pred"))
    symmetric: bool = False
    needs: Literal["scores", "labels", "anything"] = "anything"
    better: Literal["higher", "lower", "unknown"] = "unknown"
    scalar: bool = True


class PassThrough(NamedTuple):
    data: Argument = Argument(0, ("X", "data", "df"))
    keeps: Literal["values", "columns", "rows"] = "values"


class Saver(NamedTuple):
    value: Argument = Argument(0, ("obj", "value"))
    path: Argument = Argument(1, ("path", "file", "filename"))
    suffix: str = ""


Spec = Loader | Splitter | Transformer | Model | Sampler | Metric | PassThrough | Saver
Specs = Mapping[str, Spec]
"""By dotted name. A capitalised last name is a class; any other is a function."""

KINDS: dict[str, type[Spec]] = {
    "loader": Loader,
    "splitter": Splitter,
    "transformer": Transformer,
    "model": Model,
    "sampler": Sampler,
    "metric": Metric,
    "pass-through": PassThrough,
    "saver": Saver,
}


def is_class(dotted: str) -> bool:
    return dotted.rpartition(".")[2][:1].isupper()


def is_dotted(name: object) -> bool:
    return isinstance(name, str) and all(part.isidentifier() for part in name.split("."))


def read_specs(table: Mapping[str, Any], where: str = "") -> dict[str, Spec]:
    """The entries of one TOML table. A `ValueError` names what is wrong, with `where` before each key."""
    package = table.get("package")
    expect(package is None or is_dotted(package), f"{where}package", "a dotted name such as 'mylib'")
    specs: dict[str, Spec] = {}
    for kind, entries in table.items():
        if kind == "package":
            continue
        if kind not in KINDS:
            raise ValueError(unknown("kind of entry", kind, KINDS))
        listed = isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)
        expect(listed, where + kind, f"an array of tables, each under [[{where}{kind}]]")
        for number, entry in enumerate(entries, 1):
            try:
                _add(specs, KINDS[kind], dict(entry), f"{package}." if package else "")
            except ValueError as error:
                raise ValueError(f"{where}{kind}, entry {number}: {error}") from None
    return specs


def _add(specs: dict[str, Spec], kind: type[Spec], entry: dict[str, Any], prefix: str) -> None:
    names = entry.pop("names", None)
    named = isinstance(names, list) and names and all(map(is_dotted, names))
    expect(bool(named), "names", "a list of dotted names such as 'mylib.io.read_table'")
    fields = {name.replace("_", "-"): hint for name, hint in kind.__annotations__.items()}
    for key in entry.keys() - fields.keys():
        raise ValueError(f"{unknown('key', key, fields)} (keys: names, {', '.join(fields)})")
    spec = kind(**{key.replace("-", "_"): _value(key, fields[key], entry[key]) for key in entry})
    for name in names:
        if prefix + name in specs:
            raise ValueError(f"{prefix}{name} is described twice")
        specs[prefix + name] = spec


def _value(key: str, hint: Any, value: Any) -> Any:
    if hint is Argument:
        return _argument(key, value if isinstance(value, list) else [value])
    if get_origin(hint) is frozenset:
        expect(isinstance(value, list), key, "a list of strings")
        return frozenset(_value(f"each of {key}", get_args(hint)[0], item) for item in value)
    if choices := get_args(hint):
        expect(value in choices, key, f"one of {', '.join(choices)}, not {value!r}")
    else:
        what = {bool: "true or false", int: "a whole number from 0", str: "a string"}[hint]
        expect(type(value) is hint and not (hint is int and value < 0), key, what)
    return value


def _argument(key: str, parts: list[Any]) -> Argument:
    positions = [part for part in parts if type(part) is int and part >= 0]
    keywords = tuple(part for part in parts if isinstance(part, str) and part.isidentifier())
    usable = 0 < len(parts) == len(positions) + len(keywords) and len(positions) < 2
    expect(usable, key, "a position from 0, a keyword, or both, such as [1, 'y_pred']")
    return Argument(positions[0] if positions else None, keywords)


def read_folders(folders: Iterable[str | Path]) -> dict[str, Spec]:
    """The entries of all the TOML files in these folders."""
    specs: dict[str, Spec] = {}
    for file in sorted(file for folder in folders for file in Path(folder).glob("*.toml")):
        try:
            specs |= read_specs(tomllib.loads(file.read_text("utf-8-sig")))
        except (OSError, ValueError, RecursionError) as error:
            raise SettingsError(f"{file}: {error}") from None
    return specs


@cache
def plug_ins() -> list[EntryPoint]:
    """The entry points of rules and of entries, found in one pass over all that is installed."""
    points = entry_points()
    return [point for group in (RULES, LIBRARIES) for point in points.select(group=group)]


@cache
def plugged_in() -> Specs:
    """The entries in the packages that plug-ins name."""
    folders: list[str] = []
    for point in (point for point in plug_ins() if point.group == LIBRARIES):
        try:
            package = importlib.util.find_spec(point.module)
        except (Exception, SystemExit):  # Finding a subpackage imports its parents.
            package = None
        found = (package and package.submodule_search_locations) or ()
        if not any(any(Path(folder).glob("*.toml")) for folder in found):
            raise SettingsError(
                f"the plug-in {point.name} must name a package of TOML files, not {point.value}"
            )
        folders += found
    return read_folders(folders)


def spelled(specs: Specs) -> list[str]:
    """The entries as text that is the same in every process, for a cache key."""
    return sorted(
        f"{name} {type(spec).__name__} {[sorted(v) if isinstance(v, frozenset) else v for v in spec]}"
        for name, spec in specs.items()
    )
