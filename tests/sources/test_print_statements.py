import pytest

from mlmistakes_lint import check_source

PROGRAM = """\
from sklearn.metrics import r2_score
def report(model, X, y):
    if X is None: print "nothing", X
    print "R2", r2_score(model.predict(X), y)
print "done"
{}
"""


@pytest.mark.parametrize(
    ("last", "rules"),
    [("", ["syntax-error", "swapped-metric-arguments"]), ("exec code", ["syntax-error"])],
)
def test_print_statements_are_reported_once_and_hide_nothing(last, rules):
    findings = check_source(PROGRAM.format(last), filename="old.py").findings
    assert [each.rule for each in findings] == rules
    assert findings[0].location.region.line == 3


def test_a_notebook_of_python_2_is_one_mistake():
    cells = "# %%\nimport sklearn\nprint 1\n# %%\nprint 2\n# %%\nx = = 3\n"
    assert [each.location.region.line for each in check_source(cells, filename="old.py").findings] == [3, 7]
