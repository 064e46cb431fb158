"""Cells that are not Python, and that IPython or Databricks runs all the same."""

import pytest
from linting import expect, findings

START = (
    '# %%\nimport pandas as pd\nfrom sklearn.svm import SVC\nSVC().fit(pd.read_csv("a.csv"), labels)\n# %%\n'
)


@pytest.mark.parametrize(
    "cell",
    [
        "ls *.csv",
        "cd {folder}",
        "config InlineBackend.figure_format = 'retina'",
        "prun len(labels)",
        "found = {}\nfound['raw files'] = !ls",
        "%sql SELECT a, b\nFROM customers\nWHERE a > 1",
        ">>> x = 1\n>>> for n in [1,\n...           2]:\n...     print(n)\n...",
        "In [1]: if labels:\n   ...:     print(1)",
    ],
)
def test_it_is_no_syntax_error(cell):
    assert not findings("syntax-error", f"{START}{cell}\n")


def test_code_behind_prompts_is_checked_where_it_stands():
    expect(
        "unassigned-drop",
        '# %%\n>>> df = pd.read_csv("a.csv")\n>>> df.drop(columns="a")  # expect\n>>> print(df)\n',
    )


def test_python_after_a_line_of_sql_is_checked():
    expect(
        "unassigned-drop",
        '# %%\n%sql SELECT 1\ndf = pd.read_csv("a.csv")\ndf.drop(columns="a")  # expect\nprint(df)\n',
    )
