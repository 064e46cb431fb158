"""Where other files long give nothing, their calls are followed only near something that matters."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check

MAIN = PRELUDE + 'from lab import run\ndf = pd.read_csv("a.csv")\nrun(df.drop(columns="y"), df["y"])\n'
LEAKY = MAIN.replace('df.drop(columns="y")', 'StandardScaler().fit_transform(df.drop(columns="y"))')
RUN = """
def run(X, y):
{chores}    X = prepare(X)
    A, B, a, b = train_test_split(X, y)
    print(Ridge().fit(A, a).score(B, b))
"""
COPIES = "def prepare(X):\n    print(1)\n    print(2)\n    return X.copy()\n"
SCALES = (
    COPIES.replace("X.copy()", "scale(X)") + "def scale(X):\n    return StandardScaler().fit_transform(X)\n"
)
CENTRES = COPIES.replace("X.copy()", "X - X.mean()")


def checked(folder, helper, chores, main=MAIN, users=30):
    for number in range(users - 1):
        (folder / f"user{number}.py").write_text("import lab\n")
    lab = PRELUDE + helper + RUN.format(chores="    print(0)\n" * chores)
    for name, text in {"pyproject.toml": "", "main.py": main, "lab.py": lab}.items():
        (folder / name).write_text(text)
    return check(folder)


@pytest.mark.parametrize(("chores", "confidence"), [(100, "high"), (400, "medium")])
def test_a_call_that_is_not_followed_leaves_a_leak_found_but_less_surely(tmp_path, chores, confidence):
    report = checked(tmp_path, COPIES, chores, LEAKY)
    assert [each.confidence for each in report.findings] == [confidence]
    assert report.models.traced == 1


def test_a_model_is_untraced_if_the_call_that_is_not_followed_may_learn(tmp_path):
    far = COPIES.replace("X.copy()", "step0(X)") + "".join(
        f"def step{n}(X):\n    print(1)\n    print(2)\n    return step{n + 1}(X)\n" for n in range(4)
    )
    report = checked(tmp_path, far + "def step4(X):\n    return StandardScaler().fit_transform(X)\n", 1_100)
    assert (report.findings, report.models.traced) == ((), 0)


def test_a_short_check_that_returns_its_table_is_followed(tmp_path):
    report = checked(
        tmp_path, COPIES.replace("X.copy()", "X").replace("print(1)", "vendor.check(1)"), 2_100, LEAKY
    )
    assert [each.confidence for each in report.findings] == ["high"]


@pytest.mark.parametrize("helper", [SCALES, CENTRES])
def test_a_call_that_leads_to_a_step_or_a_statistic_is_followed(tmp_path, helper):
    assert [each.confidence for each in checked(tmp_path, helper, 1_100).findings] == ["high"]


WINDOWS = """
def windows(subjects):
    found = []
    for subject in subjects:
        for window in subject.windows:
            found.append(window)
    return np.array(found)
def tidied(X):
    print(1)
    print(2)
    return X.copy()
def run(subjects):
{before}    X = windows(subjects)
{after}    train_test_split(tidied(X))
"""


@pytest.mark.parametrize(("before", "after"), [(700, 0), (0, 1_100)])
def test_a_long_preparation_keeps_its_groups(tmp_path, before, after):
    chore = "    print(0)\n"
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "lab.py").write_text(PRELUDE + WINDOWS.format(before=chore * before, after=chore * after))
    (tmp_path / "main.py").write_text("from lab import run\nfrom site_data import people\nrun(people())\n")
    assert [each.rule for each in check(tmp_path).findings] == ["random-split-on-groups"]


def test_a_getter_is_followed(tmp_path):
    report = checked(tmp_path, "def prepare(X):\n    return X.copy()\n", 1_100, LEAKY)
    assert [each.confidence for each in report.findings] == ["high"]


def test_the_statements_of_the_walked_file_make_no_drought(tmp_path):
    main = LEAKY.replace("\nrun(", "\nprint(0)" * 1_100 + "\nrun(")
    assert [each.confidence for each in checked(tmp_path, COPIES, 0, main).findings] == ["high"]


def test_a_walk_for_a_local_rule_finds_a_frame_two_calls_down(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "files.py").write_text(
        "import pandas as pd\ndef read(name):\n    return pd.read_csv(name)\ndef load():\n    return read('a.csv')\n"
    )
    (tmp_path / "tidy.py").write_text(
        "from files import load\ndef tidy():\n    table = load()\n    table.dropna()\n    return table\n"
    )
    assert [(each.rule, each.confidence) for each in check(tmp_path).findings] == [
        ("discarded-result", "high")
    ]


def test_a_module_with_few_users_is_followed_further_and_the_cache_knows(tmp_path):
    checked(tmp_path, COPIES, 400, LEAKY, users=29)
    (tmp_path / "test_lab.py").write_text("import pytest\nimport lab\n")
    assert [each.confidence for each in check(tmp_path, cache=True).findings] == ["high"]
    (tmp_path / "last.py").write_text("import user0\n")
    for named in (tmp_path, tmp_path / "main.py"):
        assert [each.confidence for each in check(named, cache=True).findings] == ["medium"]


@pytest.mark.parametrize(
    "helper",
    [
        "class Box:\n    def __init__(self, X):\n        print(1)\n        print(2)\n        self.X = X\n"
        "def prepare(X):\n    return Box(X).X\n",
        "def apply(action, X):\n    print(1)\n    print(2)\n    return action(X)\n"
        "def prepare(X):\n    return apply(lambda table: table, X)\n",
    ],
)
def test_constructors_and_functions_that_are_handed_one_are_followed(tmp_path, helper):
    assert [each.confidence for each in checked(tmp_path, helper, 1_100, LEAKY).findings] == ["high"]
