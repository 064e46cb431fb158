"""One small program with one leak, for the tests of the hook, the action, the server and the wheel."""

import json
import subprocess
import sys

SPLIT = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("houses.csv")
X_train, X_test, y_train, y_test = train_test_split(df.drop(columns="price"), df["price"], random_state=0)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
"""
LEAK = "X_test = scaler.fit_transform(X_test)\n"
SCORE = "print(Ridge().fit(X_train, y_train).score(X_test, y_test))\n"
SCRIPT = SPLIT + LEAK + SCORE
LEAK_LINE = SPLIT.count("\n") + 1
REPAIRED = SCRIPT.replace("fit_transform(X_test)", "transform(X_test)")


def notebook(*texts):
    empty = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{**empty, "source": text.splitlines(keepends=True)} for text in texts]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


def run(folder, *command, **options):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, **options)


def run_linter(folder, *arguments):
    return run(folder, sys.executable, "-m", "mlmistakes_lint", *arguments)
