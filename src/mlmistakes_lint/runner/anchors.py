"""Which code can matter to the selected rules, judged by its text."""

import re
from collections.abc import Collection, Sequence
from functools import cache, partial

from mlmistakes_lint.cache.store import digest
from mlmistakes_lint.heuristics.naming import role_of
from mlmistakes_lint.libraries.tables import triggers
from mlmistakes_lint.libraries.tables.files import saving
from mlmistakes_lint.project.index.symbols import Binding, Symbol, symbols
from mlmistakes_lint.project.index.triage import at_word_start, held
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.project.specs import Loader, Model, PassThrough, Saver
from mlmistakes_lint.rule import Rule
from mlmistakes_lint.sources.source import Source

STEP, STATISTIC, SIDE, LOAD, SAVE, LOCAL, SOURCE, _LIKELY = (1 << place for place in range(8))
"""What code holds: a split, a fit or the like; a mean or the like; a sign of held-out rows; a read of a
file; a write that a rule asks for; a line that a local rule asks for; anything that makes, loads or saves
data or a model."""

_BUILT_IN = "mlmistakes_rules."
_STEP = re.compile(triggers.STEPS)
_LIKELY_STEP = re.compile(triggers.LIKELY_STEPS)
_LOAD = re.compile(triggers.LOADS)
_SOURCE = re.compile(triggers.SOURCES)
_MADE = re.compile(triggers.MADE)
_STATISTIC = re.compile(triggers.STATISTICS)


def matters(bits: int) -> bool:
    """Whether a function that reaches all this can give a finding."""
    return bool(bits & STEP or (bits & STATISTIC and bits & SIDE) or (bits & LOAD and bits & SAVE))


class Anchors:
    """The text that makes a function worth a walk.

    For a built-in rule that is a step of modelling, or a trigger more precise than a library's name. A
    plug-in may look at any call, so unless it is local it sees every function.
    """

    def __init__(self, rules: Sequence[type[Rule]], settings: Settings) -> None:
        following = [rule for rule in rules if not rule.local]
        self.everything = not all(rule.__module__.startswith(_BUILT_IN) for rule in following)
        texts = {text for rule in following for text in rule.triggers}
        texts -= {*triggers.MODELLING, *triggers.TABLES}
        for name, spec in settings.declared.items():
            if not isinstance(spec, Loader | PassThrough | Saver):
                texts.add(name.rpartition(".")[2])
            if isinstance(spec, Model):
                texts.update(f".{method}(" for method in (spec.fit, spec.predict, spec.predict_scores))
            if isinstance(spec, Saver):
                texts.add(f"{name.rpartition('.')[2]}(")
        self._saves = sorted(filter(saving(settings.declared).search, texts))
        self._texts = sorted(texts.difference(self._saves))
        self._wanted = SOURCE | (STEP | STATISTIC | SIDE | LOAD | SAVE if following else 0)
        patterns = sorted({pattern for rule in rules for pattern in rule.local})
        self._local = [re.compile(_with_a_literal_start(pattern), re.MULTILINE) for pattern in patterns]
        self.key = digest((self._texts, self._saves, self._wanted, patterns))

    def symbols(self, source: Source) -> tuple[list[Symbol], list[Binding]]:
        code = source.code
        texts = [at_word_start(text) for text in held(self._texts, code)]
        handles_data = any(name in code for name in triggers.LIBRARIES)
        return symbols(
            source, partial(self._rate, re.compile("|".join(texts)) if texts else None, handles_data)
        )

    def _rate(
        self,
        texts: re.Pattern[str] | None,
        handles_data: bool,
        code: str,
        words: Collection[str],
        imported: Collection[str],
    ) -> int:
        bits = 0
        for each in set(map(_rate_word, words)):
            bits |= each
        if (handles_data and bits & _LIKELY) or (texts and texts.search(" ".join([code, *words]))):
            bits |= STEP
        if not (handles_data or bits & STATISTIC or ".sample(" in code):
            bits &= ~SIDE
        if handles_data and any(text in code for text in self._saves):
            bits |= SAVE | SOURCE
        if any(map(_MADE.match, imported)):
            bits |= SOURCE
        lines = f"\n{code}"
        return bits & self._wanted | LOCAL * any(pattern.search(lines) for pattern in self._local)


def _with_a_literal_start(pattern: str) -> str:
    """For text after a line break. The engine skips ahead to a literal, but tries `^` at each character."""
    return re.sub(r"^\^", r"\\n", pattern)


@cache
def _rate_word(word: str) -> int:
    return (
        STEP * bool(_STEP.search(word))
        | _LIKELY * bool(_LIKELY_STEP.search(word))
        | STATISTIC * bool(_STATISTIC.search(word))
        | (LOAD | SOURCE) * bool(_LOAD.search(word))
        | SOURCE * bool(_SOURCE.search(word))
        | SIDE * bool(word.endswith(".sample(") or any(map(role_of, word.split("."))))
    )
