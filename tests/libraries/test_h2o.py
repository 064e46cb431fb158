import pytest

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models

START = """
import h2o
import pandas as pd
from h2o.automl import H2OAutoML
from h2o.estimators import H2OGradientBoostingEstimator
from sklearn.preprocessing import StandardScaler
"""
TRAIN = """
train, valid, test = frame.split_frame([0.7, 0.15], seed=1)
model = H2OGradientBoostingEstimator()
model.train(["u", "v"], "y", train, validation_frame=valid)
print(model.model_performance(test))
"""


@pytest.mark.parametrize(
    "code",
    [
        "frame = h2o.import_file('a.csv')\nframe['y'] = frame['y'].asfactor()\nframe.rename({'a': 'u'})"
        + TRAIN,
        "frame = h2o.H2OFrame(pd.read_csv('a.csv'))" + TRAIN,
        "old, new = h2o.import_file('a.csv').split_frame()\nauto = H2OAutoML()\n"
        "auto.train(y='y', training_frame=old)\nprint(auto.leader.predict(new))",
    ],
)
def test_a_model_is_traced_from_its_frame(code):
    report = check_source(START + code)
    assert (report.models, report.findings) == (Models(1, 1), ())


def test_a_leak_before_the_frame_is_split():
    scaled = "frame = h2o.H2OFrame(StandardScaler().fit_transform(pd.read_csv('a.csv')))"
    assert [each.rule for each in check_source(START + scaled + TRAIN).findings] == ["fit-before-split"]
