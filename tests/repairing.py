"""Fixes small programs, and runs the result with the real libraries."""

from textwrap import dedent

from linting import PRELUDE, findings

from mlmistakes_lint.sources.edits import apply_edits
from mlmistakes_lint.sources.source import source_from_bytes

LOADED = """\
df = pd.read_csv("people.csv")
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
"""


def program(code):
    return PRELUDE + LOADED + dedent(code).lstrip("\n")


def repaired(rule, text, folder):
    """Applies the first fix on offer, as an editor would, until there is none. Nothing checks them."""
    path = folder / "case.py"
    for _ in range(10):
        fix = next((each.fix for each in findings(rule, text) if each.fix), None)
        if fix is None:
            return text
        text = apply_edits(source_from_bytes(path, text.encode()), fix.edits).decode()
    raise AssertionError("the fixes do not end")


def fixes(rule, marked, folder):
    """Lines that start with `-` give way to those with `+`. Gives the fixed program's variables."""
    lines = dedent(marked).strip("\n").split("\n")
    old, new = (program("".join(line[2:] + "\n" for line in lines if line[:1] != gone)) for gone in "+-")
    assert old != new
    result = repaired(rule, old, folder)
    assert result == new, result
    assert not findings(rule, new)
    variables = {}
    exec(new, variables)
    return variables


def leaves(rule, code):
    """The rule reports the program, and offers no fix."""
    found = findings(rule, program(code))
    assert found
    assert [each.fix for each in found] == [None] * len(found)
