"""Blocks, syntax errors and limits."""

import subprocess
import sys

import pytest
from source_samples import notebook, script

from mlmistakes_lint.sources.parsing import parse as parsing
from mlmistakes_lint.sources.parsing.limits import MAX_CHAIN
from mlmistakes_lint.sources.parsing.parse import blocks, parse
from mlmistakes_lint.sources.source import SourceError, source_from_cells


def test_definitions_are_known_without_parsing():
    source = script("a\ndef f(): ?\nclass C: pass\n@d\ndef g(): pass\nasync def h(): pass\nb\n")
    found = blocks(source)
    assert [block.defines for block in found] == [None, "f", "C", "g", "h", None]
    assert [len(block.body) for block in found] == [1, 0, 1, 1, 1, 1]
    assert not parse(source).blocks


def test_a_long_script_is_cut_between_statements():
    statement = "try:\n    a\n# why\nexcept E:\n    b\nelse:\n    c\n"
    found = parse(script(statement * 30)).blocks
    assert sum(len(block.body) for block in found) == 30
    assert [block.ends_cell for block in found] == [False] * (len(found) - 1) + [True]
    assert len(found) > 1


def first_nodes(*texts, path="a.ipynb"):
    return [block.body[0] for block in parse(source_from_cells(path, enumerate(texts))).blocks]


def test_only_the_edited_cell_is_parsed_again():
    assert first_nodes("a", "b")[0] is first_nodes("a", "c")[0]


def test_equal_code_does_not_share_nodes():
    assert len({*first_nodes("a", "a"), *first_nodes("a", path="b.ipynb")}) == 3


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(parsing, "CACHED_CHARACTERS", 10)
    monkeypatch.setattr(parsing, "MOST_CACHED_CHARACTERS", 10)
    node = first_nodes("old", "a_long_name")[0]
    assert first_nodes("old")[0] is not node


@pytest.mark.parametrize(
    ("code", "line", "column", "message"),
    [
        ("print 'a'", 1, 1, "Python 3 needs parentheses after `print`"),
        ("x = f(1,\ny = 2\nz = 3", 1, 6, "`(` is never closed"),
        ("x = 'a\ny = 2", 1, 5, "missing closing quote"),
        ("x = 'é' $ 1", 1, 9, "unexpected token $"),
        ("x = 1\n\n# note\n  y = 2", 4, 1, "unexpected indentation"),
        ("if x:\n\ny = 2", 3, 1, "expected an indented block"),
        ("x = 1\0", 1, 6, "U+0000"),
        ("x\u00a0= 1", 1, 2, "U+00A0"),
        ("f(a=1, b)", 1, 8, "positional argument"),
        ("try: a\nexcept: b\nexcept E: c", 1, 1, "bare except"),
    ],
)
def test_a_syntax_error_is_placed_and_other_cells_still_parse(code, line, column, message):
    parsed = parse(notebook("a", code, "b"))
    ((location, text),) = parsed.errors
    assert (location.cell, location.region.line, location.region.column) == (2, line, column)
    assert message in text
    assert [block.cell.number for block in parsed.blocks] == ([1, 2, 3] if "print" in code else [1, 3])


def test_tabs_among_spaces_parse_where_python_takes_them():
    parsed = parse(script("if a:\n  if b:\n\t  if c:\n\t    x = '''\n\ttext'''\n  y = 1\n"))
    assert not parsed.errors
    inner, after = parsed.blocks[0].body[0].body.body
    assert inner.body.body[0].body.body[0].body[0].value.evaluated_value == "\n\ttext"
    assert parsed.blocks[0].layout.span(after.body[0]).code == "y = 1"


def test_tabs_among_spaces_are_an_error_where_python_refuses_them():
    assert parse(script("if a:\n\tx = 1\n y = 2\n")).errors


def test_a_magic_in_a_plain_script_is_an_error():
    assert parse(script("!ls\n")).errors


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("(" * 201 + ")" * 201, "brackets"),
        ("a" + " + a" * (MAX_CHAIN + 1), "chain"),
        ("((a" + " + a" * (MAX_CHAIN // 2) + ")" + " + a" * (MAX_CHAIN // 2) + ")", "chain"),
        ("if a: b\n" + "elif a: b\n" * (MAX_CHAIN + 1), "elif"),
        ("".join(" " * depth + "if a:\n" for depth in range(101)), "indentation"),
        ("(x): int = 1", "libcst does not support"),
    ],
    ids=lambda value: value[:12],
)
def test_past_a_limit_the_file_is_refused(code, limit):
    with pytest.raises(SourceError, match=rf"cell 2, line \d+ .*{limit}"):
        parse(notebook("a", code))
    assert not blocks(notebook(code))[0].body


def test_too_much_code_is_refused(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_CODE_CHARACTERS", 5)
    with pytest.raises(SourceError, match="characters"):
        parse(script("x = 1234"))
    assert not blocks(script("x = 1234"))


def test_a_long_flat_list_is_not_deep():
    assert not parse(script("x = [" + "-f(1), " * MAX_CHAIN + "]")).errors


DEEPEST = """
import sys, threading
from mlmistakes_lint.sources import source
from mlmistakes_lint.sources.parsing import limits, parse

def check():
    count = limits.MAX_CHAIN
    for code in "a" + "+a" * count, "-" * count + "a", "if a: b\\n" + "elif a: b\\n" * count:
        (block,) = parse.parse(source.source_from_bytes("a.py", code.encode())).blocks
        print(len(block.body))

sys.setrecursionlimit(limits.RECURSION_LIMIT)
threading.stack_size(limits.STACK_BYTES)
threading.Thread(target=check).start()
"""


def test_the_deepest_code_within_the_limits_parses_on_the_stated_stack():
    assert subprocess.check_output([sys.executable, "-c", DEEPEST], text=True).split() == ["1"] * 3
