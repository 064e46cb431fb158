import pytest
from linting import PRELUDE

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models

SURPRISE = """
import surprise
data = surprise.Dataset.load_from_df(pd.read_csv("r.csv")[["user_id", "item_id", "rating"]], None)
whole = data.build_full_trainset()
first, second = surprise.model_selection.train_test_split(data, test_size=0.2)
model = surprise.SVD().fit({})
surprise.accuracy.rmse(model.test(second))
"""
LIGHTFM = """
import lightfm
df = pd.read_csv("r.csv")
ids = lightfm.data.Dataset()
ids.fit(df.user_id, df.item_id)
whole, weights = ids.build_interactions(df.values)
first, second = lightfm.cross_validation.random_train_test_split(whole)
model = lightfm.LightFM().fit(interactions={}, epochs=3)
lightfm.evaluation.precision_at_k(model, second, first).mean()
"""
IMPLICIT = """
import implicit, scipy.sparse
whole = scipy.sparse.load_npz("r.npz")
first, second = implicit.evaluation.train_test_split(whole)
model = implicit.als.AlternatingLeastSquares()
model.fit({})
implicit.evaluation.ndcg_at_k(model, first, second)
"""


@pytest.mark.parametrize("program", [SURPRISE, LIGHTFM, IMPLICIT], ids=["surprise", "lightfm", "implicit"])
@pytest.mark.parametrize(("trained", "rules"), [("first", []), ("whole", ["train-test-overlap"])])
def test_a_recommender_is_judged_by_its_interactions(program, trained, rules):
    report = check_source(PRELUDE + program.format(trained))
    assert report.models == Models(1, 1)
    assert [each.rule for each in report.findings] == rules


def test_surprise_cross_validates():
    code = "from surprise import NMF, Dataset\nfrom surprise.model_selection import cross_validate\n"
    report = check_source(code + "cross_validate(NMF(), Dataset.load_builtin('ml-100k'), cv=3)")
    assert (report.models, list(report.findings)) == (Models(1, 1), [])
