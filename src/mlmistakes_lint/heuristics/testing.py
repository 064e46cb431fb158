"""Which code is a test or a benchmark. It misuses models on purpose, and its scores are nobody's results."""

import re
from functools import lru_cache

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.source import Cell, Source

_TEST_IMPORT = re.compile(r"^(?:import|from) (?:pytest|unittest)\b(?!\.mock| import mock)", re.MULTILINE)
_TEST_FUNCTION = re.compile(r"^\s*def test\w*\(", re.MULTILINE)
_ASSERTION = re.compile(r"^\s*(?:[\w.]+\.)?assert", re.MULTILINE)
_EXPECTED_FAILURE = re.compile(r"with [\w.]*(?:raises|warns|assertRaises|assertWarns)\w*\(")
_TEST_FOLDERS = ("tests", "test", "testing")


@lru_cache(maxsize=64)
def is_test_file(source: Source) -> bool:
    """Whether a file holds unit tests or their fixtures, unlike a `test_model.py` that scores a model."""
    path, code = source.path, source.code
    if path.stem == "conftest":
        return True
    if "test" not in code and path.parent.name != "tests":
        return False
    named = path.stem.startswith("test_") or path.stem.endswith("_test") or path.parent.name in _TEST_FOLDERS
    if _TEST_IMPORT.search(code):
        return named or bool(_TEST_FUNCTION.search(code) or _EXPECTED_FAILURE.search(code))
    return (
        named and bool(_TEST_FUNCTION.search(code) and _ASSERTION.search(code))
    ) or path.parent.name == "tests"


@lru_cache(maxsize=64)
def _may_hold_a_test(cell: Cell) -> bool:
    return any(word in cell.text for word in ("def test", "aises", "arns"))


def is_test_code(site: Site) -> bool:
    """Whether a place is in a file of tests, or in a test among other code."""
    if is_test_file(site.block.source):
        return True
    if not _may_hold_a_test(site.block.cell):
        return False
    outer: Site | None = site
    while outer:
        kind = type(outer.node).__name__
        if kind == "With" and _EXPECTED_FAILURE.search(outer.statement.text):
            return True
        if kind == "FunctionDef" and _TEST_FUNCTION.match(outer.statement.text):
            return bool(_ASSERTION.search(outer.text))
        outer = outer.parent
    return False
