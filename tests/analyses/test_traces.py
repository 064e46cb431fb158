"""A trace holds only the steps that help to see the mistake."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check_source

LOAD = 'df = pd.read_csv("a.csv")\n'
TRAIN = "A, B, a, b = train_test_split(X, df.y)\nRidge().fit(A, a).score(B, b)\n"


def steps(code, rule):
    [finding] = check_source(PRELUDE + LOAD + code, select=[rule]).findings
    return [step.message for step in finding.trace]


@pytest.mark.parametrize(
    ("call", "rule"), [("df.drop(columns='id')", "unassigned-drop"), ("df.dropna()", "discarded-result")]
)
def test_a_result_that_is_thrown_away_is_told_without_the_load(call, rule):
    told = steps(f"{call}\nprint(df)\n", rule)
    assert "the result is thrown away" in told
    assert "the rows are loaded here" not in told


def test_a_call_is_a_step_only_if_its_function_is_written_elsewhere():
    inline = "X = df[['u', 'v']].apply(lambda x: x - x.mean())\n"
    apart = "def centred(x):\n    return x - x.mean()\nX = centred(df[['u', 'v']])\n"
    assert "called from here" not in steps(inline + TRAIN, "statistic-before-split")
    assert "called from here" in steps(apart + TRAIN, "statistic-before-split")
