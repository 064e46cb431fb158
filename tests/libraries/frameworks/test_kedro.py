import pytest
from planting import planted, reported

PROJECT = {
    "conf/base/catalog.yml": """
        members: {type: pandas.CSVDataset, filepath: data/01_raw/members.csv}
        model: {type: pickle.PickleDataset, filepath: data/06_models/model.pkl}
    """,
    "conf/base/parameters_learning.yml": """
        options: {target: left, features: [age, visits], share: 0.2}
        grid: {C: [0.01, 1, 100]}
    """,
    "src/gym/__init__.py": "",
    "src/gym/pipeline_registry.py": """
        from kedro.framework.project import find_pipelines

        def register_pipelines():
            pipelines = find_pipelines()
            pipelines["__default__"] = sum(pipelines.values())
            return pipelines
    """,
    "src/gym/pipelines/__init__.py": "",
    "src/gym/pipelines/cleaning/__init__.py": "",
    "src/gym/pipelines/cleaning/nodes.py": """
        def clean(members: pd.DataFrame) -> pd.DataFrame:
            members["visits"] = members["visits"].fillna(0)
            return members
    """,
    "src/gym/pipelines/cleaning/pipeline.py": """
        from kedro.pipeline import Node, Pipeline
        from .nodes import clean

        def create_pipeline(**kwargs) -> Pipeline:
            return Pipeline([Node(func=clean, inputs="members", outputs="table", name="clean")])
    """,
    "src/gym/pipelines/learning/__init__.py": "",
    "src/gym/pipelines/learning/nodes.py": """
        def split(table, options):
            X, y = table[options["features"]], table[options["target"]]
            return train_test_split(X, y, test_size=options["share"])

        def scale(train, test):
            scaler = StandardScaler().fit(train)
            return {"train": scaler.transform(train), "test": scaler.transform(test)}

        def search(X, y, grid):
            return GridSearchCV(LogisticRegression(), grid).fit(X, y).best_params_

        def learn(X, y, best):
            return LogisticRegression(**best).fit(X, y)

        def measure(model, X, y):
            print(accuracy_score(y, model.predict(X)))
    """,
    "src/gym/pipelines/learning/pipeline.py": """
        from kedro.pipeline import node, pipeline
        from .nodes import learn, measure, scale, search, split

        def create_pipeline(**kwargs):
            judging = pipeline([node(measure, ["model", "rows", "labels"], None)])
            return pipeline(
                judging, namespace="final", inputs={"model": "model", "rows": "B", "labels": "y_test"}
            ) + pipeline([
                node(learn, dict(X="A", y="y_train", best="best"), "model"),
                node(search, ["X_train", "y_train", "params:grid"], "best"),
                node(split, ["table", "params:options"], ["X_train", "X_test", "y_train", "y_test"]),
                node(scale, ["X_train", "X_test"], {"train": "A", "test": "B"}),
            ])
    """,
}


def test_the_right_project_is_silent(tmp_path):
    assert reported(tmp_path, PROJECT) == []


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("[age, visits]", "[age, visits, left]", "target-as-feature"),
        ("[0.01, 1, 100]", "[0.9, 1, 1.1]", "narrow-grid"),
        ("scaler.transform(test)", "scaler.fit_transform(test)", "fit-on-test"),
        ('"rows": "B"', '"rows": "X_test"', "inconsistent-preprocessing"),
        ("fillna(0)", 'fillna(members["visits"].mean())', "statistic-before-split"),
        ('"labels": "y_test"', '"labels": "y_train"', "misaligned-rows"),
    ],
)
def test_a_planted_mistake_is_found(tmp_path, old, new, rule):
    assert planted(tmp_path, PROJECT, old, new) == {rule}
