"""The accuracy benchmark, on a repository and labels of its own."""

import json
import subprocess
import sys

import accuracy
import pytest

LEAKY = """\
import pandas as pd
from sklearn.svm import SVC
df = pd.read_csv("rows.csv")
model = SVC().fit(df, df["y"])
serve(model)
"""
REPAIRED = LEAKY.replace("fit(df,", 'fit(df[["a"]],')


def commit(clone, text):
    (clone / "train.py").write_text(text)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Change"]):
        subprocess.run([*git, *command], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@pytest.mark.parametrize("place", ["some+one", "some+one/repo"])
def test_the_figures_and_the_missing_clones(tmp_path, monkeypatch, capsys, place):
    clone = tmp_path / place
    clone.mkdir(parents=True)
    file = {"repo": "some/one", "commit": commit(clone, LEAKY), "path": "train.py"}
    label = {"rule": "target-as-feature", "sure": True, "fixed_commit": commit(clone, REPAIRED)}
    labels = {
        "notebooks": [[label, {"rule": "narrow-grid", "sure": True}], [label | {"sure": False}], []],
        "projects": [[label]],
        "reported": [[label | {"rule": "missing-zero-grad"}]],
    }
    for name, lists in labels.items():
        entries = [file | {"labels": each} for each in lists] + [file | {"repo": "not/here", "labels": []}]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, entries)))
    verdicts = [("target-as-feature", "wrong"), ("target-as-feature", "right"), ("narrow-grid", "wrong")]
    judged = [{"path": "train.py", "rule": rule, "verdict": verdict} for rule, verdict in verdicts]
    (tmp_path / "careful.jsonl").write_text(json.dumps(file | {"verdicts": judged}))
    monkeypatch.setattr(accuracy, "LABELS", tmp_path)
    monkeypatch.setattr(accuracy.os, "cpu_count", lambda: None)
    monkeypatch.setattr(sys, "argv", ["accuracy.py", "--clones", str(tmp_path)])

    assert accuracy.main() == 1
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"all 1 1 0.500 1 0.500", "all three 3 1.000", "all 1 0 1.000"} <= set(lines)
    assert {"missing-zero-grad 0 1 0.000", "right 1 1 1", "wrong 1 0 0"} <= set(lines)
    assert "Traced 0 of 1 models: 0.000" in lines
    assert "silent target-as-feature some/one train.py" in lines
    assert lines[-1].startswith("git clone ")
    assert "/not/here " in lines[-1]
