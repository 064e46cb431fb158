"""What a site says about its node."""

import libcst as cst
import pytest
from source_samples import call, cut, script, sites, start

from mlmistakes_lint.sources.positions.spelling import shortened


@pytest.mark.parametrize(
    ("code", "statement"),
    [
        ("a = 1; b = fit(x); c = 2", "b = fit(x)"),
        ("for a in fit(x) :  # note: this\n    b", "for a in fit(x) :"),
        ("if fit(x): b = {1: 2}", "if fit(x):"),
        ("if a: b\nelif  fit(x):\n    c\nelse: d", "elif  fit(x):"),
        ("if a: b\nelse: c = fit(x)", "c = fit(x)"),
        ("try: fit(x)\nfinally: b", "fit(x)"),
        ("try: a\nexcept fit(x) : b", "except fit(x) :"),
        ("@a\n@fit(x)\ndef f(): pass", "@fit(x)"),
        ("@a\nasync def f(b=fit(x)):\n    @c(lambda: 1)\n    def g(): pass", "async def f(b=fit(x)):"),
        ("match fit(x):\n    case 1: a", "match fit(x):"),
        ("match a:\n    case 1: b\n    case [c] if fit(x): d", "case [c] if fit(x):"),
        ("class C:\n  def f():\n    a = [  # one\n\n 1,\n fit(x)]", "a = [  # one\n\n 1,\n fit(x)]"),
        ("a = \\\n  f'{b!r:>{fit(x)}}'", "a = \\\n  f'{b!r:>{fit(x)}}'"),
    ],
)
def test_text_and_statement(code, statement):
    site = call(script(code))
    assert site.text == cut(code, site.location.region) == "fit(x)"
    assert site.statement.text == cut(code, site.statement.location.region) == statement


def test_a_compound_statement_spans_all_its_clauses():
    code = "if a:\n    b\n\n    # why\n    c\nelse:\n    d"
    (site,) = sites(script(f"z\n{code}  # end\ny\n"), cst.If)
    assert (site.text, site.brief, start(site)) == (code, "if a:", (2, 1))
    assert site.at(site.node.body).text == "b\n\n    # why\n    c"


def test_a_node_keeps_its_own_parentheses():
    (site,) = sites(script("x = ( (a + b) ) * c"), cst.Add)
    assert site.parent.text == "( (a + b) )"


def test_parents_lead_to_the_top():
    site = call(script("a\nx = fit(y)"))
    assert site.parent == site.statement
    assert site.parent.parent.parent is None


def test_sites_are_equal_by_node():
    first, second = sites(script("f()\nf()"), cst.Call)
    assert len({first, second, second.at(first.node)}) == 2


@pytest.mark.parametrize(
    ("code", "brief"),
    [
        ("fit(\n    a,  # first\n    b,\n)", "fit(a, b)"),
        ("fit(a\n    .b()\n    .c, '''x\n  y''')", "fit(a.b().c, '''x y''')"),
        ("fit(" + "abc, " * 20 + ")", "fit(" + "abc, " * 8 + "...)"),
    ],
)
def test_brief(code, brief):
    assert call(script(code)).brief == brief


def test_tokens_survive_a_formatter():
    spellings = [
        "a,b=fit(x,'it\\'s').y",
        'a, b = fit(\n    x,  # rows\n    "it\'s",\n).y',
        '(a, b) = (\n    fit(x, u"it\'s")\n    .y\n)',
    ]
    assert len({call(script(code)).tokens for code in spellings}) == 1


def test_tokens_tell_statements_apart():
    spellings = ["a = fit('x')", "a = fit('x ')", "a = fit(x)", "b = fit(x)", "a = (fit(x) + b) * c"]
    assert len({call(script(code)).tokens for code in [*spellings, "a = fit(x) + b * c"]}) == 6


def test_an_annotation_has_a_brief():
    (site,) = sites(script("x: int = 1"), cst.Annotation)
    assert site.brief == "int"


@pytest.mark.parametrize(
    ("code", "short"),
    [
        ("train_test_split(" + "a" * 40 + ", y)", "train_test_split(...)"),
        ("Ridge().fit(" + "a" * 40 + ", y).score(X_test, y_test)", "Ridge().fit(...).score(X_test, y_test)"),
        ("first" + " + another_name" * 5, "first + another_name + another_name + ..."),
    ],
)
def test_code_is_shortened_by_whole_arguments_and_words(code, short):
    assert shortened(code, 50) == short
