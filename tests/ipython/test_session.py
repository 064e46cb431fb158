"""What stands after cells have run in some order. A cell is (its name in the front end, its text)."""

import pytest
from kernel_cells import FIT, IMPORTS, LOAD, MENDED, PART, SCALE, told
from leaky import LEAK, SCORE, SPLIT

from mlmistakes_lint.findings import Models
from mlmistakes_lint.ipython.failures import before_line
from mlmistakes_lint.ipython.history import near_the_last
from mlmistakes_lint.runner.options import Options


def test_a_finding_shows_once_and_again_when_its_cell_is_run_again(notebook):
    assert notebook.run_all(SPLIT, LEAK, SCORE, "1") == [[], ["fit-on-test In [2]"], [], []]
    assert notebook.run("1", LEAK) == ["fit-on-test In [5]"]
    assert notebook.stands == ["fit-on-test In [5]"]


@pytest.mark.parametrize("name", ["1", None])
def test_a_repaired_mistake_goes_whether_or_not_cells_have_names(notebook, name):
    for cell, text in (("0", SPLIT), ("1", LEAK), ("2", SCORE)):
        notebook.run(name and cell, text)
    assert notebook.run(name, MENDED) == notebook.stands == []


def test_the_order_of_running_decides(notebook):
    for name, text in (("load", LOAD), ("part", PART), ("scale", SCALE), ("fit", FIT)):
        notebook.run(name, text)
    assert notebook.stands == []
    notebook.run("part", PART)
    notebook.run("fit", FIT)
    assert notebook.stands == ["fit-before-split In [3]"]


@pytest.mark.parametrize("again", range(4))
def test_running_a_cell_again_unchanged_mends_nothing(notebook, again):
    cells = LOAD, SCALE, PART, FIT
    notebook.run_all(*cells)
    notebook.run(str(again), cells[again])
    assert notebook.stands == [f"fit-before-split In [{5 if again == 1 else 2}]"]
    assert notebook.check(Options()).models == Models(1, 1)


def test_running_everything_again_forgets_the_earlier_runs(notebook):
    for _ in range(3):
        notebook.run_all(LOAD, SCALE, PART, FIT)
    assert [run.cell.number for run in notebook.history.standing()] == [9, 10, 11, 12]


def test_a_deleted_cell_takes_its_finding_along(notebook):
    notebook.run_all(SPLIT, LEAK, SCORE)
    notebook.history.delete("1")
    assert notebook.stands == []


def test_a_cell_counts_up_to_its_error(notebook):
    notebook.run("0", SPLIT)
    assert notebook.run("1", "1 / 0\n" + LEAK, failed_at=1) == []
    assert notebook.run("1", LEAK + "1 / 0\n", failed_at=2) == ["fit-on-test In [3]"]


def test_what_a_failed_run_has_not_replaced_is_still_there(notebook):
    notebook.run("0", SPLIT)
    notebook.run("0", "1 / 0\n" + SPLIT, failed_at=1)
    notebook.run("1", "print(Ridge().fit(X_train, y_train).score(X_test, y_test))")
    assert notebook.check(Options()).models == Models(1, 1)


@pytest.mark.parametrize(
    ("text", "line", "ran"),
    [
        ("a()\nb(\n  c(),\n)\nd()", 3, "a()\npass"),
        ("for x in y:\n    a()\n    b()\nc()", 3, "for x in y:\n    a()\n    pass"),
        ("a()\ntry:\n    b()\nfinally:\n    c()", 3, "a()\npass"),
        ("%%time\na()\nb()", 3, "%%time\na()\npass"),
    ],
)
def test_a_failed_cell_is_cut_where_it_stays_whole(text, line, ran):
    assert before_line(text, line) == ran


def test_modules_settings_and_ignore_comments_count(notebook, tmp_path):
    (tmp_path / "prepare.py").write_text(SPLIT)
    assert notebook.run_all("from prepare import *", LEAK, SCORE)[1] == ["fit-on-test In [2]"]
    (tmp_path / "pyproject.toml").write_text('[tool.mlmistakes-lint]\nignore = ["fit-on-test"]\n')
    assert notebook.stands == []
    (tmp_path / "pyproject.toml").write_text("")
    assert notebook.run("1", LEAK.strip() + "  # mlmistakes: ignore[fit-on-test]") == []


def test_a_long_session_is_judged_near_its_last_cell_with_all_that_made_its_data(notebook):
    looks = ["df.describe()\n" * 30] * 10
    for number, text in enumerate([LOAD, SCALE, *looks], 1):
        notebook.history.add(number, text, str(number))
    notebook.count = 12
    assert notebook.run("fit", PART + FIT) == ["fit-before-split In [2]"]
    assert [run.cell.number for run in near_the_last(notebook.history.standing())] == [1, 2, 12, 13]
    assert notebook.run("more", FIT) == []


def test_a_script_that_is_written_during_the_session_is_followed_from_the_next_load(notebook, tmp_path):
    load = IMPORTS.replace("houses", "clean") + 'X = df.drop(columns="price")\n'
    assert notebook.run_all(load, PART + FIT) == [[], []]
    scale = 'df[["area"]] = StandardScaler().fit_transform(df[["area"]])\ndf.to_csv("clean.csv")\n'
    (tmp_path / "prepare.py").write_text(IMPORTS + scale)
    assert notebook.run_all(load, PART + FIT) == [[], ["fit-before-split "]]


def test_a_finding_that_lapses_until_the_model_predicts_is_not_shown_twice(notebook):
    fit = "model = Ridge().fit(X_train, y_train)"
    shown = notebook.run_all(SPLIT, LEAK, fit, "model.predict(X_test)", "model.score(X_test, y_test)")
    assert shown == [[], ["fit-on-test In [2]"], [], [], []]


def test_a_mistake_that_is_repaired_and_made_again_shows_again(notebook):
    assert notebook.run_all(LOAD, SCALE, PART + FIT)[-1] == ["fit-before-split In [2]"]
    assert notebook.run("1", "size = 1") == []
    assert notebook.run("1", SCALE) + notebook.run("more", PART + FIT) == ["fit-before-split In [5]"]


def test_what_a_cell_has_just_reported_is_not_repeated_under_it(notebook):
    for number, text in enumerate([SPLIT, LEAK], 1):
        notebook.history.add(number, text)
    assert notebook.stands == ["fit-on-test In [2]"]
    notebook.history.add(3, "%mlmistakes", "report")
    assert told(notebook.news()) == []


def test_a_repair_that_raises_before_the_mistake_repairs_nothing(notebook):
    notebook.run_all(SPLIT, "size = 1\n" + LEAK, SCORE)
    notebook.run("1", "size = typo\n" + MENDED, failed_at=1)
    assert notebook.stands == ["fit-on-test In [2]"]
    notebook.run("1", "size = 1\n" + MENDED + "typo\n", failed_at=3)
    assert notebook.stands == []


@pytest.mark.parametrize("repair", ["df = df.dropna()", "df.dropna(inplace=True)"])
def test_a_repair_that_only_adds_words_is_known_without_the_name_of_its_cell(notebook, repair):
    notebook.run(None, LOAD)
    assert notebook.run(None, "df.dropna()\nprint(df.shape)") == ["discarded-result In [2]"]
    assert notebook.run(None, repair + "\nprint(df.shape)") == notebook.stands == []


def test_data_that_a_repaired_leak_has_left_is_noted_until_it_is_loaded_again(notebook):
    notebook.run_all(LOAD, SCALE, PART + FIT)
    notebook.run("1", "print(X.shape)")
    notebook.run("2", PART + FIT)
    [note] = notebook.check(Options()).notices
    assert note.message.startswith("In [5] still has data from In [2], which held a leak")
    notebook.run_all(LOAD, "print(X.shape)", PART + FIT)
    assert not notebook.check(Options()).notices


def test_modules_stay_after_a_change_of_folder(notebook, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").unlink()
    (tmp_path / "prepare.py").write_text(SPLIT + LEAK)
    assert notebook.run_all("from prepare import *", SCORE) == [[], ["fit-on-test "]]
    (tmp_path / "out").mkdir()
    monkeypatch.chdir("out")
    assert (notebook.run("cd", "import os\n%cd out"), notebook.stands) == ([], ["fit-on-test "])
