import os
import subprocess
import sys

import pandas as pd
import pytest
from tables import customers, lint, messages

from mlmistakes_lint.datafiles import reading

BASE = customers()
TABLE = BASE.assign(refund=BASE.churn * 2.5, città="Zürich, CH")
TRAIN = '\nSVC().fit(df.drop(columns="churn"), df["churn"])\n'
RULES = "target-proxy,useless-feature"


def run(folder, load="pd.read_csv('data.csv')", rules=RULES, **options):
    report = lint(folder, rules, f"import polars as pl\ndf = {load}{TRAIN}", **options)
    return [each.message for each in report.findings], [each.message for each in report.notices]


@pytest.mark.parametrize(
    ("written", "load"),
    [
        ({"encoding": "utf-8-sig", "lineterminator": "\r\n"}, "pd.read_csv(path)"),
        ({"lineterminator": "\r", "quoting": 1}, "pd.read_csv(path, low_memory=False)"),
        ({"sep": ";", "decimal": ","}, "pd.read_csv(path, delimiter=';', decimal=',')"),
        ({"sep": "\t", "encoding": "utf-16"}, "pd.read_table(path, encoding='utf-16')"),
        ({"sep": "|", "encoding": "cp1252"}, "pd.read_csv(path, sep='|', encoding='latin-1')"),
        ({"sep": " "}, r"pd.read_csv(path, sep=r'\s+')"),
        ({"sep": ";"}, "pd.read_csv(path, sep=None, engine='python')"),
        ({"sep": ";"}, "pl.read_csv(path, separator=';')"),
        ({"index": True}, "pd.read_csv(path, index_col=0)"),
        ({"index": True}, f"pd.read_csv(path, usecols={list(TABLE)})"),
        ({"header": False}, f"pd.read_csv(path, header=None, names={list(TABLE)})"),
        ({"compression": "gzip"}, "pd.read_csv(path, compression='gzip')"),
        ({}, "pd.read_csv(path, dtype={'città': str, 'age': np.float32})"),
    ],
)
def test_each_spelling_gives_the_same_findings(tmp_path, written, load):
    plain, _ = run(tmp_path, data=TABLE)
    assert len(plain) == 2
    TABLE.to_csv(tmp_path / "data.csv", **{"index": False, **written})
    assert run(tmp_path, load.replace("path", "'data.csv'")) == (plain, [])


def test_a_title_and_a_footer(tmp_path):
    plain = run(tmp_path, data=TABLE)
    (tmp_path / "data.csv").write_text(f"Export\n{TABLE.to_csv(index=False)}Total\n", encoding="utf-8")
    assert run(tmp_path, "pd.read_csv('data.csv', skiprows=1, skipfooter=1)") == plain


def test_parquet(tmp_path):
    plain, _ = run(tmp_path, data=TABLE)
    TABLE.assign(tags=[[row] for row in range(len(TABLE))]).to_parquet(tmp_path / "data.pq")
    assert run(tmp_path, "pd.read_parquet('data.pq')") == (
        [each.replace(".csv", ".pq") for each in plain],
        [],
    )


@pytest.mark.parametrize(
    ("load", "why"),
    [
        ("pd.read_csv('gone.csv')", "there is no such file"),
        ("pd.read_csv('.')", "not a regular file"),
        ("pd.read_csv('../outside.csv')", "outside the project"),
        ("pd.read_csv('link.csv')", "outside the project"),
        ("pd.read_csv('data.csv', converters={'age': print})", "`converters` is not supported"),
        ("pd.read_csv('data.csv', skiprows=lambda row: row % 2)", "not a literal"),
        ("pd.read_csv('data.csv', sep=guess())", "not a literal"),
        ("pd.read_csv('data.csv', sep='(a+)+b')", "`sep` is not supported"),
        ("pd.read_csv('data.csv', skiprows=1000000000)", "`skiprows` is not supported"),
        ("pd.read_csv('data.csv', **settings())", "not all arguments"),
        ("pd.read_csv('data.csv', encoding='ascii')", "not in the encoding ascii"),
        ("pd.read_csv('data.csv', dtype=int)", "pandas cannot read it"),
        ("pd.read_parquet('data.csv')", "pandas cannot read it"),
    ],
)
def test_a_file_that_is_not_read_is_one_notice(tmp_path, load, why):
    project = tmp_path / "project"
    project.mkdir()
    TABLE.to_csv(tmp_path / "outside.csv")
    (project / "link.csv").symlink_to(tmp_path / "outside.csv")
    found, [notice] = run(project, load + "\ndf.drop(columns='age')", RULES + ",unassigned-drop", data=TABLE)
    assert why in notice
    assert "Zürich" not in notice
    assert len(found) == 1
    assert "drop" in found[0]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "EmptyDataError"),
        (b"Export\nage,churn\n1,0\n", "none of the columns"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"a" * 200_000, "a line of over"),
        (b"a," * 3000, "over 2,000 columns"),
    ],
    ids=["empty", "title", "pointer", "long", "wide"],
)
def test_files_that_hold_no_usable_table(tmp_path, content, why):
    (tmp_path / "data.csv").write_bytes(content)
    found, [notice] = run(tmp_path)
    assert not found
    assert why in notice


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "data.csv")
    assert "not a regular file" in run(tmp_path)[1][0]


@pytest.mark.parametrize(
    ("load", "why"),
    [
        ("pd.read_pickle('data.pkl')", "only the CSV and Parquet readers"),
        ("pd.read_excel('data.xlsx')", "only the CSV and Parquet readers"),
        ("pd.read_sql('select * from t', db)", "only the CSV and Parquet readers"),
        ("pd.read_csv(input())", "its path"),
        ("pd.read_csv(f'{input()}/data.csv')", "its path"),
    ],
)
def test_a_table_that_is_not_read_is_named_with_the_reason(tmp_path, load, why):
    TABLE.to_pickle(tmp_path / "data.pkl")
    findings, [notice] = run(tmp_path, load)
    assert not findings
    assert notice.startswith(f"the table of `{load}` was not read: {why}")


def test_a_loaded_object_that_trains_nothing_is_no_table(tmp_path):
    TABLE.to_csv(tmp_path / "data.csv", index=False)
    assert run(tmp_path, "pd.read_csv('data.csv')\nimport joblib\nmodel = joblib.load('model.pkl')")[1] == []


@pytest.mark.parametrize("limit", [("MOST_ROWS", 400), ("MOST_BYTES", 8_000)])
def test_the_head_of_a_file_proves_only_what_it_can(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(reading, *limit)
    rare = BASE.assign(churn=[0] * 390 + [1] * 210, batch=[1] * 500 + [2] * 100, note="two\nlines")
    code = f"df = pd.read_csv('data.csv'){TRAIN}cross_val_score(SVC(), df[['age', 'spend']], df['churn'])"
    report = lint(tmp_path, "MLM7", code, data=rare)
    assert not report.findings
    assert ["only the first" in each.message for each in report.notices] == [True]
    [message] = messages(tmp_path, "duplicate-rows", code, data=pd.concat([BASE.head(100), BASE]))
    assert "100 of the first" in message


def test_the_cache_follows_the_data(tmp_path):
    assert run(tmp_path, cache=True)[1]
    assert len(run(tmp_path, cache=True, data=TABLE)[0]) == 2
    assert run(tmp_path, cache=True, data=BASE) == ([], [])


def test_without_the_flag_no_data_is_opened_and_pandas_is_not_imported(tmp_path):
    assert run(tmp_path, data=TABLE)[0]
    program = (
        "import sys, mlmistakes_lint\n"
        "opened = []\n"
        "sys.addaudithook(lambda event, args: event == 'open' and opened.append(str(args[0])))\n"
        "mlmistakes_lint.check('.', select='ALL')\n"
        "print('pandas' in sys.modules, *[end in str(opened) for end in ('.csv', 'train.py')])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["False", "False", "True"]
