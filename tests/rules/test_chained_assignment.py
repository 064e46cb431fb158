"""Changes through a part of a frame, what pandas makes of them, and the pins that excuse them."""

import warnings

import pandas as pd
import pytest
from linting import expect, findings
from nbformat.v4 import new_code_cell, new_notebook, writes

from mlmistakes_lint import check

RULE = "chained-assignment"
LOAD = 'df = pd.read_csv("customers.csv")\n'
WRONG = f'import pandas as pd\n{LOAD}df["age"].fillna(0, inplace=True)\n'
LOST = [
    'df["age"].fillna(0, inplace=True)',
    "df.age.replace(30, 31, inplace=True)",
    'df["age"].clip(0, 40, inplace=True)',
    'df["age"].update(df["debt"])',
    'df.loc[:, "age"].fillna(0, inplace=True)',
    'df[["age", "debt"]].fillna(0, inplace=True)',
    'df["age"][df["debt"] > 1] = 0',
    "df.age[df.age.isna()] = 0",
    'df["age"][0] += 1',
    'df["age"].iloc[0] = 0',
    'df["age"].loc[df["debt"] > 1] = 0',
    'df[df["debt"] > 1]["age"] = 0',
    'df.iloc[0]["age"] = 0',
    'for name in ["age", "debt"]: df[name].fillna(0, inplace=True)',
    "for name in df.columns: df[name].fillna(0, inplace=True)",
]
KEPT = [
    'df["age"] = df["age"].fillna(0)',
    'df["age"] = df["age"].fillna(0, inplace=True)',
    'df.fillna({"age": 0}, inplace=True)',
    'df.loc[df["debt"] > 1, "age"] = 0',
    'df.at[0, "age"] = 0',
    'df["notes"][0]["seen"] = 1',
    'df.loc[0, "notes"]["seen"] = 1',
    'for _, row in df.iterrows(): row["notes"]["seen"] = 1',
    'df.attrs["source"] = "crm"',
    'df.index.rename("row", inplace=True)',
    'age = df["age"]; age.fillna(0, inplace=True); df["age"] = age',
    'parts = {"all": df}; parts["all"].fillna(0, inplace=True)',
    'parts = {"all": df}; parts["all"]["age"] = 0',
]


@pytest.mark.parametrize("line", LOST + KEPT)
def test_only_what_is_lost_is_reported(line):
    expect(RULE, f"{LOAD}{line}{'  # expect' * (line in LOST)}\n")


@pytest.mark.skipif(int(pd.__version__.partition(".")[0]) < 3, reason="it tells of pandas 3")
@pytest.mark.parametrize("line", LOST + KEPT)
def test_pandas_agrees(line):
    df = pd.DataFrame({"age": [30, None, 50], "debt": [1.0, 2, 3], "notes": [{}, {}, {}]})
    before = repr((df, df.attrs))
    with warnings.catch_warnings(action="ignore"):
        exec(line, {"df": df})
    assert (repr((df, df.attrs)) == before) == (line in LOST)


@pytest.mark.parametrize(
    "code",
    [
        'def clean(df):\n    df["age"].fillna(0, inplace=True)  # expect\n    return df',
        f'def clean(table):\n    table["age"][table["age"] < 0] = 0  # expect\n{LOAD}clean(df)',
        'class Job:\n    def run(self):\n        self.rows = pd.read_csv("a.csv")\n'
        '        self.rows.fillna(0, inplace=True)\n        self.rows["age"].ffill(inplace=True)  # expect',
        'def clean(data):\n    data["train"].fillna(0, inplace=True)',
        'book = pd.read_excel("a.xlsx", sheet_name=None)\nbook["May"].dropna(inplace=True)',
        'tables = pd.read_html("a.html")\ntables[0].dropna(inplace=True)\ntables[0]["age"] = 0',
        f"{LOAD}X = df.values\nX[0][1] = 0",
        f'{LOAD}plain = df.to_dict()\nplain["age"][0] = 0',
        f'{LOAD}rows = df.to_dict("records")\nrows[0]["age"] = 0',
        'import polars as pl\ndf = pl.read_csv("a.csv")\ndf["age"][0] = 1',
    ],
)
def test_what_is_a_frame(code):
    expect(RULE, code + "\n")


@pytest.mark.parametrize(
    ("name", "text", "older"),
    [
        ("requirements.txt", "numpy\npandas==2.2.3\n", True),
        ("requirements.txt", "numpy<=1.21.2\npandas\n", True),
        ("requirements.txt", "tensorflow==2.4\npandas\n", True),
        ("requirements.txt", "numpy==1.26.4\ntorch==2.1\npytorch-lightning==1.2\n", False),
        ("requirements.txt", "pandas[excel] >= 1.5, < 3 ; os_name == 'nt'\n", True),
        ("requirements-dev.txt", "Pandas~=2.1\n", True),
        ("requirements/base.txt", "pandas<=2.3.*\n", True),
        ("pyproject.toml", '[project]\ndependencies = ["pandas (>=2,<3.0.0)"]\n', True),
        ("pyproject.toml", '[tool.poetry.dependencies]\npandas = "^2.1"\n', True),
        ("pyproject.toml", '[tool.poetry.dependencies]\npandas = {version = "1.5.3"}\n', True),
        ("pyproject.toml", '[project]\nrequires-python = ">=3.8,<3.11"\n', True),
        ("uv.lock", '[[package]]\nname = "pandas"\nversion = "2.3.0"\n', True),
        ("environment.yml", "dependencies:\n  - conda-forge::pandas=1.4.2=py39h\n", True),
        ("environment.yml", "dependencies:\n  - python=3.9\n  - pandas\n", True),
        (".python-version", "3.10.4\n", True),
        ("requirements.txt", "pandas\nnumpy==1.26\n", False),
        ("requirements.txt", "pandas>=2.1\n# pandas==2.1\ngeopandas==0.14\npandas-stubs==2.1\n", False),
        ("requirements.txt", "pandas==3.0.1\nipython==3.1\nopencv-python==3.4\n", False),
        ("requirements.txt", "pandas>=2,<4,!=2.1\n", False),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.8"\n', False),
        ("pyproject.toml", '[tool.mypy]\npython_version = "3.9"\n', False),
        ("other/requirements.txt", "pandas==2.2.3\n", False),
    ],
)
def test_pins(tmp_path, name, text, older):
    for path, content in {"pyproject.toml": "", "jobs/clean.py": WRONG, name: text}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(content)
    assert len(check(tmp_path, select=RULE).findings) == (not older)


def test_the_cache_follows_the_pins(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "clean.py").write_text(WRONG)
    counts = [len(check(tmp_path, select=RULE, cache=True).findings)]
    for pin in ("pandas==2.1.4\r\n", "pandas==3.0\r\n"):
        (tmp_path / "requirements.txt").write_text(pin, encoding="utf-16")
        counts.append(len(check(tmp_path, select=RULE, cache=True).findings))
    assert counts == [1, 0, 1]


@pytest.mark.parametrize(
    ("version", "first", "reported"),
    [("3.10.12", "", False), ("3.11.0", "", True), ("3.12.1", "%pip install -q 'pandas<3'", False)],
)
def test_a_notebook_says_what_it_runs_on(version, first, reported):
    metadata = {"language_info": {"name": "python", "version": version}}
    text = writes(new_notebook(cells=[new_code_cell(first), new_code_cell(WRONG)], metadata=metadata))
    assert len(findings(RULE, text, "case.ipynb")) == reported
