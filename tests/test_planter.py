"""The planter of mistakes, on a repository of its own."""

import json
import sys

import accuracy
import pytest
from mistakes import MISTAKES
from planter import drawn, outcomes

TABULAR = """\
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
df = pd.read_csv("größe.csv"); df = df.dropna()
X = df.drop(["y", "note"], axis=1)
y = df["y"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
scaler.fit(X_train)
seen = scaler.transform(X_train)
unseen = scaler.transform(X_test)
scaled = LogisticRegression().fit(seen, y_train)
print(roc_auc_score(y_test, scaled.predict_proba(unseen)[:, 1]))
model = LogisticRegression()
model.fit(X_train,
          y_train)
print(recall_score(y_test, model.predict(X_test)))
"""
NETWORK = """\
import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision.datasets import MNIST
train_set, test_set = MNIST("data", train=True), MNIST("data", train=False)
train_loader = DataLoader(train_set)
test_loader = DataLoader(test_set)
net = nn.Sequential(nn.Dropout(), nn.Linear(784, 10))
optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
for x, y in train_loader:
    optimizer.zero_grad()
    nn.functional.cross_entropy(net(x), y).backward()
    optimizer.step()
net.eval()
with torch.no_grad():
    for x, y in test_loader:
        print(nn.functional.cross_entropy(net(x), y))
"""


def notebook(*texts):
    cells = [{"cell_type": "code", "source": text, "metadata": {}, "outputs": []} for text in texts]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def test_each_kind_is_planted_and_found_and_nothing_is_written(tmp_path):
    files = {"table.py": TABULAR, "net.ipynb": notebook("%matplotlib inline", "print 'old'", NETWORK)}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    found = {each.planting.mistake for each in outcomes(drawn([tmp_path], 0)) if each.found}
    assert found == set(MISTAKES)
    assert {each.name: each.read_text("utf-8") for each in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("kind", "clean", "old", "new"),
    [
        ("step-refitted", TABULAR, "StandardScaler()", "Normalizer()"),
        ("step-fitted-on-all", TABULAR, "StandardScaler()", "SimpleImputer(strategy='constant')"),
        ("model-fitted-on-all", TABULAR, "model.predict(X_test)", "other.predict(X_test)"),
        ("target-kept", TABULAR, "y = df", "X = X[['a']]\ny = df"),
        ("result-unassigned", TABULAR, "X = df", "df = load()\nX = df"),
        ("eval-dropped", NETWORK, "nn.Dropout(), ", ""),
        ("zero-grad-dropped", NETWORK, "    optimizer.step()", "    optimizer.step(); net.zero_grad()"),
    ],
)
def test_a_change_that_would_be_harmless_is_not_planted(tmp_path, kind, clean, old, new):
    (tmp_path / "train.py").write_text(clean.replace(old, new), "utf-8")
    assert kind not in {each.mistake.name for each in drawn([tmp_path], 0)}


def test_the_seed_decides_the_order_and_test_code_is_left_out(tmp_path):
    (tmp_path / "train.py").write_text(TABULAR, "utf-8")
    (tmp_path / "test_train.py").write_text(TABULAR, "utf-8")
    first, again, other = ([str(each) for each in drawn([tmp_path], seed)] for seed in (0, 0, 1))
    assert first == again != other
    assert not any("test_train.py" in each for each in first)


def test_a_miss_in_a_traced_model_is_counted(tmp_path, monkeypatch, capsys):
    (tmp_path / "train.py").write_text(TABULAR, "utf-8")
    monkeypatch.setattr("planter._finds", lambda *args: False)
    monkeypatch.setattr(sys, "argv", ["accuracy.py", "--plant", str(tmp_path), "--most", "3"])
    assert accuracy.main() == 0
    assert capsys.readouterr().out.splitlines()[-1].split() == ["all", "0", "3", "0.000", "3", "1.000"]
