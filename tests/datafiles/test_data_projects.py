"""`--read-data` where the path is a setting, the file is an export, or the rows are filtered."""

import pandas as pd
import pytest
from linting import PRELUDE
from tables import customers, lint, messages

from mlmistakes_lint import check
from mlmistakes_lint.project.errors import SettingsError

BASE = customers()
TABLE = BASE.assign(refund=BASE.churn * 2.5, region=["north", "south", None] * 200)
TRAIN = '\nSVC().fit(df.drop(columns="churn"), df["churn"])\n'
RULE = "target-proxy"


def run(folder, code, files=None, **options):
    for name, text in (files or {}).items():
        (folder / name).write_text(text)
    report = lint(folder, RULE, code + TRAIN, **options)
    return [each.message for each in report.findings], [each.message for each in report.notices]


@pytest.mark.parametrize(
    "code",
    [
        "import yaml\ncfg = yaml.safe_load(open('params.yaml'))\ndf = pd.read_csv(cfg['data']['path'])",
        "import json, pathlib\ncfg = json.load(open('params.json'))\n"
        "df = pd.read_csv(pathlib.Path(cfg['folder']) / 'data.csv')",
        "import argparse\nparser = argparse.ArgumentParser()\n"
        "parser.add_argument('--data', default='data.csv')\n"
        "df = pd.read_csv(parser.parse_args().data)",
        "import os\ndf = pd.read_csv(os.environ.get('DATA', 'data.csv'))",
        "from paths import DATA\ndf = pd.read_csv(DATA)",
    ],
)
def test_a_path_from_configuration(tmp_path, code):
    files = {
        "params.yaml": "data:\n  path: data.csv\n",
        "params.json": '{"folder": "."}',
        "paths.py": "from pathlib import Path\nDATA = Path(__file__).parent / 'data.csv'\n",
    }
    [found], notices = run(tmp_path, code, files, data=TABLE)
    assert ("600 rows of data.csv" in found, notices) == (True, [])


@pytest.mark.parametrize(
    "export",
    [
        "df = pd.read_sql('select * from customers', db)",
        "df = pd.read_csv('raw.csv').merge(pd.read_csv('refunds.csv'), on='id').dropna(thresh=3)",
        "df = pd.concat([pd.read_csv('may.csv'), pd.read_csv('june.csv')])\ndf = df[df.a > df.b]",
        "df = pd.read_csv('raw.csv')\ndf['refund'] = df['paid'] - df['kept']",
        "df = pd.read_csv('raw.csv').rename(columns={'back': 'refund'})[['age', 'refund', 'churn']]",
        "import crm\ndf = pd.DataFrame(crm.fetch())",
    ],
)
def test_a_table_that_a_script_exports(tmp_path, export):
    files = {"export.py": f"{PRELUDE}{export}\ndf.to_csv('data.csv', index=False)\n"}
    [found], _ = run(tmp_path, "df = pd.read_csv('data.csv')", files, data=TABLE, raw=BASE)
    assert "`refund` alone predicts `churn`" in found
    assert "600 rows of data.csv" in found
    assert not run(tmp_path, "df = pd.read_csv('data.csv').drop(columns='refund')")[0]


def test_an_export_that_has_not_been_run_is_followed_to_its_source(tmp_path):
    files = {"export.py": f"{PRELUDE}pd.read_csv('raw.csv').dropna().to_csv('data.csv')\n"}
    [found], notices = run(tmp_path, "df = pd.read_csv('data.csv')", files, raw=TABLE)
    assert ("400 rows of raw.csv" in found, notices) == (True, [])


@pytest.mark.parametrize(
    "chosen",
    [
        "df[df['age'] > 40]",
        "df.loc[(df.age >= 35) & (50 > df.age)]",
        "df[df['region'] == 'north']",
        "df[~df['region'].isin(['north', 'east'])]",
        "df[df['region'].notna()].dropna()",
        "df.query('age < 50 and region != \"south\"')",
    ],
)
def test_a_filter_keeps_the_rows_that_pandas_keeps(tmp_path, chosen):
    [found], _ = run(tmp_path, f"df = pd.read_csv('data.csv')\ndf = {chosen}", data=TABLE)
    assert f" {len(eval(chosen, {'df': TABLE}))} rows of data.csv" in found


@pytest.mark.parametrize(
    "change",
    [
        "df = df[df['age'] > limit()]",
        "df = df[df['age'] > df['spend']]",
        "df = df[(df['age'] > 60) | (df['age'] < 50)]",
        "df['age'] = df['age'] * 12\ndf = df[df['age'] > 40]",
        "df = df[df['region'] > 3]",
        "df = df.query('age > @limit')",
        "df = df[df['age'] > 500]",
    ],
)
def test_any_other_filter_gives_no_evidence(tmp_path, change):
    assert not run(tmp_path, f"df = pd.read_csv('data.csv')\n{change}", data=TABLE)[0]


def test_a_filter_can_remove_the_mistake(tmp_path):
    data = pd.concat([BASE.assign(copy=0), BASE.head(90).assign(copy=1), BASE.head(90).assign(copy=1)])
    code = "df = pd.read_csv('data.csv')\ntrain_test_split({})"
    assert messages(tmp_path, "duplicate-rows", code.format("df"), data=data)
    assert not messages(tmp_path, "duplicate-rows", code.format("df[df['copy'] == 0]"))


@pytest.mark.parametrize(
    ("load", "key"),
    [
        ("pd.read_csv(sys.argv[1])", "sys.argv[1]"),
        ("pd.read_csv(sys.argv[1])", "train.py:sys.argv[1]"),
        ("pd.read_sql(QUERY, db)", "QUERY"),
        ("pd.read_csv('/mounted/data.csv')", "/mounted/data.csv"),
    ],
)
def test_a_setting_names_the_file(tmp_path, load, key):
    code = f"import sys\nQUERY = 'select * from customers'\ndf = {load}"
    found, [notice] = run(tmp_path, code, data=TABLE, cache=True)
    assert not found
    assert f"`{key.removeprefix('train.py:')}` in the setting `data-files`" in notice
    files = {"pyproject.toml": f'[tool.mlmistakes-lint.data-files]\n"{key}" = "data.csv"\n'}
    [found], notices = run(tmp_path, code, files, cache=True)
    assert ("600 rows of data.csv" in found, notices) == (True, [])


def test_the_setting_stays_inside_the_project(tmp_path):
    TABLE.to_csv(tmp_path / "outside.csv")
    (project := tmp_path / "project").mkdir()
    files = {"pyproject.toml": '[tool.mlmistakes-lint]\ndata-files = {path = "../outside.csv"}\n'}
    assert run(project, "df = pd.read_csv(path)", files) == (
        [],
        [
            "the data file ../outside.csv was not used: it is outside the project; "
            "the setting `data-files` names it under `path`"
        ],
    )


def test_a_setting_that_is_no_path(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.mlmistakes-lint]\ndata-files = {args.data = 'a.csv'}\n")
    (tmp_path / "train.py").touch()
    with pytest.raises(SettingsError, match="in quotes"):
        check(tmp_path)


@pytest.mark.parametrize(("argument", "key"), [("'/mnt/a.csv'", "'/mnt/a.csv'"), ("PATH", "/mnt/a.csv")])
def test_a_known_path_is_a_key_as_written_and_by_its_value(tmp_path, argument, key):
    files = {"pyproject.toml": f'[tool.mlmistakes-lint.data-files]\n"{key}" = "data.csv"\n'}
    [found], notices = run(tmp_path, f"PATH = '/mnt/a.csv'\ndf = pd.read_csv({argument})", files, data=TABLE)
    assert ("600 rows of data.csv" in found, notices) == (True, [])


def test_a_key_that_names_no_load_is_told_where_the_whole_project_is_checked(tmp_path):
    files = {"pyproject.toml": '[tool.mlmistakes-lint.data-files]\npath = "data.csv"\npth = "data.csv"\n'}
    run(tmp_path, "df = pd.read_csv(path)", files, data=TABLE)
    for _ in ("afresh", "from the cache"):
        [notice] = check(tmp_path, read_data=True, cache=True).notices
        assert "the key `pth`" in notice.message
    assert not check(tmp_path / "train.py", read_data=True).notices
    assert not check(tmp_path).notices


def test_no_file_is_asked_for_the_query_of_an_export_that_was_read(tmp_path):
    (tmp_path / "export.py").write_text(f"{PRELUDE}pd.read_sql('select 1', db).to_csv('data.csv')\n")
    run(tmp_path, "df = pd.read_csv('data.csv')", data=TABLE)
    assert not check(tmp_path, read_data=True).notices
