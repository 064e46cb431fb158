"""Which functions are walked alone, and which are left to their callers."""

import os
from pathlib import Path

import pytest
from linting import PRELUDE, expect, expect_in_project

from mlmistakes_lint import check, check_source
from mlmistakes_lint.sources.parsing import parse

RUN = """
def run(X, y, early=False):
    if early:
        X = StandardScaler().fit_transform(X){}
    a, b, ya, yb = train_test_split(X, y)
    return SVC().fit(a, ya).score(b, yb)
"""
METHOD = "class Job:" + RUN.replace("(X, y, early", "(self, X, y, early").replace("\n", "\n    ")
LOAD = "X, y = load_wine(return_X_y=True)\n"
REFUTED, FOUND = RUN.format(""), RUN.format("  # expect")
CALLER = "from steps import run\n" + LOAD + "run(X, y)\n"

PROJECTS = {
    "a script": {"steps.py": REFUTED, "main.py": CALLER},
    "a function without a caller": {
        "steps.py": REFUTED,
        "main.py": "import steps as s\ndef go(X, y):\n    s.run(X, y)\n",
    },
    "a chain through a package": {
        "lab/__init__.py": "from .steps import *\n",
        "lab/steps.py": REFUTED,
        "middle.py": "from lab import run as inner\ndef go(X, y, early):\n    inner(X, y, early)\n",
        "outer.py": "import middle\ndef start(X, y):\n    middle.go(X, y, False)\n",
    },
    "a method": {
        "steps.py": METHOD.format(""),
        "main.py": "import steps\n" + LOAD + "steps.Job().run(X, y)\n",
    },
    "a caller further down the file": {"steps.py": REFUTED + "def go(X, y):\n    run(X, y)\n"},
    "no caller": {"steps.py": FOUND, "main.py": "import steps\n"},
    "a namesake": {"steps.py": FOUND, "other.py": REFUTED, "main.py": CALLER.replace("steps", "other")},
    "a test": {"steps.py": FOUND, "tests/test_steps.py": CALLER},
    "a callback": {"steps.py": FOUND, "main.py": "import steps, pool\npool.submit(steps.run)\n"},
    "a callback that is also called": {
        "steps.py": FOUND,
        "main.py": CALLER,
        "jobs.py": "import steps, pool\npool.submit(steps.run)\n",
    },
    "an unknown receiver": {
        "steps.py": METHOD.format("  # expect"),
        "main.py": "import steps, pool\n" + LOAD + "pool.make(steps.Job).run(X, y)\n",
    },
    "a call in a branch that is not taken": {
        "steps.py": FOUND,
        "main.py": "import steps\nif False:\n    steps.run(1, 2)\n",
    },
    "functions that only call each other": {
        "steps.py": "import main\n" + FOUND.replace("    return", "    main.again(X, y, early)\n    return"),
        "main.py": "import steps\ndef again(X, y, early):\n    steps.run(X, y, early)\n",
    },
    "an inner function of a function that is called": {
        "steps.py": "def make():" + FOUND.replace("\n", "\n    ") + "return run\n",
        "main.py": "import steps\nprint(steps.make())\n",
    },
}


@pytest.mark.parametrize("project", PROJECTS)
def test_only_callers_that_are_followed_refute_a_finding(project, tmp_path):
    expect_in_project("fit-before-split", tmp_path, PROJECTS[project])
    whole = check(tmp_path).findings
    for path in tmp_path.rglob("*.py"):
        named = check(path).findings
        assert [each for each in named if Path(each.location.path).resolve() == path] == [
            each for each in whole if Path(each.location.path).resolve() == path
        ]


def test_the_cache_follows_a_caller_that_comes_and_goes(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    for age, (main, count) in enumerate([("", 1), (CALLER, 0), (CALLER, 0), ("import steps", 1)]):
        for name, code in {"steps.py": REFUTED, "main.py": main}.items():
            (tmp_path / name).write_text(PRELUDE + code)
            os.utime(tmp_path / name, (1e9 + age, 1e9 + age))
        assert len(check(tmp_path / "steps.py", cache=True).findings) == count


def test_a_local_rule_sees_a_branch_that_no_caller_takes(tmp_path):
    steps = "def clean(df, strict=False):\n    if strict:\n        df.dropna()  # expect\n    return df\n"
    main = "import steps\nsteps.clean(pd.read_csv('a.csv'))\n"
    expect_in_project("discarded-result", tmp_path, {"steps.py": steps, "main.py": main})


def test_a_statistic_of_named_sides_makes_an_entry():
    expect(
        "statistic-before-split",
        """
        def fill(table):
            return table.fillna(table.mean())  # expect
        def prepare():
            table = fill(pd.read_csv("a.csv"))
            train, test = table[:800], table[800:]
            return train, test
        """,
    )


def test_a_step_under_another_name_makes_an_entry():
    expect(
        "fit-before-split",
        """
        from sklearn.model_selection import train_test_split as cut
        from sklearn.preprocessing import scale as even
        def prepare(X):
            return cut(even(X))  # expect
        """,
    )


def test_what_cannot_matter_gets_no_tree_but_its_syntax_is_checked(monkeypatch):
    parsed = []
    original = parse._parse
    monkeypatch.setattr(parse, "_parse", lambda code: parsed.append(code) or original(code))
    code = PRELUDE + FOUND + "def greet(name):\n    return 'Hello, ' + name\n"
    assert [each.rule for each in check_source(code, "unseen.py").findings] == ["fit-before-split"]
    assert any("def run" in each for each in parsed)
    assert not any("greet" in each for each in parsed)
    assert [each.rule for each in check_source(code.replace("+ name", "+")).findings] == ["syntax-error"]


def test_a_factory_is_followed_however_often_it_is_called():
    expect(
        "fit-on-test",
        "def make():\n    return StandardScaler()\n"
        + "make()\n" * 80
        + LOAD
        + "a, b, ya, yb = train_test_split(X, y)\nstep = make()\na = step.fit_transform(a)\n"
        + "b = step.fit_transform(b)  # expect\nSVC().fit(a, ya).score(b, yb)\n",
    )


def test_a_function_whose_idle_calls_were_cut_off_is_walked_alone():
    chores = "".join(f"    print({number})\n" for number in range(80))
    body = FOUND.replace("\n    ", "\n        ").replace("def run(X, y, early=False):", "    if early:")
    expect(
        "fit-before-split",
        f"def run(X, y, early):\n{chores}{body}\n" + "run(1, 2, False)\n" * 12 + "run(p, q, True)\n",
    )


STATE = """
class Job:
    def __init__(self):
        self.early = False
    def hurry(self):
        self.{}
    def run(self, X, y):
        if self.early:
            X = StandardScaler().fit_transform(X){}
        a, b, ya, yb = train_test_split(X, y)
        return SVC().fit(a, ya).score(b, yb)
"""


@pytest.mark.parametrize(("change", "mark"), [("early = True", "  # expect"), ("other = self.early", "")])
def test_a_method_alone_does_not_know_what_other_methods_change(change, mark):
    expect("fit-before-split", STATE.format(change, mark))


def test_nor_does_a_function_know_a_global_that_another_changes():
    setter = "EARLY = False\ndef hurry():\n    global EARLY\n    EARLY = True\n"
    expect("fit-before-split", setter + FOUND.replace("if early", "if EARLY"))


def test_a_table_that_another_method_prepares_is_not_as_it_was_loaded():
    expect(
        "target-as-feature",
        """
        class Job:
            def __init__(self):
                self.table = pd.read_csv("a.csv")
                self.y = self.table["y"]
            def prepare(self):
                self.table = self.table.drop(columns="y")
            def train(self):
                SVC().fit(self.table, self.y)
        """,
    )


@pytest.mark.parametrize(
    ("folder", "line", "is_template"),
    [
        ("{{ cookiecutter.name }}", "from {{ cookiecutter.name }}.data import rows", True),
        ("{{name}}", "{% if scaled %}", True),
        ("{{name}}", "print 'fit'", False),
        ("project", "from {{ name }}.data import rows", False),
    ],
)
def test_a_placeholder_in_a_project_template_is_a_notice(tmp_path, folder, line, is_template):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "train.py").write_text(f"from sklearn.svm import SVC\n{line}\nSVC().fit(X, y)\n")
    report = check([tmp_path])
    assert [each.rule for each in report.findings] == ([] if is_template else ["syntax-error"])
    assert [each.fatal for each in report.notices] == ([False] if is_template else [])
