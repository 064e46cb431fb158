"""Models whose `fit` does not take features and then labels."""

import pytest
from linting import PRELUDE, expect

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models

LOAD = """
from causalml.inference.tree import UpliftTreeClassifier
from snorkel.labeling import PandasLFApplier
from snorkel.labeling.model import LabelModel
from snorkel.utils import probs_to_preds

train, test = train_test_split(pd.read_csv("a.csv"))
"""
VOTES = """
applier = PandasLFApplier(functions)
votes, held = applier.apply(train), applier.apply(df=test)
model = LabelModel()
"""


@pytest.mark.parametrize(
    "code",
    [
        VOTES + "model.fit(L_train=votes)\nprint(model.score(L=held, Y=test.y))",
        VOTES + "model.fit(votes, test.y)\nprint(accuracy_score(test.y, model.predict(held)))",
        VOTES
        + "model.fit(votes)\nprint(accuracy_score(train.y, probs_to_preds(model.predict_proba(votes))))",
        "model = UpliftTreeClassifier('c')\nmodel.fit(train[['u', 'arm']], train.arm, train.y)\n"
        "model.predict(test[['u', 'arm']])",
    ],
)
def test_sound_use_is_traced_and_clean(code):
    report = check_source(PRELUDE + LOAD + code)
    assert report.models == Models(1, 1)
    assert not report.findings


def test_the_outcome_of_an_uplift_tree_comes_third():
    fit = "UpliftTreeClassifier('c').fit(train[['u', 'y']], train['arm'], train['y'])  # expect"
    expect("target-as-feature", LOAD + fit)
