"""Which comments count, and what they reach."""

import random

import libcst as cst
import pytest
from source_samples import call, cut, notebook, script, sites

from mlmistakes_lint.sources.suppressions import find_ignores

COMMENT = "# mlmistakes: ignore[a]"


def reached(source):
    ignores = find_ignores(source)
    names = sites(source, cst.Name)
    return {site.text for site in names if any(ignore.covers(site.location) for ignore in ignores)}


@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("# mlmistakes: ignore[fit-on-test] it is [fine]", ("fit-on-test",)),
        ("#mlmistakes:ignore [MLM101, narrow-grid,]", ("MLM101", "narrow-grid")),
        ("# noqa: E501  # mlmistakes: ignore[a]", ("a",)),
        ("# mlmistakes: ignore", ()),
        ("# mlmistakes: ignore[unclosed", ()),
    ],
)
def test_names(comment, names):
    (ignore,) = find_ignores(script(f"x = 1  {comment}\n"))
    assert (ignore.names, ignore.whole_file) == (names, False)


def test_the_location_is_the_comment_in_the_json():
    source = notebook("a", f"b  {COMMENT} why")
    (ignore,) = find_ignores(source)
    assert (ignore.location.cell, cut(source.decoded(), ignore.location.on_disk)) == (2, COMMENT)


def test_a_comment_stays_in_its_cell():
    assert reached(notebook("a", f"b  {COMMENT}", "c")) == {"b"}


def test_a_comment_on_a_header_leaves_the_body_alone():
    assert reached(script(f"if a:  {COMMENT}\n    b\n")) == {"a"}


def test_ignore_file_reaches_every_cell_of_that_file_only():
    source = notebook("a", "# mlmistakes: ignore-file[a]", "b")
    assert reached(source) == {"a", "b"}
    assert not find_ignores(source)[0].covers(call(script("fit()")).location)


def test_text_in_another_language_is_no_comment():
    assert not find_ignores(notebook("%%writefile a.py\n# mlmistakes: ignore-file[a]"))


def test_comments_in_and_after_an_exported_magic():
    line = "get_ipython().run_cell_magic('time', '', {!r}){}\nd\n"
    assert reached(script(line.format(f"a\nb {COMMENT}\nc\n{COMMENT}", ""))) == {"b"}
    assert reached(script(line.format("a\nb\nc\n", f"  {COMMENT}"))) == {"a", "b", "c"}
    assert reached(script(line.format("a\n", f"\n{COMMENT}"))) == set()


@pytest.mark.parametrize("seed", range(30))
def test_a_comment_reaches_its_statement_and_no_other(seed):
    silenced = ["N  C", "[  C\n  N]", "[1,\n  N,\n]  C", "[N,\n  C\n]", "N, '''\n'''  C", "%time N  C"]
    untouched = ["N", "C\nN", "N, 'C'", "N, '''\nC\n'''", "N, f'{1}C'", "N\nC", "!echo 'C'\nN"]
    forms = random.Random(seed).choices(silenced + untouched, k=10)
    text = "\n".join(form.replace("C", COMMENT).replace("N", f"n{at}") for at, form in enumerate(forms))
    expected = {f"n{at}" for at, form in enumerate(forms) if form in silenced}
    assert reached(notebook(text)) == reached(script(f"# %%\r\n{text}")) == expected
