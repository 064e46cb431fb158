import re

import pytest
from leaky import SCRIPT, SPLIT, notebook, run_linter


@pytest.fixture
def flow(tmp_path):
    def flow(text, *options, name="train.py"):
        (tmp_path / name).write_text(text)
        result = run_linter(tmp_path, "flow", name, *options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return flow


def test_each_use_stands_under_the_side_that_it_touched(flow):
    assert flow(SCRIPT).splitlines()[:8] == [
        'source pd.read_csv("houses.csv")  [line 5]',
        '+- split train_test_split(df.drop(columns="price"), ...) (random)  [line 6]',
        "   +- rows X_train, y_train",
        "   |  +- learn scaler.fit_transform(X_train)  [line 8]",
        "   |  +- fit Ridge().fit(X_train, y_train)  [line 10]",
        "   +- rows X_test, y_test",
        "      +- learn scaler.fit_transform(X_test)  [line 9]",
        "      +- score Ridge().fit(X_train, ...).score(X_test, y_test)  [line 10]",
    ]


def test_it_says_where_the_walk_lost_track(flow):
    output = flow(SPLIT + "import vendor\nrows = vendor.enrich(X_test)\n")
    assert "lost vendor.enrich(X_test) (not followed)  [line 10]" in output


def test_places_name_cells_and_other_files(flow, tmp_path):
    (tmp_path / "prepare.py").write_text(SPLIT)
    output = flow(notebook("from prepare import *\n", "Ridge().fit(X_train, y_train)\n"), name="a.ipynb")
    assert "[prepare.py, line 5]" in output
    assert "[cell 2, line 1]" in output


def test_a_file_without_data_says_so(flow):
    assert "no data" in flow("print(1)\n")


def test_code_is_never_mermaid_syntax(flow):
    chart = flow(SCRIPT.replace('"houses.csv"', "'\"] --> <b>`x`;#1; %%.csv'"), "--format", "mermaid")
    header, *lines = chart.splitlines()
    assert header == "flowchart LR"
    assert len(lines) == 15
    for line in lines:
        label = line.split('"')[1]
        assert line.count('"') == 2
        assert not set(re.sub(r"#\d+;|<br>", "", label)) & set("<>[]`#;%")


def test_a_folder_shows_a_model_once_from_its_data_to_its_score(tmp_path):
    (tmp_path / "prepare.py").write_text(SPLIT)
    imports = "import joblib\nfrom prepare import *\n"
    (tmp_path / "train.py").write_text(imports + 'joblib.dump(Ridge().fit(X_train, y_train), "m.pkl")\n')
    (tmp_path / "score.py").write_text(imports + 'print(joblib.load("m.pkl").score(X_test, y_test))\n')
    result = run_linter(tmp_path, "flow", ".")
    sources, model = result.stdout.split("model ")
    assert (result.returncode, sources.count("source "), sources.count("- fit ")) == (0, 1, 1)
    assert model.startswith("Ridge().fit(X_train, y_train) (traced)")
    assert re.findall(r"\+- (\w+) .*\[(\w+)\.py", model) == [
        ("source", "prepare"),
        ("split", "prepare"),
        ("learn", "prepare"),
        ("fit", "train"),
        ("score", "score"),
    ]
    assert run_linter(tmp_path, "flow").stdout == result.stdout
    assert "[score.py, line 3]" in run_linter(tmp_path, "flow", "train.py").stdout


def test_a_model_that_is_not_traced_says_why(flow):
    output = flow(
        SPLIT + "import vendor\nRidge().fit(X_train, y_train).score(vendor.enrich(X_test), y_test)\n"
    )
    assert "(not traced)" in output
    assert "+- lost its judging rows pass through `vendor.enrich(X_test)`" in output


def test_a_function_that_was_followed_is_not_lost_and_unknown_text_is_a_star(flow):
    output = flow(SPLIT + "def keep(folder):\n    y_test.to_csv(f'{folder}/test.csv')\n    return X_test\n")
    assert "*/test.csv" in output
    assert "lost" not in output


def test_a_path_that_is_missing_is_an_error(tmp_path):
    result = run_linter(tmp_path, "flow", "missing.py")
    assert (result.returncode, result.stdout, result.stderr.count("error: missing.py")) == (2, "", 1)


def test_entries_that_read_the_same_are_told_once(flow):
    folds = "from sklearn.model_selection import KFold\nfor k in (1, 2, 3):\n    KFold().split(df)\n"
    assert flow(SPLIT + folds).count("split KFold().split(df)") == 1


def test_a_source_that_a_branch_chooses_is_named_so(flow):
    arms = "el".join(f"if name == '{n}':\n    df = pd.read_csv('{n}.csv')\n" for n in range(6))
    output = flow(f"{SPLIT}name = input()\n{arms}train_test_split(df)\n")
    assert "source the rows chosen by `if name == '0'` (the code chooses among 7 values" in output
