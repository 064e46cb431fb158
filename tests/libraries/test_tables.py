"""The tables of library knowledge, held against the real libraries."""

import importlib
import inspect

import category_encoders
import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.utils.testing import all_estimators as imblearn_estimators
from sklearn import metrics as sklearn_metrics
from sklearn import model_selection
from sklearn.base import is_classifier, is_regressor
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import all_estimators
from sklearn.utils.discovery import all_displays

from mlmistakes_lint.libraries import dispatch  # noqa: F401
from mlmistakes_lint.libraries.estimators.displays import DISPLAYS
from mlmistakes_lint.libraries.handlers import FUNCTIONS
from mlmistakes_lint.libraries.specs import BUILT_IN, built_in
from mlmistakes_lint.libraries.tables import metrics, operations
from mlmistakes_lint.libraries.tables.hyperparameters import GRIDS
from mlmistakes_lint.project.specs import Model, Sampler, Splitter, Transformer, is_class

pytestmark = pytest.mark.filterwarnings("ignore")

MODULES = {
    "sklearn": """base datasets feature_selection inspection metrics model_selection pipeline compose preprocessing utils
        utils.metaestimators utils.parallel utils.validation""",
    "imblearn": "metrics pipeline",
    "category_encoders": "",
    "pandas": "api.indexers",
    "numpy": "random lib.stride_tricks",
    "scipy": "cluster.vq io ndimage signal sparse stats",
    "polars": "selectors",
    "statsmodels": "api formula.api tsa.api tsa.filters.api",
}
REMOVED = {
    *("sklearn.Imputer", "sklearn.RandomizedPCA", "sklearn.load_boston", "sklearn.fetch_mldata"),
    *("sklearn.safe_indexing", "pandas.read_gbq"),
    *(f"sklearn.plot_{name}" for name in "confusion_matrix det_curve partial_dependence".split()),
    *("sklearn.plot_precision_recall_curve", "sklearn.plot_roc_curve"),
    *("numpy.int", "numpy.row_stack"),
}
"""Old code still uses them."""
NOT_IN_THE_TABLE = {
    "composed by handlers": "ColumnTransformer FeatureUnion FrozenEstimator Pipeline",
    "what they learn depends on their arguments": "SparseCoder",
    "they rightly train on unlabelled test rows": "LabelPropagation LabelSpreading SelfTrainingClassifier",
    "they give no features and no predictions": "SpectralBiclustering SpectralCoclustering",
    "their input is no table of rows": "KernelCenterer PatchExtractor",
}

CLASSES = {
    **{f"sklearn.{name}": cls for name, cls in all_estimators()},
    **{f"imblearn.{name}": cls for name, cls in imblearn_estimators()},
    **{f"category_encoders.{name}": getattr(category_encoders, name) for name in category_encoders.__all__},
}
SPLITTERS = {name: spec for name, spec in built_in(Splitter).items() if is_class(name)}
KNOWN = {name: spec for name, spec in BUILT_IN.items() if name in CLASSES}


def names_in(package):
    paths = [package, *(f"{package}.{module}" for module in MODULES[package].split())]
    holders = [importlib.import_module(path) for path in paths]
    classes = {
        "pandas": pd.DataFrame,
        "numpy": np.random.Generator,
        "sklearn": sklearn_metrics.RocCurveDisplay,
    }
    holders += [classes[package]] if package in classes else []
    return {f"{package}.{name}" for holder in holders for name in dir(holder)}


@pytest.mark.parametrize("package", MODULES)
def test_every_listed_name_exists(package):
    listed = {name for name in (*FUNCTIONS, *BUILT_IN) if name.startswith(f"{package}.")}
    missing = listed - names_in(package) - CLASSES.keys() - REMOVED
    # Pipelines are listed once for both packages.
    twins = {"sklearn": "imblearn", "imblearn": "sklearn"}
    shared = {name.partition(".")[2] for name in names_in(twins[package])} if package in twins else set()
    assert listed
    assert not {name for name in missing if name.partition(".")[2] not in shared}


def test_the_estimators_that_the_table_lacks_are_left_out_on_purpose():
    lacking = {name for name, _ in all_estimators() if f"sklearn.{name}" not in {*BUILT_IN, *GRIDS}}
    assert lacking == set(" ".join(NOT_IN_THE_TABLE.values()).split())


def test_every_listed_display_exists():
    assert {f"sklearn.{name}" for name in DISPLAYS} <= {f"sklearn.{name}" for name, _ in all_displays()}


def make(name, **settings):
    cls = CLASSES[name]
    parameters = inspect.signature(cls).parameters
    inner = Ridge() if "Regressor" in name or "Imputer" in name else DecisionTreeClassifier(random_state=0)
    usual = {"random_state": 0, "estimator": inner, "estimators": [("one", inner)], **settings}
    return cls(**{key: value for key, value in usual.items() if key in parameters})


@pytest.mark.parametrize("name", [name for name, spec in KNOWN.items() if isinstance(spec, Model)])
def test_tasks(name):
    model = make(name)
    task = "classifier" if is_classifier(model) else "regressor" if is_regressor(model) else "unsupervised"
    assert KNOWN[name].task == task


def sample(name, seed):
    """Rows of the kind that a step takes. Each seed gives another distribution."""
    rng = np.random.default_rng(seed)
    y = np.arange(60) % 2
    if name.startswith("category_encoders."):
        frame = pd.DataFrame({"a": rng.choice(list("abc"), 60, p=rng.dirichlet([9] * 3))})
        return frame, (frame["a"] == "abc"[seed]).astype(int)
    if name.endswith("Vectorizer"):
        return [" ".join(f"w{n}" for n in rng.integers(seed, 9 + seed, 5)) for _ in y], y
    if name.endswith("FeatureHasher"):
        return [{f"w{n}": 1} for n in rng.integers(0, 9, 60)], y
    if name.endswith("TargetEncoder"):
        return rng.integers(0, 3, (60, 2)), y
    X = rng.gamma(2 + seed, size=(60, 4)) / 20
    X[:, seed] += y
    if name.endswith("VarianceThreshold"):
        X[:, seed] = 1
    if name.endswith(("Imputer", "Indicator", "TfidfTransformer")):
        X[: 5 + 9 * seed, 0] = 0 if name.endswith("Transformer") else np.nan
    return X, y


def step(name):
    size = 1 if name.endswith("PLSSVD") else 2
    return make(
        name,
        n_components=size,
        cv=2,
        k=1,
        n_features_to_select=1,
        max_iter=5,
        n_clusters=2,
        n_features=16,
        max_process=1,
    )


def output_after_fitting(name, seed):
    result = step(name).fit(*sample(name, seed)).transform(sample(name, 2)[0])
    return result.toarray() if hasattr(result, "toarray") else np.asarray(result)


STEPS = [
    name
    for name, spec in KNOWN.items()
    if isinstance(spec, Transformer) and spec.family != "encoder" and hasattr(CLASSES[name], "transform")
]


@pytest.mark.parametrize("name", STEPS)
def test_only_stateless_steps_give_the_same_whatever_they_were_fitted_on(name):
    same = np.array_equal(output_after_fitting(name, 0), output_after_fitting(name, 1))
    assert same == (KNOWN[name].family == "stateless")


@pytest.mark.parametrize("name", STEPS)
def test_only_supervised_steps_need_labels(name):
    X, _ = sample(name, 0)
    if "supervised" in KNOWN[name].traits:
        with pytest.raises((TypeError, ValueError)):
            step(name).fit(X, None)
    else:
        step(name).fit(X, None)


@pytest.mark.parametrize("name", [name for name, spec in KNOWN.items() if isinstance(spec, Sampler)])
def test_only_oversamplers_add_rows(name):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 40, (200, 3)), (np.arange(200) < 40).astype(int)
    X[:40] += 12
    sampler = make(name, categorical_features=[0], estimator=None, cluster_balance_threshold=0.1)
    _, resampled = sampler.fit_resample(X, y)
    assert (resampled.sum() > y.sum()) == KNOWN[name].oversamples


@pytest.mark.parametrize(
    "name", [name for name in SPLITTERS if name.startswith("sklearn.") and "Predefined" not in name]
)
def test_splitters(name):
    spec, cls = SPLITTERS[name], getattr(model_selection, name.partition(".")[2])
    parameters = inspect.signature(cls).parameters
    splitter = cls(**{key: 2 for key in ("p", "n_groups") if key in parameters})
    X, y, groups = np.zeros((40, 1)), np.arange(40) // 20, np.arange(40) % 10
    first, again = ([(list(a), list(b)) for a, b in splitter.split(X, y, groups)] for _ in range(2))
    assert (first != again) == (spec.shuffles == "always")
    assert ("shuffle" in parameters) == (spec.shuffles == "if-asked")
    assert spec.folds == (parameters["n_splits"].default if "n_splits" in parameters else 0)
    assert all(set(groups[a]).isdisjoint(groups[b]) for a, b in first) == (spec.respects == "groups")
    assert all(max(a) < min(b) for a, b in first) == (spec.respects == "time")
    assert ("test_size" in parameters and spec.respects != "time") == spec.holdout


@pytest.mark.parametrize(
    "name", sorted((metrics.METRICS - metrics.RANKING - metrics.TABLES) & {*dir(sklearn_metrics)})
)
def test_only_symmetric_metrics_are_symmetric(name):
    metric, rng = getattr(sklearn_metrics, name), np.random.default_rng(0)
    truth, predicted = 1 + (rng.random(50) < 0.7), 1 + (rng.random(50) < 0.3)
    settings = {
        "fbeta_score": {"beta": 2},
        "mean_pinball_loss": {"alpha": 0.9},
        "mean_tweedie_deviance": {"power": 1},
    }.get(name, {})
    if name == "explained_variance_score":
        predicted = predicted * 2
    same = metric(truth, predicted, **settings) == pytest.approx(metric(predicted, truth, **settings))
    assert same == (name in metrics.SYMMETRIC)


@pytest.mark.parametrize("name", sorted(operations.COPYING))
def test_copying_methods_leave_their_receiver_alone(name):
    frame = pd.DataFrame({"a": [2.5, 2.5, np.nan, 1.5], "b": [1, 1, 2, 3]}, index=[3, 2, 1, 0])
    arguments = {
        "drop": [0], "fillna": [0], "rename": [str], "replace": [1, 9], "astype": [str], "set_index": ["b"],
        "sort_values": ["a"], "clip": [0, 2], "merge": [frame], "query": ["b > 1"], "reindex": [[0]],
        "select_dtypes": [int], "where": [frame > 2], "mask": [frame > 2], "reshape": [-1], "fill_null": [0],
    }.get(name, [])  # fmt: skip
    receivers = (frame, frame.to_numpy(), pl.from_pandas(frame))
    receiver = next((each for each in receivers if hasattr(each, name)), frame)
    before = repr(receiver)
    result = getattr(receiver, name)(*arguments) if hasattr(receiver, name) else getattr(pd, name)(frame)
    assert result is not None
    assert repr(receiver) == before


@pytest.mark.parametrize(
    "scoring",
    [
        name
        for name in sklearn_metrics.get_scorer_names()
        if f"sklearn.{sklearn_metrics.get_scorer(name)._score_func.__name__}" in BUILT_IN
    ],
)
def test_more_is_better_where_the_library_says_so(scoring):
    scorer = sklearn_metrics.get_scorer(scoring)
    spec = BUILT_IN[f"sklearn.{scorer._score_func.__name__}"]
    assert spec.better == ("higher" if scorer._sign > 0 else "lower")
