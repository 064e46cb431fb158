"""Findings do not depend on what variables are called, or on the shape of the file."""

import random
from textwrap import dedent

import pytest
from reshape import REWRITES, Program, rename, to_notebook, wrap

from mlmistakes_lint import check_source
from mlmistakes_lint.runner.registry import installed

# These judge the text itself, the data files, or what only a notebook or only a script can get wrong.
BOUND_TO_THEIR_FORM = {
    "syntax-error",
    "unused-suppression",
    "too-good-score",
    "target-not-inspected",
    "no-sample-option",
}
RULES = [rule for rule in installed().rules if rule.name not in BOUND_TO_THEIR_FORM and not rule.needs_data]


def places(rule, program):
    report = check_source(program.text, filename=f"case{program.suffix}", select=[rule.name, "syntax-error"])
    assert not [notice for notice in report.notices if notice.fatal]
    return [(finding.rule, program.origin_of(finding)) for finding in report.findings]


@pytest.mark.parametrize("example", ["wrong", "right"])
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_findings_survive_each_rewrite(rule, example):
    program = Program.of(dedent(getattr(rule, example)))
    before = places(rule, program)
    assert bool(before) == (example == "wrong")
    rng = random.Random(rule.name)
    after = {name: places(rule, rewrite(program, rng)) for name, rewrite in REWRITES.items()}
    assert after == dict.fromkeys(REWRITES, before)


SCRIPT = """\
from math import *
total = 0
def add(amount, times=1):
    global total
    total += amount * times
class Box:
    size = 2
    def grown(self, by):
        return self.size + by
for real in sorted([3, 1], reverse=True):
    add(real.real, times=Box().grown(by=1))
print(f"{total:d}", floor(pi))
"""


def test_rewritten_scripts_do_the_same(capsys):
    program, rng = Program.of(SCRIPT), random.Random(0)
    renamed = rename(program, rng)
    assert not any(name in renamed.text for name in ("total", "amount", "times"))
    for each in (program, renamed, wrap(renamed, rng)):
        exec(each.text, {"__name__": "__main__"})
        assert capsys.readouterr().out == "12 3\n"


def test_a_notebook_keeps_every_line():
    notebook = to_notebook(Program.of(SCRIPT), random.Random(1))
    assert len({cell for cell, _ in notebook.origins}) > 1
    assert list(notebook.origins.values()) == list(range(1, SCRIPT.count("\n") + 2))
