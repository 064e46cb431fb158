"""What another program of the project does, by the look of its text."""

import re
from collections.abc import Iterable

_MEASURES = r"(?:_score|_error|_report|confusion_matrix|\.score|evaluate\w*|\.test|accuracy|\.eq)\("
_SCORES = rf"(?:{_MEASURES}|\.argmax\((?s:.*?)== *[^ '\"]|==.*\.argmax\()"
"""A prediction that is compared with nothing is only shown."""
_TRAINS = r"(?:\.fit|\.backward)\("
_LOADS_A_MODEL = r"(?:load_(?:model|weights|state_dict|from_checkpoint)|(?:joblib|pickle|dill|torch)\.load)\("
_LOADS_TEST_ROWS = r"(?:read_\w+|load\w*)\([^\n#]*(?i:test|holdout)"


def _somewhere(code: str) -> str:
    return rf"(?:.*+\n)*?[^#\n]*{code}"


def _does(first: str, second: str, *, never: str = "") -> re.Pattern[str]:
    unwanted = never and f"(?!{_somewhere(never)})"
    return re.compile(rf"\A{unwanted}(?={_somewhere(first)})(?={_somewhere(second)})")


JUDGES_A_MODEL = _does(_LOADS_A_MODEL, _SCORES, never=_TRAINS)
"""A program that trains a model as well most likely loads its own."""
JUDGES_TEST_ROWS = _does(_LOADS_TEST_ROWS, _SCORES)


GALLERIES = [
    spelled
    for name in "examples example tutorials tutorial demos demo gallery docs doc".split()
    for spelled in (name, name.title())
]
"""The folders in which a library shows how to use it."""


def is_a_showing(folders: Iterable[str]) -> bool:
    """Whether a file below these folders only shows or tries out the project's code."""
    return any(name in GALLERIES or name in ("test", "tests") for name in folders)


def imports_any(packages: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]*(?:from|import) (?:{'|'.join(map(re.escape, packages))})\b")


def defines_method(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]+def {name}\(\s*self\b")


def is_placeholder(path: str, line: str) -> bool:
    """Whether a line is yet to be filled in, as is its path: Cookiecutter and Copier make Python of it."""
    return all(re.search(r"\{\{.*\}\}|\{%.*%\}", text) for text in (path, line))
