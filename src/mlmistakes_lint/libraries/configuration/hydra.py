"""Hydra: a configuration that is composed from groups of files, and the objects that it names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import call_value, new_call
from mlmistakes_lint.interpreter.objects import Bound, Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.configuration.documents import Reading, merged
from mlmistakes_lint.libraries.handlers import function, things
from mlmistakes_lint.libraries.hosting import decorator
from mlmistakes_lint.libraries.importing import located
from mlmistakes_lint.project.configuration import read_document
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Map, Seq, key_of

_PACKAGE = re.compile(r"^#\s*@package\s+(\S+)", re.MULTILINE)
_MOST_FILES = 64
_DEEPEST = 8
_SPECIAL = ("_target_", "_args_", "_partial_", "_recursive_", "_convert_")

things("hydra.main")


class _Composer:
    """Follows the lists of defaults from one file."""

    def __init__(self, walk: Walker, folder: Path) -> None:
        self._walk = walk
        self._folder = folder
        self._files = 0
        self._overrides: dict[str, object] = {}

    def compose(self, name: str) -> dict[Any, Any]:
        """The first pass finds the overrides, which may stand after the choice that they change."""
        list(self._layers("", name, ()))
        self._files = 0
        return merged(list(self._layers("", name, ())))

    def _layers(self, group: str, name: str, package: tuple[str, ...]) -> Iterator[dict[Any, Any]]:
        self._files += 1
        file = name if name.endswith((".yaml", ".yml")) else f"{name}.yaml"
        document = read_document(self._walk.project, self._folder / group / file)
        if document is None or self._files > _MOST_FILES:
            return
        if (header := _PACKAGE.search(document.text)) and header[1] != "_group_":
            package = _package((), header[1])
        own = {key: value for key, value in document.entries.items() if key != "defaults"}
        for key in reversed(package):
            own = {key: own}
        listed = document.entries.get("defaults")
        defaults = listed if isinstance(listed, list) else []
        for entry in defaults if "_self_" in defaults else [*defaults, "_self_"]:
            yield from [own] if entry == "_self_" else self._chosen(entry, group, package)

    def _chosen(self, entry: object, group: str, package: tuple[str, ...]) -> Iterator[dict[Any, Any]]:
        """`base`, `model: forest`, `/data@source: small`, `override /model: linear`..."""
        if isinstance(entry, str):
            path, at, place = entry.partition("@")
            inner, _, name = path.rpartition("/")
            entry = {f"{'/' if path.startswith('/') and not inner else inner}{at}{place}": name}
        for written, choice in entry.items() if isinstance(entry, dict) else ():
            *keywords, key = str(written).split(" ")
            path, _, place = key.partition("@")
            inner = (path if path.startswith("/") else f"{group}/{path}").strip("/")
            if "override" in keywords:
                self._overrides[inner] = choice
                continue
            choice = self._overrides.get(inner, choice) if path else choice
            within = _package(package, place or path.strip("/").replace("/", "."))
            for file in choice if isinstance(choice, list) else [choice]:
                yield from self._layers(inner, file, within) if isinstance(file, str) else ()


def _package(outer: tuple[str, ...], written: str) -> tuple[str, ...]:
    parts = [part for part in written.split(".") if part not in ("", "_here_")]
    return tuple(parts[1:]) if parts[:1] == ["_global_"] else (*outer, *parts)


@decorator("hydra.main")
def _main(walk: Walker, call: Call, task: Function, made: Thing) -> None:
    if call.arguments or made.made is None:
        return
    folder, name = made.made.constant(0, "config_path") or ".", made.made.constant(1, "config_name")
    site = Site(task.block, next(iter(task.node.params.params), task.node))
    call.args = [_composed(walk, folder, name, site)]


def _composed(walk: Walker, folder: object, name: object, site: Site, beside: Site | None = None) -> Value:
    """The folder is given from the file in which `beside`, or else the site, stands."""
    path = (beside or site).path.parent / str(folder)
    entries = _Composer(walk, path).compose(name) if folder is not ... and isinstance(name, str) else {}
    settings = Reading(walk, site, "hydra", entries, interpolates=True).whole()
    return settings if entries else walk.setting("hydra", None, site)


class _Initialised(list[Call]):
    """The calls that have said where the configuration lies."""


@function("hydra.initialize")
def _initialize(walk: Walker, call: Call) -> None:
    walk.state(_Initialised).append(call)


@function("hydra.compose")
def _compose(walk: Walker, call: Call) -> Value | None:
    """Overrides may choose other files, so with them nothing is known."""
    start, overrides = next(reversed(walk.state(_Initialised)), None), call.arg(1, "overrides") or Seq.of(())
    if start is None or not isinstance(overrides, Seq) or overrides.constants() != []:
        return None
    folder, name = start.constant(0, "config_path") or ".", call.constant(0, "config_name")
    return _composed(walk, folder, name, call.site, start.site)


@function("hydra.instantiate hydra.call")
def _instantiate(walk: Walker, call: Call) -> Value | None:
    recipe = call.arg(0, "config")
    if not isinstance(recipe, Map):
        return None
    entries = dict(recipe.entries)
    entries.update((name, value) for name, value in call.kwargs.items() if name != "config")
    if call.args[1:]:
        entries["_args_"] = Seq.of(call.args[1:])
    return _built(walk, Map(entries, recipe.sites, name=recipe.name), call, 0)


def _built(walk: Walker, recipe: Value, call: Call, depth: int) -> Value:
    """What a part of the configuration stands for, with the objects in it made."""
    if depth > _DEEPEST or not isinstance(recipe, Map | Seq):
        return recipe
    if isinstance(recipe, Seq):
        items = tuple(_built(walk, item, call, depth + 1) for item in recipe.parts())
        return Seq(recipe.items._replace(values=items), recipe.kind, recipe.site)
    entries = dict(recipe.entries)
    if key_of(entries.get("_recursive_", NONE)) is not False:
        entries = {key: _built(walk, value, call, depth + 1) for key, value in entries.items()}
    target = entries.get("_target_")
    if target is None:
        return Map(entries, dict(recipe.sites), name=recipe.name)
    callee = located(walk, str(target.value), call.site) if isinstance(target, Const) else target
    args = tuple(entries.get("_args_", NONE).parts())
    kwargs = {key: value for key, value in entries.items() if isinstance(key, str) and key not in _SPECIAL}
    if key_of(entries.get("_partial_", NONE)) is True:
        return Bound(callee, args, kwargs)
    made = new_call(walk, call.site, args, kwargs)
    made.complete = call.complete and recipe.exact
    return call_value(walk, callee, made)


@function("hydra.get_class hydra.get_method hydra.get_object")
def _get(walk: Walker, call: Call) -> Value | None:
    dotted = call.constant(0, "path")
    return located(walk, dotted, call.site) if isinstance(dotted, str) else None


@function("hydra.to_absolute_path")
def _absolute(walk: Walker, call: Call) -> Value | None:
    return call.arg(0, "path")


@function("hydra.get_original_cwd")
def _original_folder(walk: Walker, call: Call) -> Value:
    return Const(".")
