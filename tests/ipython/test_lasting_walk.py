"""One walk lasts for a session. It must find what a new walk of the standing cells finds."""

import random

import pytest
from kernel_cells import FIT, IMPORTS, LOAD, MENDED, PART, SCALE, told
from leaky import LEAK, SCORE, SPLIT

from mlmistakes_lint import engine
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.ipython import history
from mlmistakes_lint.runner.options import Options

PREPARE = "def prepare(rows):\n    return StandardScaler().fit_transform(rows)\n"
EXPERIMENT = "def experiment(scale):\n" + "".join(
    f"    {line}\n" for line in (*LOAD.splitlines(), f"if scale: {SCALE}", PART, FIT)
)
CELLS = [
    LOAD,
    SCALE,
    PART,
    FIT,
    PREPARE,
    "B = prepare(B)\n",
    "X = df\n",
    'X["ratio"] = df["price"] / df["area"]\n',
    "df.dropna()\nprint(df)\n",
    "model = Ridge()\n",
    "model.fit(A, a)\n",
    "print(model.score(A, a))\n",
    "print(model.score(B, b))\n",
]


@pytest.fixture
def walks(monkeypatch):
    """Grows by one with each walk that starts afresh."""
    started, start = [], engine.cell_walk
    monkeypatch.setattr(engine, "cell_walk", lambda *given: started.append(None) or start(*given))
    return started


@pytest.mark.parametrize("seed", range(12))
def test_after_any_runs_and_edits_what_shows_is_what_stands(notebook, seed):
    draw, shown = random.Random(seed), set()
    notebook.run_all(LOAD, PREPARE, PART, "model = Ridge()\n", FIT)
    for _ in range(25):
        notebook.history.add(notebook.count + 1, draw.choice(CELLS), str(draw.randrange(1, 9)))
        notebook.count += 1
        news, stands = notebook.news(), notebook.check(Options(fixes=False))
        assert set(told(news)) <= set(told(stands))
        shown.update((each.rule, each.statement) for each in news.findings)
        assert {(each.rule, each.statement) for each in stands.findings} <= shown
    assert shown


def test_cells_that_are_run_again_start_no_new_walk(notebook, walks):
    notebook.run_all(SPLIT, LEAK, SCORE)
    assert notebook.run("1", MENDED) == notebook.run("2", SCORE) == []
    assert notebook.run("1", LEAK) + notebook.run("2", SCORE) == ["fit-on-test In [6]"]
    assert len(walks) == 1


def test_a_replaced_cell_gives_back_what_it_overwrote(notebook):
    notebook.run_all(LOAD, SCALE, "size = 1")
    assert notebook.run("1", "X = X.copy()") == notebook.run("fit", PART + FIT) == []


def test_a_function_is_judged_where_it_is_defined_and_not_again_where_it_is_called(notebook):
    assert notebook.run_all(EXPERIMENT, "experiment(True)") == [["fit-before-split In [1]"], []]


def test_a_call_refutes_what_a_function_did_alone(notebook):
    notebook.history.add(1, EXPERIMENT)
    notebook.count = 1
    assert notebook.run("call", "experiment(False)") == []
    assert notebook.run("again", "experiment(True)") == ["fit-before-split In [1]"]


def test_a_module_that_is_edited_is_read_again(notebook, tmp_path):
    (tmp_path / "steps.py").write_text("def prepare(rows):\n    return rows\n")
    assert notebook.run_all(LOAD + "from steps import prepare", "X = prepare(X)", PART + FIT)[-1] == []
    (tmp_path / "steps.py").write_text("from sklearn.preprocessing import StandardScaler\n" + PREPARE)
    assert notebook.run("2", PART + FIT) == ["fit-before-split "]


def test_the_top_level_of_a_module_outlasts_the_cell_that_first_used_it(notebook, tmp_path):
    (tmp_path / "prepared.py").write_text(LOAD + SCALE)
    notebook.run_all("from prepared import *", "print(X)")
    assert notebook.run("1", PART + FIT) == ["fit-before-split "]


def test_a_change_that_a_cell_hid_goes_with_that_cell(notebook, walks):
    notebook.run_all(LOAD + "same = X", 'same["ratio"] = df["price"] / df["area"]', 'X["rooms"] = 1')
    assert notebook.run("1", "pass") == notebook.run("fit", PART + FIT) == notebook.stands == []
    assert len(walks) == 2


def test_a_long_session_uses_up_no_bound(notebook, monkeypatch):
    monkeypatch.setattr(bounds, "CALLS_OF_ONE_FUNCTION", 3)
    notebook.run_all(LOAD + PREPARE, PART + FIT)
    for _ in range(4):
        notebook.run("look", "print(prepare(A))")
    assert notebook.run("leak", "A, B = prepare(A), prepare(B)\n" + FIT) == ["fit-on-test In [1]"]


def test_a_cell_that_cannot_be_checked_is_named_once_and_passed_over(notebook):
    notebook.run("0", SPLIT)
    notebook.history.add(2, "deep = " + "(" * 300 + ")" * 300, "deep")
    notebook.count = 2
    [notice] = notebook.news().notices
    assert "passes the limit" in notice.message
    assert notebook.run("1", LEAK) == ["fit-on-test In [3]"]


def test_confirming_one_rule_leaves_what_others_have_shown(notebook, monkeypatch):
    monkeypatch.setattr(history, "_SHORT_SESSION", 0)
    monkeypatch.setattr(history, "_LATEST", 0)
    cells = IMPORTS + "df.dropna()\nsize = 1", "size", 'X = df.drop(columns="price")\n' + SCALE + PART + FIT
    assert notebook.run_all(*cells, FIT) == [["discarded-result In [1]"], [], ["fit-before-split In [3]"], []]
