import pytest
from planting import planted, reported

PROJECT = {
    "configs/train.yaml": """
        defaults:
          - _self_
          - data: churn
          - model: plain
          - experiment: searched
        root: data
        seed: ???
    """,
    "configs/data/churn.yaml": """
        path: ${root}/customers.csv
        target: churned
        features: [age, spend]
    """,
    "configs/model/plain.yaml": "_target_: sklearn.linear_model.LogisticRegression",
    "configs/model/search.yaml": """
        _target_: sklearn.linear_model.RidgeClassifierCV
        alphas: [1e-2, 1e0, 1e2]
    """,
    "configs/experiment/searched.yaml": """
        # @package _global_
        defaults:
          - override /model: search
        preparation: {_target_: churn.steps.Preparation, scale: true}
    """,
    "src/churn/__init__.py": "",
    "src/churn/steps.py": """
        class Preparation:
            def __init__(self, scale):
                self.scale = scale

            def apply(self, train, test):
                if not self.scale:
                    return train, test
                scaler = StandardScaler().fit(train)
                return scaler.transform(train), scaler.transform(test)
    """,
    "src/train.py": """
        import hydra
        from hydra.utils import instantiate, to_absolute_path

        @hydra.main(version_base="1.3", config_path="../configs", config_name="train.yaml")
        def main(cfg):
            table = pd.read_csv(to_absolute_path(cfg.data.path))
            X, y = table[list(cfg.data.features)], table[cfg.data.target]
            X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=cfg.seed)
            A, B = instantiate(cfg.preparation).apply(X_train, X_test)
            model = instantiate(cfg.model).fit(A, y_train)
            if cfg.get("report"):
                print(model.score(B, y_test))

        if __name__ == "__main__":
            main()
    """,
}


def test_the_right_project_is_silent(tmp_path):
    assert reported(tmp_path, PROJECT) == []


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("[age, spend]", '[age, spend, "${..target}"]', "target-as-feature"),
        ("[1e-2, 1e0, 1e2]", "[9e-1, 1e0]", "narrow-grid"),
        ("scaler.transform(test)", "scaler.fit_transform(test)", "fit-on-test"),
        ("score(B,", "score(X_test,", "inconsistent-preprocessing"),
        ("fit(train)", "fit(pd.concat([train, test]))", "fit-before-split"),
    ],
)
def test_a_planted_mistake_is_found(tmp_path, old, new, rule):
    assert planted(tmp_path, PROJECT, old, new) == {rule}


def test_an_object_may_be_the_argument_of_another(tmp_path):
    search = """
        _target_: sklearn.model_selection.GridSearchCV
        estimator: {_target_: sklearn.svm.SVC, random_state: "${seed}"}
        param_grid: {C: [0.01, 100]}
    """
    project = {**PROJECT, "configs/model/search.yaml": search}
    found = planted(tmp_path, project, "score(B,", "score(X_test,")
    assert found == {"fit-before-cv", "inconsistent-preprocessing"}


@pytest.mark.parametrize(
    "text", ["defaults: [train]", "a: ${b}\nb: ${a}", "a: ${a}/${a}", "defaults: [{1: 2}, [3], null]", "- 1"]
)
def test_a_configuration_that_makes_no_sense_is_unknown(tmp_path, text):
    assert reported(tmp_path, {**PROJECT, "configs/train.yaml": text}) == []
