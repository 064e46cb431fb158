import json
import os
import runpy
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from leaky import run, run_linter

from mlmistakes_lint import check

EXAMPLES = Path(__file__).parents[1] / "examples"
EFFECTS = runpy.run_path(str(EXAMPLES / "effects.py"))
PAIRS = EFFECTS["MISTAKES"] + EFFECTS["IN_NETWORKS"]
HEADLINE = ["fit-on-test", "narrow-grid", "random-split-on-time", "target-as-feature", "unassigned-drop"]


def rules_in(path, **options):
    report = check(path, **options)
    assert report.files and not report.notices
    return sorted(finding.rule for finding in report.findings)


def copy(name, folder):
    return shutil.copytree(EXAMPLES / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))


def test_the_project_has_the_five_mistakes_and_its_twin_has_none():
    assert rules_in(EXAMPLES / "mistakes") == HEADLINE
    assert rules_in(EXAMPLES / "repaired") == []


def test_fixing_the_project_gives_its_twin(tmp_path):
    project = copy("mistakes", tmp_path)
    assert run_linter(project, "check", "--fix", "--no-cache").returncode == 0
    for file in project.iterdir():
        assert file.read_bytes() == (EXAMPLES / "repaired" / file.name).read_bytes()


def test_both_projects_run_and_the_mistakes_flatter(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / "make_data.py"), run_name="__main__")
    printed = {}
    for name in ("mistakes", "repaired"):
        monkeypatch.syspath_prepend(EXAMPLES / name)
        for script in ("train_churn.py", "tune_forest.py"):
            runpy.run_path(str(EXAMPLES / name / script), run_name="__main__")
        del sys.modules["features"]
        notebook = nbformat.read(EXAMPLES / name / "forecast.ipynb", 4)
        nbformat.validate(notebook)
        exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), {})
        printed[name] = [
            float(line.split(": ")[1].split()[0]) for line in capsys.readouterr().out.splitlines()
        ]
    (*flattering, small_error), (*honest, error) = printed.values()
    assert min(flattering) > 0.95 and max(honest) < 0.85
    assert small_error < error / 2


def test_every_pair_is_measured():
    folders = {script.parent.name for script in (EXAMPLES / "pairs").glob("*/wrong.py")}
    assert folders == {mistake.folder for mistake in PAIRS}


@pytest.mark.parametrize("mistake", PAIRS, ids=lambda mistake: mistake.folder)
def test_only_the_wrong_script_of_a_pair_is_reported(mistake):
    folder = EXAMPLES / "pairs" / mistake.folder
    assert rules_in(folder / "wrong.py", extend_select=[mistake.rule]) == [mistake.rule]
    assert rules_in(folder / "right.py", extend_select=[mistake.rule]) == []


def test_each_leak_raises_the_score_and_the_lost_component_lowers_it(tmp_path):
    command = (sys.executable, EXAMPLES / "effects.py", "--seeds", "3", "--plot", "effects.png")
    rows = [line.split("|") for line in run(tmp_path, *command, check=True).stdout.splitlines()[2:]]
    higher = {row[2].strip(" `"): float(row[3]) > float(row[4]) for row in rows}
    assert higher == {each.rule: each.rule != "unchecked-pca" for each in EFFECTS["MISTAKES"]}
    assert (tmp_path / "effects.png").read_bytes().startswith(b"\x89PNG")


def test_the_plug_in_works_once_installed(tmp_path, monkeypatch):
    plugin, target = copy("plugin", tmp_path), tmp_path / "installed"
    run(tmp_path, sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, plugin, check=True)
    monkeypatch.setenv("PYTHONPATH", str(target), prepend=os.pathsep)
    rule = runpy.run_path(str(plugin / "house_rules.py"))["TinyTestSet"]
    for name in ("wrong", "right"):
        (tmp_path / f"{name}.py").write_text("if True:" + getattr(rule, name))

    def reported():
        result = run_linter(tmp_path, "check", "wrong.py", "right.py", "--format", "json")
        return [(each["path"], each["code"]) for each in json.loads(result.stdout)["findings"]]

    assert reported() == [("wrong.py", "HOUSE101")]
    (tmp_path / "pyproject.toml").write_text(
        "[tool.mlmistakes-lint.thresholds.tiny-test-set]\nleast-share = 0.3"
    )
    assert reported() == [("right.py", "HOUSE101"), ("wrong.py", "HOUSE101")]
