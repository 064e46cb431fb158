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
    assert flow(SCRIPT).splitlines() == [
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
    assert len(lines) == 8
    for line in lines:
        label = line.split('"')[1]
        assert line.count('"') == 2
        assert not set(re.sub(r"#\d+;|<br>", "", label)) & set("<>[]`#;%")
