"""The walk follows data through a project's modules and through the files that its scripts save."""

import pytest
from linting import expect_in_project

SCALE = "def scale(v):\n    return StandardScaler().fit_transform(v)  # expect\n"
TRAIN = "\na, b, ya, yb = train_test_split(X, y)\nSVC().fit(a, ya).score(b, yb)\n"
USE = "\nX, y = load_wine(return_X_y=True)\nX = {}(X)" + TRAIN
PREPARE = 'df = pd.read_csv("raw.csv")\ndf[["v"]] = StandardScaler().fit_transform(df[["v"]]){}\n{}\n'
LOAD = 'df = pd.read_csv({})\nX, y = df[["v"]], df["y"]' + TRAIN
FOUND, SILENT = "  # expect", ""

PROJECTS = {
    "a module": {"tools.py": SCALE, "main.py": "import tools" + USE.format("tools.scale")},
    "a star import": {"tools.py": SCALE, "main.py": "from tools import *" + USE.format("scale")},
    "a src layout with relative imports": {
        "src/lab/__init__.py": "from .steps import scale\n",
        "src/lab/steps.py": SCALE,
        "src/lab/cli/main.py": "from .. import steps" + USE.format("steps.scale"),
        "scripts/run.py": "import lab" + USE.format("lab.scale"),
    },
    "a cycle": {
        "one.py": "from two import *\n" + SCALE,
        "two.py": "from one import *\n",
        "main.py": "from two import scale" + USE.format("scale"),
    },
    "a folder with a library's name": {
        "sklearn/notes.py": "",
        "main.py": SCALE + USE.format("scale"),
    },
    "%run": {"tools.py": SCALE, "main.py": "# %%\n%run tools.py" + USE.format("scale")},
    "a saved table": {
        "prepare.py": PREPARE.format(FOUND, 'df.to_csv("data/ready.csv")'),
        "train.py": LOAD.format('"data/ready.csv"'),
    },
    "a path from a settings module": {
        "paths.py": 'from pathlib import Path\nREADY = Path(__file__).parent / "data" / "ready.csv"\n',
        "steps/prepare.py": "from paths import READY\n" + PREPARE.format(FOUND, "df.to_csv(READY)"),
        "train.py": "import paths\n" + LOAD.format("paths.READY"),
    },
    "a notebook folder beside the scripts": {
        "notebooks/prepare.py": PREPARE.format(FOUND, 'df.to_csv("../data/ready.csv")'),
        "src/train.py": LOAD.format('"data/ready.csv"'),
    },
    "a pickled pair": {
        "prepare.py": "import pickle\n"
        + PREPARE.format(FOUND, 'pickle.dump((df[["v"]], df.y), open("ready.pkl", "wb"))'),
        "train.py": 'import pickle\nwith open("ready.pkl", "rb") as file:\n    X, y = pickle.load(file)'
        + TRAIN,
    },
    "a helper that saves": {
        "prepare.py": "def save_table(table, name):\n    table.to_csv(name)\n"
        + PREPARE.format(FOUND, 'save_table(df, "ready.csv")'),
        "train.py": LOAD.format('"ready.csv"'),
    },
    "a name that is put together": {
        "prepare.py": "SIZE = 64\n" + PREPARE.format(FOUND, 'df.to_csv(f"out/ready_{SIZE}.csv")'),
        "train.py": LOAD.format('"out/ready_64.csv"'),
    },
    "a name that is put together otherwise": {
        "prepare.py": "SIZE = 32\n" + PREPARE.format(SILENT, 'df.to_csv(f"out/ready_{SIZE}.csv")'),
        "train.py": LOAD.format('"out/ready_64.csv"'),
    },
    "a helper that adds the suffix": {
        "prepare.py": 'def keep(table, name):\n    table.to_csv(name + ".csv")\n'
        + PREPARE.format(FOUND, 'keep(df, "ready")'),
        "train.py": LOAD.format('"ready.csv"'),
    },
    "rows for a csv writer": {
        "prepare.py": 'import csv\nwriter = csv.writer(open("ready.csv", "w"))\n'
        + PREPARE.format(FOUND, "writer.writerows(df.values)"),
        "train.py": LOAD.format('"ready.csv"'),
    },
    "the same base name elsewhere": {
        "first/prepare.py": PREPARE.format(SILENT, 'df.to_csv("data/train.csv")'),
        "second/train.py": LOAD.format('"data/train.csv"'),
    },
}


@pytest.mark.parametrize("project", PROJECTS)
def test_the_leak_is_followed(project, tmp_path):
    expect_in_project("fit-before-split", tmp_path, PROJECTS[project])


def test_sides_saved_by_one_script_stay_held_out_in_another(tmp_path):
    files = {
        "split.py": 'p, q = train_test_split(pd.read_csv("raw.csv"))\np.to_csv("p.csv")\nq.to_csv("q.csv")\n',
        "scale.py": 'q = pd.read_csv("q.csv")\nready = StandardScaler().fit_transform(q)  # expect\n',
    }
    expect_in_project("fit-on-test", tmp_path, files)


def test_the_projects_own_prepared_table_is_not_new_data(tmp_path):
    files = {
        "prepare.py": PREPARE.format(SILENT, 'df.to_csv("ready.csv")'),
        "watch.py": 'import joblib\njoblib.load(input()).predict(pd.read_csv("ready.csv"))\n',
    }
    expect_in_project("fit-on-test", tmp_path, files)


def test_a_saved_split_is_not_a_fresh_one(tmp_path):
    files = {
        "train.py": "import joblib\nX, y = load_wine(return_X_y=True)"
        + TRAIN
        + 'joblib.dump((b, yb), "held.pkl")\n',
        "judge.py": 'import joblib\njoblib.load(input()).score(*joblib.load("held.pkl"))\n',
    }
    expect_in_project("resplit-on-retrain", tmp_path, files)
