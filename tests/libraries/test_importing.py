import pytest
from planting import planted, reported

USE = """
table = pd.read_csv("sales.csv")
X_train, X_test, y_train, y_test = train_test_split(table[["age"]], table["sold"])
model = LogisticRegression().fit(step.fit_transform(X_train), y_train)
print(model.score(other.transform(X_test), y_test))
"""
REGISTRY = """
STEPS = {}

def register(name):
    def enter(made):
        STEPS[name] = made
        return made
    return enter
"""
MAKERS = {
    "a dict of classes": 'import sys\nmake = {"scale": StandardScaler}[sys.argv[1]]',
    "a module by name": 'import importlib\nmake = getattr(importlib.import_module("sklearn.preprocessing"), "MinMaxScaler")',
    "a decorator": REGISTRY
    + '@register("scale")\ndef scaler():\n    return StandardScaler()\nmake = STEPS["scale"]',
    "a package that fills its registry": 'from steps import STEPS\nmake = STEPS["scale"]',
    "the class of an object": "class Maker:\n    kind = StandardScaler\n    def get(self):\n        return self.__class__.kind\nmake = Maker().get()",
    "a pipeline that starts empty": 'from sklearn.pipeline import Pipeline\ndef make():\n    made = Pipeline([])\n    made.steps.insert(0, ("scale", StandardScaler()))\n    return made',
}
PACKAGE = {
    "steps/__init__.py": "from .base import STEPS, register\nfrom . import scaling",
    "steps/base.py": REGISTRY,
    "steps/scaling.py": 'from .base import register\n@register("scale")\ndef scaler():\n    return StandardScaler()',
}


@pytest.mark.parametrize("maker", MAKERS)
def test_a_step_that_is_found_by_name_is_known(tmp_path, maker):
    project = {**PACKAGE, "train.py": MAKERS[maker] + "\nstep = other = make()" + USE}
    assert reported(tmp_path, project) == []
    assert planted(tmp_path, project, "other.transform", "make().fit_transform") == {"fit-on-test"}
