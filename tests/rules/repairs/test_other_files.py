"""What other files and magics do with a value, and that every front end is offered the same fix."""

import json

import pytest
from leaky import notebook, run_linter
from linting import PRELUDE

from mlmistakes_lint import check, check_source

CLEAN = 'def clean(df):\n    df.drop(columns=["city"])\n    return df\n'
LOAD = 'import pandas as pd\nfrom helpers import clean\ndf = clean(pd.read_csv("d.csv"))\n'
SPLIT = PRELUDE + "a, b, ya, yb = train_test_split(*load_wine(return_X_y=True))\n"
SCALED = """first = StandardScaler()
A = first.fit_transform(a)
second = StandardScaler()
B = second.fit_transform(b)
"""
SCORE = "print(SVC().fit(A, ya).score(B, yb))\n"


def is_fixable(folder, rule, files, **options):
    for name, text in {"pyproject.toml": "", **files}.items():
        (folder / name).write_text(text)
    [finding] = check(folder / next(iter(files)), select=[rule], **options).findings
    return finding.fix is not None


@pytest.mark.parametrize(
    ("other", "fixable"),
    [
        (LOAD + 'print(df["age"])', True),
        (LOAD + 'print(df["city"])', False),
        ("import helpers\ndef show(t):\n    print(helpers.clean(t).iloc[:, 2])", False),
        ("from helpers import *\ndef show(t):\n    print(clean(t).city)", False),
        ("from helpers import clean as tidy\ndef show(t):\n    print(tidy(t).city)", False),
        ("from main import clean\ndef show(t):\n    print(t.pipe(clean).city)", False),
        ("def clean(t):\n    return t\nprint(clean(1).city)", True),
    ],
)
def test_every_caller_in_the_project_has_a_say(other, fixable, tmp_path):
    files = {"helpers.py": CLEAN, "main.py": LOAD + "print(df.shape)", "other.py": other}
    assert is_fixable(tmp_path, "unassigned-drop", files) is fixable


def test_a_new_caller_takes_a_cached_fix_away(tmp_path):
    files = {"helpers.py": CLEAN, "main.py": LOAD + "print(df.shape)"}
    assert is_fixable(tmp_path, "unassigned-drop", files, cache=True)
    files["other.py"] = "import helpers\ndef show(t):\n    print(helpers.clean(t).city)"
    assert not is_fixable(tmp_path, "unassigned-drop", files, cache=True)


@pytest.mark.parametrize(
    ("other", "fixable"),
    [("from main import first", True), ("from main import second\nprint(second)", False)],
)
def test_a_variable_that_is_imported_stays(other, fixable, tmp_path):
    assert (
        is_fixable(tmp_path, "fit-on-test", {"main.py": SPLIT + SCALED + SCORE, "other.py": other}) is fixable
    )


@pytest.mark.parametrize(("read", "fixable"), [("other.csv", True), ("out/clean.csv", False)])
def test_a_file_that_another_script_reads_keeps_its_columns(read, fixable, tmp_path):
    main = (
        'import pandas as pd\ndf = pd.read_csv("d.csv")\ndf.drop(columns="city")\ndf.to_csv("out/clean.csv")'
    )
    assert (
        is_fixable(tmp_path, "unassigned-drop", {"main.py": main, "config.py": f'PATH = "{read}"'}) is fixable
    )


@pytest.mark.parametrize(
    ("magic", "fixable"),
    [
        ("%store second", False),
        ("%%timeit\nsecond.mean_", False),
        ("!echo {second}", False),
        ("!ls second", True),
    ],
)
def test_a_variable_that_a_magic_reads_stays(magic, fixable):
    text = notebook(SPLIT + SCALED + SCORE, magic)
    [finding] = check_source(text, filename="case.ipynb", select=["fit-on-test"]).findings
    assert (finding.fix is not None) is fixable


def test_json_and_sarif_hold_the_edit_that_is_made_inside_a_magic(tmp_path):
    timed = "get_ipython().run_line_magic('time', 'm = Ridge().fit(df, df[\\'churn\\'])')\n"
    text = PRELUDE + "\n# In[1]:\n\n\ndf = pd.read_csv('d.csv')\n" + timed
    (tmp_path / "case.py").write_text(text)

    def output(*options):
        return run_linter(tmp_path, "check", "--no-cache", "--select", "target-as-feature", *options).stdout

    [edit] = json.loads(output("--format", "json"))["findings"][0]["fix"]["edits"]
    [change] = json.loads(output("--format", "sarif"))["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    assert (
        edit["text"] == change["replacements"][0]["insertedContent"]["text"] == ".drop(columns=[\\'churn\\'])"
    )
    output("--fix")
    assert (tmp_path / "case.py").read_text() == text.replace("fit(df", "fit(df" + edit["text"])


def test_a_caller_in_another_project_of_the_repository_has_a_say(tmp_path):
    for folder in (".git", "lib", "app"):
        (tmp_path / folder).mkdir()
    files = {"helpers.py": CLEAN, "main.py": LOAD + "print(df.shape)"}
    assert is_fixable(tmp_path / "lib", "unassigned-drop", files)
    (tmp_path / "app" / "pyproject.toml").touch()
    (tmp_path / "app" / "use.py").write_text(LOAD.replace("helpers", "lib.helpers") + "print(df.city)")
    assert not is_fixable(tmp_path / "lib", "unassigned-drop", files)
