"""Which code can matter to the selected rules, judged by its text."""

import re
from collections.abc import Collection, Sequence
from functools import cache, partial

from mlmistakes_lint.cache.store import digest
from mlmistakes_lint.heuristics.naming import role_of
from mlmistakes_lint.libraries.tables import triggers
from mlmistakes_lint.project.index.symbols import Binding, Symbol, symbols
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.project.specs import Loader, Model, PassThrough, Saver
from mlmistakes_lint.rule import Rule
from mlmistakes_lint.sources.source import Source

STEP, STATISTIC, SIDE, LOCAL = 1, 2, 4, 8
"""What code holds: a split, a fit or the like; a mean or the like; a sign of held-out rows; a line that
a local rule asks for."""

_BUILT_IN = "mlmistakes_rules."
_STEP = re.compile(triggers.STEPS)
_STATISTIC = re.compile(triggers.STATISTICS)


def matters(bits: int) -> bool:
    """Whether a function that reaches all this can give a finding."""
    return bool(bits & STEP or (bits & STATISTIC and bits & SIDE))


class Anchors:
    """The text that makes a function worth a walk.

    For a built-in rule that is a step of modelling, or a trigger more precise than a library's name. A
    plug-in may look at any call, so unless it is local it sees every function.
    """

    def __init__(self, rules: Sequence[type[Rule]], settings: Settings) -> None:
        following = [rule for rule in rules if not rule.local]
        self.everything = not all(rule.__module__.startswith(_BUILT_IN) for rule in following)
        texts = {text for rule in following for text in rule.triggers} - set(triggers.LIBRARIES)
        for name, spec in settings.declared.items():
            if not isinstance(spec, Loader | PassThrough | Saver):
                texts.add(name.rpartition(".")[2])
            if isinstance(spec, Model):
                texts.update(f".{method}(" for method in (spec.fit, spec.predict, spec.predict_scores))
        self._texts = sorted(texts)
        self._wanted = STEP | STATISTIC | SIDE if following else 0
        patterns = sorted({pattern for rule in rules for pattern in rule.local})
        self._local = [re.compile(pattern, re.MULTILINE) for pattern in patterns]
        self.key = digest((self._texts, self._wanted, patterns))

    def symbols(self, source: Source) -> tuple[list[Symbol], list[Binding]]:
        return symbols(source, partial(self._rate, [text for text in self._texts if text in source.code]))

    def _rate(self, texts: Sequence[str], code: str, words: Collection[str]) -> int:
        bits = 0
        for each in set(map(_rate_word, words)):
            bits |= each
        if texts:
            spelled = " ".join([code, *words])
            bits |= STEP * any(text in spelled for text in texts)
        return bits & self._wanted | LOCAL * any(pattern.search(code) for pattern in self._local)


@cache
def _rate_word(word: str) -> int:
    return (
        STEP * bool(_STEP.search(word))
        | STATISTIC * bool(_STATISTIC.search(word))
        | SIDE * bool(word.endswith(".sample(") or any(map(role_of, word.split("."))))
    )
