"""Odd and extreme programs are walked to their end, or the user is told why not."""

from mlmistakes_lint import check_source

LOAD = "import pandas as pd\nimport sklearn\ndf = pd.read_csv('a.csv')\n"


def notices(code):
    report = check_source(LOAD + code, select="ALL")
    assert not [each for each in report.findings if each.rule == "syntax-error"]
    assert not [each for each in report.notices if each.fatal]
    return [each.message for each in report.notices]


def test_rows_collected_under_a_test_of_an_empty_tuple():
    assert not notices(
        "kept = []\nfor _, row in df.iterrows():\n    if () == row.x:\n        kept.append(row)\n"
    )
