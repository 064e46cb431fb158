"""Loads every rule, built-in or not, from the entry-point group."""

import importlib
import importlib.util
import os
import pkgutil
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint
from types import ModuleType

import mlmistakes_lint
from mlmistakes_lint.cache.store import digest, stamp
from mlmistakes_lint.findings import LEVELS
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.project.specs import RULES, plug_ins
from mlmistakes_lint.rule import Rule, kind_of_option

SYNTAX_ERROR = "syntax-error"
UNUSED_SUPPRESSION = "unused-suppression"
UNTRACED_MODEL = "untraced-model"
_PROSE = ("summary", "why", "repair", "ignore_when", "wrong", "right")


@dataclass(frozen=True, slots=True)
class Registry:
    rules: tuple[type[Rule], ...]
    """In the order of their codes."""
    by_word: Mapping[str, type[Rule]]
    """By name and by code, in lower case."""
    version: str
    """Changes with the code of the linter, of its parser and of any plug-in."""


@cache
def installed() -> Registry:
    points = sorted(
        (point for point in plug_ins() if point.group == RULES), key=lambda point: (point.name, point.value)
    )
    before = set(sys.modules)
    found = {rule: None for point in points for rule in _load(point)}
    by_word: dict[str, type[Rule]] = {}
    for rule in found:
        if fault := _fault(rule):
            raise SettingsError(f"the rule {_title(rule)} {fault}")
        for word in (rule.name, rule.code):
            if (other := by_word.setdefault(word.lower(), rule)) is not rule:
                raise SettingsError(f"the rules {_title(other)} and {_title(rule)} are both called {word}")
    if SYNTAX_ERROR not in by_word:
        raise SettingsError("the built-in rules are missing; install mlmistakes-lint again")
    packages = {mlmistakes_lint.__name__, *(point.module.partition(".")[0] for point in points)}
    rules = tuple(sorted(found, key=lambda rule: rule.code))
    return Registry(rules, by_word, _version(packages, set(sys.modules) - before))


def _load(point: EntryPoint) -> list[type[Rule]]:
    try:
        loaded = point.load()
        modules = list(_with_submodules(loaded)) if isinstance(loaded, ModuleType) else []
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise SettingsError(f"the plug-in {point.name} ({point.value}) failed to import: {cause}") from error
    if not modules:
        raise SettingsError(f"the plug-in {point.name} must name a module or a package, not {point.value}")
    return [rule for module in modules for rule in _defined_in(module)]


def _with_submodules(module: ModuleType) -> Iterator[ModuleType]:
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if found.name != "__main__":
            yield from _with_submodules(importlib.import_module(f"{module.__name__}.{found.name}"))


def _defined_in(module: ModuleType) -> Iterator[type[Rule]]:
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, Rule) and value.__module__ == module.__name__:
            is_base = value.__subclasses__() and not hasattr(value, "name") and not hasattr(value, "code")
            if not is_base:
                yield value


def _title(rule: type[Rule]) -> str:
    return f"{rule.__module__}.{rule.__qualname__}"


def _fault(rule: type[Rule]) -> str | None:
    for attribute in ("name", "code", "level", *_PROSE):
        text = getattr(rule, attribute, None)
        if not (isinstance(text, str) and text.strip()):
            return f"needs a string `{attribute}`"
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", rule.name) or rule.name == "all":
        return f"needs a name like fit-on-test, not {rule.name!r}"
    if not re.fullmatch(r"[A-Z]+[0-9]+", rule.code):
        return f"needs a code like ABC101, not {rule.code!r}"
    if rule.level not in LEVELS:
        return f"needs one of the levels {', '.join(LEVELS)}, not {rule.level!r}"
    if not (isinstance(rule.triggers, tuple) and all(isinstance(text, str) for text in rule.triggers)):
        return "needs a tuple of strings as `triggers`"
    if not (isinstance(rule.local, tuple) and all(map(_is_pattern, rule.local))):
        return "needs a tuple of regular expressions as `local`"
    if not (isinstance(rule.options, Mapping) and all(map(kind_of_option, rule.options.values()))):
        return "needs a mapping from names to numbers, strings or lists as `options`"
    return None


def _is_pattern(text: object) -> bool:
    try:
        return isinstance(text, str) and bool(re.compile(text))
    except re.error:
        return False


def _version(packages: set[str], imported: set[str]) -> str:
    """From the files of `packages`, and of the other modules that the plug-ins `imported`."""
    files: set[str | None] = set()
    for package in packages:
        module = sys.modules[package]
        files.add(module.__file__)
        for top in getattr(module, "__path__", ()):
            for folder, subfolders, names in os.walk(top):
                subfolders[:] = [name for name in subfolders if name != "__pycache__"]
                files.update(os.path.join(folder, name) for name in names)
    for name in imported:
        if name.partition(".")[0] not in sys.stdlib_module_names:
            files.add(getattr(sys.modules.get(name), "__file__", None))
    files.update(spec.origin for name in ("libcst", "pandas") if (spec := importlib.util.find_spec(name)))
    stamps = sorted((file, stamp(file)) for file in files if file)
    return digest((mlmistakes_lint.__version__, sys.version, stamps))
