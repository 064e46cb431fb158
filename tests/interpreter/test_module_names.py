"""Modules of the project that have a library's name, or whose text is not there."""

from linting import expect_in_project

SCORED = """
X, y = load_wine(return_X_y=True)
print(make().fit(X, y).score(X, y))  # expect
"""


def test_a_module_that_wraps_a_library_of_its_name_does_not_hide_it(tmp_path):
    files = {
        "shop/__init__.py": "",
        "shop/xgboost.py": "import xgboost\nVERSION = xgboost.__version__",
        "shop/models/__init__.py": "",
        "shop/models/trees.py": "import xgboost\nmake = xgboost.XGBClassifier",
        "train.py": "from shop.models.trees import make" + SCORED,
    }
    expect_in_project("scored-on-train", tmp_path, files)


def test_any_other_module_of_that_name_does(tmp_path):
    files = {
        "shop/__init__.py": "",
        "shop/datasets.py": "make = SVC",
        "shop/train.py": "from datasets import make" + SCORED,
    }
    expect_in_project("scored-on-train", tmp_path, files)


def test_a_compiled_module_is_known_by_its_full_name(tmp_path):
    files = {
        "xgboost/__init__.py": "from .trees import make",
        "xgboost/trees/__init__.py": "from ._compiled import XGBClassifier as make",
        "train.py": "from xgboost import make" + SCORED,
    }
    expect_in_project("scored-on-train", tmp_path, files)
