"""The ways in which libraries in scikit-learn's style, and their examples, hand rows and models about."""

from textwrap import dedent

import pytest
from linting import PRELUDE

from mlmistakes_lint import check, check_source
from mlmistakes_lint.findings import Models

DATA = """
import copy
import joblib
import vendor
from sklearn import base, inspection, linear_model, metrics, model_selection
from sklearn.utils import validation
df = pd.read_csv("a.csv")
X, y = df.drop(columns="y"), df["y"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
"""
FIT = "model = SVC().fit(X_train, y_train)\n"


def checked(code):
    report = check_source(PRELUDE + DATA + dedent(code))
    assert not report.notices
    return [(each.rule, each.confidence) for each in report.findings], report.models


USES = {
    "a display": "metrics.RocCurveDisplay.from_estimator(model, X_test, y_test)",
    "an old plot": "metrics.plot_confusion_matrix(model, X_test, y_test)",
    "another kind of prediction": "print(accuracy_score(y_test, model.predict_sets(X_test)))",
    "a method by name": "ask = getattr(model, 'decision_function')\nprint(metrics.roc_auc_score(y_test, ask(X_test)))",
    "a metric of survival": "from sksurv.metrics import concordance_index_ipcw as c\nprint(c(y_train, y_test, model.predict(X_test))[0])",
    "a copy": "twin = copy.deepcopy(model)\nmodel = model.fit(X_train, y_train)\nprint(twin.score(X_test, y_test))",
    "parallel calls": "[same] = joblib.Parallel()([joblib.delayed(lambda: model)()])\nprint(same.score(X_test, y_test))",
    "a cached function": "judge = joblib.Memory('c').cache(lambda m: m.score(X_test, y_test))\nprint(judge(model))",
    "checked by keyword": "B, b = validation.check_X_y(X=X_test, y=y_test)\nprint(model.score(B, b))",
    "validated without labels": "print(model.score(validation.validate_data(model, X=X_test, y=None), y_test))",
    "a default": "def judge(B=X_test, **more):\n    print(model.score(B, y_test))\njudge(**vendor.more)",
}  # fmt: skip


@pytest.mark.parametrize("use", USES)
def test_a_use_is_traced_and_a_leak_through_it_is_found(use):
    findings, models = checked(FIT + USES[use])
    assert (findings, models.traced) == ([], models.found)
    leaky = FIT.replace("X_train, y_train", "X, y") + USES[use]
    assert checked(leaky)[0] == [("train-test-overlap", "high")]


@pytest.mark.parametrize(
    "use",
    [
        "inspection.DecisionBoundaryDisplay.from_estimator(model, X_train)",
        "inspection.PartialDependenceDisplay.from_estimator(model, X_train, [0])",
        "model.apply(X_test)",
        "u, v = np.meshgrid(vendor.u, vendor.v)\nmodel.predict(np.array([u.ravel(), v.ravel()]).T)",
        "model.predict(np.arange(0, vendor.end, 0.01).reshape(-1, 1))",
        "model.predict(X_test.values[np.newaxis, ...])",
    ],
)
def test_a_model_that_is_only_applied_is_traced(use):
    assert checked(FIT + use) == ([], Models(1, 1))


def test_a_fit_on_all_rows_is_judged_by_later_folds_of_its_model():
    assert checked("model = SVC().fit(X, y)\ncross_val_score(model, X, y)") == ([], Models(2, 2))
    assert checked("model = SVC().fit(X, y)\ncross_val_score(SVC(), X, y)\nvendor.use(model)")[1] == Models(
        2, 1
    )


def test_a_model_that_cross_validates_itself_is_judged_once_the_code_asks_for_the_scores():
    code = "model = linear_model.LassoCV().fit(X, y)\nprint(model.mse_path_)"
    assert checked(code) == ([], Models(1, 1))
    assert checked("X = StandardScaler().fit_transform(X)\n" + code)[0] == [("fit-before-cv", "high")]


FOLDS = """
for fitting, held in splitter.split(X, y):
    print(SVC().fit(X.iloc[fitting], y.iloc[fitting]).score(X.iloc[held], y.iloc[held]))
"""
OWN_SPLITTER = """
class Blocks(model_selection.BaseCrossValidator):
    {}
splitter = Blocks()
"""


@pytest.mark.parametrize(
    "made",
    [
        "splitter = model_selection.check_cv(vendor.cv)",
        OWN_SPLITTER.format("def _iter_test_indices(self, X, y, groups): yield vendor.block(X)"),
        OWN_SPLITTER.format("def split(self, X, y): yield vendor.before(X), vendor.after(X)"),
    ],
)
def test_whatever_keeps_to_the_protocol_of_splitters_parts_the_rows(made):
    assert checked(made + FOLDS) == ([], Models(1, 1))
    [(rule, _)], _ = checked(made + "\nX = pd.DataFrame(PCA().fit_transform(X))" + FOLDS)
    assert rule == "fit-before-cv"


def test_a_splitter_that_is_seen_to_overlap_is_not_taken_at_its_word():
    split = "def split(self, X, y): rows = np.arange(len(X)); yield rows, rows[-len(X) // 5 :]"
    code = OWN_SPLITTER.format(split) + FOLDS.replace("held", "test")
    assert [rule for rule, _ in checked(code)[0]] == ["train-test-overlap"]


def test_the_row_numbers_that_are_left_of_a_set_are_other_rows():
    code = """
        numbers = list(range(len(X)))
        fitting = np.random.choice(numbers, 100, replace=False)
        held = list(set(numbers) - set(fitting))
        print(SVC().fit(X.iloc[fitting], y.iloc[fitting]).score(X.iloc[held], y.iloc[held]))
    """
    assert checked(code) == ([], Models(1, 1))


def test_a_repeated_number_is_a_column_that_can_be_split():
    code = "A, B, a, b, _, _ = train_test_split(X, y, np.repeat(1.0, vendor.n))\nSVC().fit(A, a).score(B, b)"
    assert checked(code) == ([], Models(1, 1))


def test_the_filters_and_residuals_within_an_own_model_are_its_own_affair():
    code = """
        class Arms:
            def fit(self, X, y):
                self.young = Ridge().fit(X[X.age < 30], y[X.age < 30])
                self.spread = metrics.r2_score(y[X.sex == 1], self.young.predict(X[X.sex == 1]))
                return self

            def predict(self, X):
                return self.young.predict(X[X.town == 2])

        Arms().fit(X, y).predict(X)
    """
    assert checked(code)[1] == Models(1, 1)


def test_an_own_calibrator_may_be_fitted_on_held_out_rows():
    code = FIT + dedent("""
        class Margin:
            def fit(self, X, y):
                self.margin = np.quantile(abs(y - model.predict(X)), 0.9)
                return self

            def predict(self, X):
                return model.predict(X) + self.margin

        A, B, a, b = train_test_split(X_test, y_test)
        Margin().fit(A, a).predict(B)
    """)
    assert checked(code) == ([], Models(2, 2))


def test_keys_that_were_split_twice_part_the_rows_three_ways():
    code = """
        known, unseen = train_test_split(df.patient.unique(), test_size=0.2)
        fitting, tuning = train_test_split(known, test_size=0.1)
        A, V, B = (df[df.patient.isin(each)] for each in (fitting, tuning, unseen))
        model = SVC().fit(A[["u"]], A.y)
        print(model.score(V[["u"]], V.y), model.score(B[["u"]], B.y))
        rest = df[~df.patient.isin(tuning)]
        print(SVC().fit(rest[["u"]], rest.y).score(V[["u"]], V.y))
    """
    assert checked(code) == ([], Models(2, 2))


def test_a_slice_within_the_training_rows_is_a_known_relation():
    assert checked("SVC().fit(X[:1000], y[:1000]).predict(X[0:3])") == ([], Models(1, 1))


def test_a_described_model_takes_its_rows_by_their_names():
    code = """
        from pytorch_tabnet.tab_model import TabNetClassifier
        model = TabNetClassifier()
        model.fit(X_train={}, y_train={})
        print(accuracy_score(y_test, model.predict(X_test)))
    """
    assert checked(code.format("X_train", "y_train")) == ([], Models(1, 1))
    assert checked(code.format("X", "y"))[0] == [("train-test-overlap", "high")]


def test_a_scaling_function_that_is_told_its_parameters_learns_nothing():
    code = """
        from mlxtend.preprocessing import standardize
        A, found = standardize(X_train, return_params=True)
        print(SVC().fit(A, y_train).score(standardize(X_test{}), y_test))
    """
    assert checked(code.format(", params=found")) == ([], Models(1, 1))
    assert checked(code.format(""))[0] == [("fit-on-test", "high")]


DECODING = """
from nilearn.decoding import Decoder
from nilearn.image import index_img
from nilearn.maskers import NiftiMasker
from nilearn.datasets import fetch_haxby
scans = fetch_haxby().func[0]
NiftiMasker().fit()
test_scans = index_img(scans, slice(-30, None))
decoder = Decoder().fit({}, y)
print(accuracy_score(y, decoder.predict(test_scans)))
"""


@pytest.mark.parametrize(
    ("scans", "rules"), [("index_img(scans, slice(0, -30))", []), ("scans", ["train-test-overlap"])]
)
def test_the_examples_of_a_described_library_use_it_by_its_entries(tmp_path, scans, rules):
    files = {
        "pyproject.toml": "",
        "nilearn/__init__.py": "",
        "nilearn/image.py": "import vendor\ndef index_img(imgs, index):\n    return vendor.cut(imgs, index)\n",
        "examples/decode.py": PRELUDE + "import vendor\ny = vendor.labels\n" + DECODING.format(scans),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    report = check([tmp_path], cache=False)
    assert ([each.rule for each in report.findings], report.models) == (rules, Models(1, 1))


def test_points_that_are_made_up_after_the_training_rows_are_none_of_them():
    grid, rows = "grid = np.random.rand(99, 2)\n", "A, a = vendor.load()\n"
    use = "SVC().fit(A, a).predict(grid)"
    assert checked(rows + grid + use)[1] == Models(1, 1)
    assert checked(grid + rows + use)[1] == Models(1, 0)
