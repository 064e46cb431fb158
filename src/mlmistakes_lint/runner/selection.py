"""Which rules run on a project, with which thresholds."""

import importlib.util
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlmistakes_lint.cache.store import digest
from mlmistakes_lint.findings import CONFIDENCES, Finding
from mlmistakes_lint.project.errors import SettingsError, unknown
from mlmistakes_lint.project.globs import Globs, covers
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.project.specs import Specs, spelled
from mlmistakes_lint.rule import Option, Rule, kind_of_option
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.registry import SYNTAX_ERROR, UNUSED_SUPPRESSION, installed

_EXACT = 100
"""How specific a rule's own name or code is; a prefix is as specific as it is long."""


def find_rule(word: str) -> type[Rule]:
    """The rule with this name or code."""
    registry = installed()
    if rule := registry.by_word.get(word.lower()):
        return rule
    raise SettingsError(unknown("rule", word, (w for rule in registry.rules for w in (rule.name, rule.code))))


def _expand(words: Iterable[str]) -> dict[type[Rule], int]:
    """The rules that names, codes, code prefixes or ALL stand for, with how specifically each is meant."""
    registry = installed()
    meant: dict[type[Rule], int] = {}
    for word in words:
        prefix = "" if word.upper() == "ALL" else word.upper()
        family = [rule for rule in registry.rules if rule.code.startswith(prefix)]
        exact = word.lower() in registry.by_word or not (word and family)
        for rule in [find_rule(word)] if exact else family:
            meant[rule] = max(meant.get(rule, 0), _EXACT if exact else len(prefix))
    return meant


def _choose(inherited: Mapping[type[Rule], int], layer: Settings | Options) -> dict[type[Rule], int]:
    """Apply one layer of choices. Where it both selects and ignores a rule, the more specific word wins."""
    if layer.select is not None:
        # A file that does not parse must not pass unseen because other rules were selected.
        inherited = {rule: -1 for rule in inherited if rule.name == SYNTAX_ERROR}
    selected = _expand((*(layer.select or ()), *layer.extend_select))
    ignored = _expand(layer.ignore)
    return {
        rule: specificity
        for rule, specificity in {**inherited, **selected}.items()
        if rule not in ignored or selected.get(rule, -1) > ignored[rule]
    }


class Selection:
    """The rules that one set of settings and the caller's options choose."""

    def __init__(self, settings: Settings, options: Options) -> None:
        defaults = {
            rule: -1 for rule in installed().rules if rule.level != "note" or rule.name == UNUSED_SUPPRESSION
        }
        try:
            chosen = _choose(defaults, settings)
            thresholds = _thresholds(settings)
            self._per_file = _per_file_ignores(settings)
        except SettingsError as error:
            raise SettingsError(f"{settings.file}: {error}") from None
        chosen = _choose(chosen, options)
        least = options.min_confidence or settings.min_confidence
        if least not in CONFIDENCES:
            raise SettingsError(f"min_confidence must be one of {', '.join(CONFIDENCES)}")
        self._shown = CONFIDENCES[CONFIDENCES.index(least) :]
        self.wants_fixes = options.fixes
        self.read_data = options.read_data or settings.read_data
        if self.read_data and not all(map(importlib.util.find_spec, ("pandas", "pyarrow"))):
            raise SettingsError(
                "--read-data needs pandas and pyarrow, the extra `data`: "
                "run `pip install '.[data]'` in a checkout of mlmistakes-lint"
            )
        ordered = sorted(chosen, key=lambda rule: rule.code)
        self.rules = [rule for rule in ordered if self.read_data or not rule.needs_data]
        self.names = frozenset(rule.name for rule in self.rules)
        self.wants_unused = chosen.get(find_rule(UNUSED_SUPPRESSION), -1) >= 0
        """Whether idle ignore comments were asked for. Those that cannot work are reported anyway."""
        self.lacking_data = [
            rule for rule in ordered if chosen[rule] == _EXACT and rule.name not in self.names
        ]
        """Rules that were asked for by name, and cannot run without `--read-data`."""
        self.judges = [
            (rule, thresholds.get(rule.name, {}))
            for rule in self.rules
            if rule.name not in (SYNTAX_ERROR, UNUSED_SUPPRESSION)
        ]
        """The rules that judge a flow, with the thresholds that were set for them."""
        self.triggers = self._triggers(settings.declared)
        """A file needs analysing if its text, or that of its imports, holds one of these."""
        data = self.read_data, settings.data_files
        self.key = digest((sorted(self.names), thresholds, spelled(settings.declared), data, options.fixes))
        """Changes with all that the settings and options contribute to one file's outcome."""

    def reports(self, finding: Finding, path: Path) -> bool:
        """Whether a finding that is located in this file is wanted."""
        ignored = any(finding.rule in names and covers([globs], path) for globs, names in self._per_file)
        return finding.rule in self.names and finding.confidence in self._shown and not ignored

    def _triggers(self, declared: Specs) -> tuple[str, ...]:
        triggers = {text for rule, _ in self.judges for text in rule.triggers or ("",)}
        if triggers:
            triggers.update(name.rpartition(".")[2] for name in declared)
        if UNUSED_SUPPRESSION in self.names:
            triggers.add("mlmistakes")
        return tuple(sorted(triggers)) or ("",)


def _thresholds(settings: Settings) -> dict[str, Mapping[str, Option]]:
    thresholds = {}
    for word, values in settings.thresholds.items():
        rule = find_rule(word)
        for name in values:
            if name not in rule.options:
                known = ", ".join(rule.options) or "none"
                raise SettingsError(
                    f"{rule.name} (thresholds: {known}): {unknown('threshold', name, rule.options)}"
                )
            wanted = kind_of_option(rule.options[name])
            if kind_of_option(values[name]) != wanted:
                raise SettingsError(f"thresholds.{word}.{name} must be {wanted}")
        thresholds[rule.name] = values
    return thresholds


def _per_file_ignores(settings: Settings) -> list[tuple[Globs, set[str]]]:
    if settings.file is None:
        return []
    return [
        (Globs(settings.file.parent, [glob]), {rule.name for rule in _expand(words)})
        for glob, words in settings.per_file_ignores.items()
    ]
