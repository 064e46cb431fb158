"""Findings depend on what a program does to its data: not on its names, its comments or its shape.

Each property is tried on the rules' examples and samples, with all rules on, and seeded by the input's name.
"""

import random
import subprocess
import sys
from functools import cache
from pathlib import Path
from textwrap import dedent

import pytest
from reshape import REWRITES, Program, rename, to_notebook, wrap
from restate import add_comments, guard, move_function, pass_through_unknown, statements, swap_arms

from mlmistakes_lint import check, check_source
from mlmistakes_lint.findings import CONFIDENCES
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
SELECTED = [*(rule.name for rule in RULES), "syntax-error"]
SAMPLES = Path(__file__).parent / "rules" / "samples"


def read(sample):
    """A script, or a folder's `main.py` with its modules, whose lines count from 1001, 2001 and so on."""
    if sample.is_file():
        return Program.of(sample.read_text(encoding="utf-8"))
    others = sorted(set(sample.glob("*.py")) - {sample / "main.py"})
    modules = {
        path.name: Program.of(path.read_text(encoding="utf-8"), 1000 * number + 1)
        for number, path in enumerate(others, 1)
    }
    return read(sample / "main.py")._replace(modules=modules)


EXAMPLES = {
    f"{rule.name}:{example}": Program.of(dedent(getattr(rule, example)))
    for rule in RULES
    for example in ("wrong", "right")
}
PROGRAMS = EXAMPLES | {
    f"{sample.parent.name}:{sample.stem}": read(sample)
    for sample in sorted([*SAMPLES.glob("*/*.py"), *(main.parent for main in SAMPLES.glob("*/*/main.py"))])
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Gives the rule, the original line and the confidence of each finding in a program."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "pyproject.toml").touch()

    def findings(program):
        script = f"case{program.suffix}"
        if program.modules:
            files = {folder / name: each.text for name, each in {script: program, **program.modules}.items()}
            report = check(list(files), overlays=files, select=SELECTED, jobs=1)
        else:
            report = check_source(program.text, filename=script, select=SELECTED)
        assert not [notice for notice in report.notices if notice.fatal]
        assert "syntax-error" not in {each.rule for each in report.findings}
        return {(each.rule, program.origin_of(each), each.confidence) for each in report.findings}

    return findings


@pytest.fixture(scope="module")
def before(found):
    return cache(lambda name: found(PROGRAMS[name]))


def rewritten(rewrite, at_least, programs=PROGRAMS):
    """Runs a test on each program that `rewrite` changes. With too few, the property would be empty."""
    results = {name: rewrite(program, random.Random(name)) for name, program in programs.items()}
    changed = {name: result for name, result in results.items() if result != programs[name]}
    assert len(changed) >= at_least, f"{rewrite.__name__} changes only {len(changed)} programs"
    return pytest.mark.parametrize(("name", "program"), changed.items(), ids=list(changed))


def test_only_the_wrong_examples_are_reported(before):
    reported = [name for name in EXAMPLES if name.partition(":")[0] in {rule for rule, _, _ in before(name)}]
    assert reported == [f"{rule.name}:wrong" for rule in RULES]


def test_many_programs_have_findings_to_lose(before):
    assert sum(bool(before(name)) for name in PROGRAMS) >= 100


@rewritten(wrap, 50, EXAMPLES)
def test_in_main(name, program, found, before):
    assert found(program) == before(name)


@rewritten(to_notebook, 50, EXAMPLES)
def test_as_a_notebook(name, program, found, before):
    assert found(program) == before(name)


@rewritten(swap_arms, 15)
def test_arms_swapped(name, program, found, before):
    assert found(program) == before(name)


@pytest.mark.parametrize("name", [name for name, program in PROGRAMS.items() if statements(program)])
def test_under_a_flag(name, found, before):
    """Either arm gives the same. A statement that may be skipped can make or mend another's mistake, so
    only its own findings must stay as they were: a reported statement is chosen where there is one."""
    program = PROGRAMS[name]
    own = {lines: {each for each in before(name) if each[1] in lines} for lines in statements(program)}
    lines = random.Random(name).choice([lines for lines in own if own[lines]] or list(own))
    first, second = (found(guard(program, lines, in_else=in_else)) for in_else in (False, True))
    assert first == second
    assert own[lines] <= first


@rewritten(add_comments, 200)
def test_comments_added(name, program, found, before):
    assert found(program) == before(name)


@rewritten(move_function, 10)
def test_function_moved(name, program, found, before):
    assert found(program) == before(name)


def assert_only_medium_went(before, after):
    assert after <= before
    assert {confidence for _, _, confidence in before - after} <= {"medium"}


@rewritten(rename, 200)
def test_renamed(name, program, found, before):
    assert_only_medium_went(before(name), found(program))


@rewritten(REWRITES["all three"], 50, EXAMPLES)
def test_renamed_in_main_of_a_notebook(name, program, found, before):
    assert_only_medium_went(before(name), found(program))


@rewritten(pass_through_unknown, 200)
def test_unknown_call(name, program, found, before):
    no_surer = {
        (rule, line, lower)
        for rule, line, confidence in before(name)
        for lower in CONFIDENCES[: CONFIDENCES.index(confidence) + 1]
    }
    assert {
        each for each in found(program) if each[0] != "untraced-model"
    } <= no_surer  # That tells of the call.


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


BRANCHES = """\
from math import floor
def sign(number):
    if number < 0:
        word = "minus"
    elif not number:
        word = "zero"
    else:
        word = "é" if floor(number) else "small" if number < 0.5 else "half"
    return word
print(*map(sign, [-1, 0, 0.2, 0.7, 3]))
"""


@pytest.mark.parametrize("rewrite", [swap_arms, add_comments, move_function])
def test_restated_scripts_do_the_same_and_keep_their_lines(rewrite, tmp_path):
    program = rewrite(Program.of(BRANCHES), random.Random(0))
    assert program.text != BRANCHES
    for name, file in {"case.py": program, **program.modules}.items():
        (tmp_path / name).write_text(file.text, encoding="utf-8")
    run = subprocess.run([sys.executable, "-Xutf8", "case.py"], cwd=tmp_path, capture_output=True, check=True)
    assert run.stdout.decode().split() == ["minus", "zero", "small", "half", "é"]
    lines = [line for file in (program, *program.modules.values()) for line in file.lines]
    assert [origin for origin, text in lines if '= "zero"' in text] == [6]
