"""What holds for every built-in rule, and for the pages that describe them."""

import re
import runpy
from collections import Counter
from pathlib import Path
from textwrap import dedent

import pytest
from linting import findings
from nbformat.v4 import new_code_cell, new_notebook, new_output, writes

from mlmistakes_lint import api, check_source
from mlmistakes_lint.report.rule_help import prose

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = runpy.run_path(str(DOCS / "make_rules.py"))
RULES = REFERENCE["builtin_rules"]()
STATIC = [rule for rule in RULES if not rule.needs_data]
FOLDERS = "file leakage splits handling tuning evaluation networks data - advice".split()
"""By the first digit of the code."""


def each(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.name)


def example(text):
    """The program and its file name. One that ends with `# Out: ...` is a cell with that stored output."""
    code, _, shown = dedent(text).lstrip("\n").partition("# Out: ")
    if not shown:
        return code, "case.py"
    cell = new_code_cell(code, outputs=[new_output("stream", name="stdout", text=shown)])
    return writes(new_notebook(cells=[cell])), "case.ipynb"


def test_every_family_has_rules():
    assert {rule.code[:4] for rule in RULES} == set(REFERENCE["FAMILIES"])
    assert set(Counter(rule.__module__ for rule in RULES).values()) == {1}


@each(RULES)
def test_a_rule_is_named_after_its_file(rule):
    assert re.fullmatch(r"MLM\d{3}", rule.code)
    folder = FOLDERS[int(rule.code[3])]
    assert rule.__module__ == f"mlmistakes_rules.{folder}.{rule.name.replace('-', '_')}"
    assert rule.__name__.removesuffix("Rule").lower() == rule.name.replace("-", "")
    assert rule.needs_data == (folder == "data")
    assert rule.level == "note" or folder != "advice"


@each(RULES)
def test_a_rule_explains_itself(rule):
    for text in (rule.summary, rule.why, rule.repair, rule.ignore_when):
        assert prose(text).endswith((".", ".)"))
        assert text.count("`") % 2 == 0
    assert len(prose(rule.summary)) <= 120
    assert "|" not in rule.summary
    assert rule.wrong != rule.right


@each(STATIC)
def test_the_wrong_example_is_reported(rule):
    assert {finding.rule for finding in findings(rule.name, *example(rule.wrong))} == {rule.name}


@each(STATIC)
def test_the_right_example_passes_its_rule_and_the_default_ones(rule):
    report = check_source(*example(rule.right), extend_select=[rule.name])
    assert [(finding.rule, finding.message) for finding in report.findings] == []
    assert not report.notices


def test_the_reference_is_current():
    current = (DOCS / "rules.md").read_text(encoding="utf-8") == REFERENCE["page"]()
    assert current, "run `python docs/make_rules.py`"


@pytest.mark.parametrize("page", ["effects.md", "fixes.md", "mistakes.md"])
def test_pages_name_rules_that_exist(page):
    named = set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", (DOCS / page).read_text(encoding="utf-8")))
    assert named
    assert named - {"mlmistakes-lint"} <= {rule.name for rule in RULES}


def test_the_overview_leaves_out_no_mistake():
    text = (DOCS / "mistakes.md").read_text(encoding="utf-8")
    assert [rule.name for rule in RULES if rule.code >= "MLM1" and f"`{rule.name}`" not in text] == []


def test_the_whole_api_is_documented():
    words = set(re.findall(r"`(\w+)", (DOCS / "writing-rules.md").read_text(encoding="utf-8")))
    assert sorted(set(api.__all__) - words) == []
