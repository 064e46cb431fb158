"""Programs that put a fixable mistake among hazards are run before and after their fixes."""

import random
from textwrap import indent

import pytest
from fix_hazards import MISTAKES
from repairing import repaired

pytestmark = pytest.mark.filterwarnings("ignore")

START = """\
import types
import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectFdr
from sklearn.linear_model import Ridge
from sklearn.metrics import confusion_matrix, recall_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier as Tree
STRICT = {"cv": 2, "error_score": "raise"}
kept = []
"""
LOAD = 'df, test = pd.read_csv("people.csv"), pd.read_csv("test.csv")\n'
SETTINGS = ("{}", "def main():\n{}\nmain()", "for turn in range(2):\n{}", "if len(kept) == 0:\n{}")
PAIRS = 3


def hazards_of(mistake):
    lines = [line.replace(" ;; ", "\n") for line in mistake.hazards.split("\n") if line.strip()]
    return [[part.strip() for part in line.split("|")] for line in lines]


def generate(mistake, hazards, setting):
    before, after = ([each[side] for each in hazards] for side in (0, 1))
    body = LOAD + mistake.start + "\n".join([*before, mistake.wrong, *after, mistake.end])
    return START + setting.format(body if setting == "{}" else indent(body, "    ")) + "\nprint(kept)\n"


def outcome(program):
    variables = {}
    exec(program, variables)
    return variables["kept"]


def name_of(mistake):
    return f"{mistake.rule} {mistake.wrong}"


@pytest.mark.parametrize("mistake", MISTAKES, ids=name_of)
def test_without_hazards_it_is_fixed_and_runs(mistake, folder):
    for setting in SETTINGS[:2]:
        program = generate(mistake, [], setting)
        fixed = repaired(mistake.rule, program, folder)
        assert fixed != program
        assert outcome(fixed) == []


@pytest.mark.parametrize("mistake", MISTAKES, ids=name_of)
def test_no_fix_makes_it_raise_or_changes_other_values(mistake, folder):
    draw, hazards = random.Random(name_of(mistake)), hazards_of(mistake)
    harmed = []
    for chosen in [*([each] for each in hazards), *(draw.sample(hazards, 2) for _ in range(PAIRS))]:
        program = generate(mistake, chosen, draw.choice(SETTINGS))
        fixed = repaired(mistake.rule, program, folder)
        try:
            expected = outcome(program) if fixed != program or len(chosen) == 1 else None
        except Exception:
            assert len(chosen) > 1, program  # Two hazards may not go together.
            continue
        try:
            if fixed != program and outcome(fixed) != expected:
                harmed.append(chosen)
        except Exception as error:
            harmed.append((chosen, error))
    assert not harmed, "\n".join(map(str, harmed))
