import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from leaky import LEAK, LEAK_LINE, REPAIRED, SCORE, SCRIPT, SPLIT, notebook, run, run_linter


@pytest.fixture
def action(root):
    return yaml.safe_load((root / "action.yml").read_text())


@pytest.fixture
def run_step(action, project):
    """Runs one of the action's steps as the runner would."""

    def run_step(name, values, **environment):
        [step] = [step for step in action["runs"]["steps"] if step["id"] == name]
        known = {f"inputs.{key}": entry["default"] for key, entry in action["inputs"].items()} | values
        given = {key: known[expression.strip("${ }")] for key, expression in step["env"].items()}
        return run(
            project, "bash", "-eo", "pipefail", "-c", step["run"], env=os.environ | given | environment
        )

    return run_step


@pytest.fixture
def gate(run_step):
    linter = shutil.which("mlmistakes-lint", path=Path(sys.executable).parent)
    return lambda **inputs: run_step(
        "check",
        {
            "steps.install.outputs.linter": linter,
            "steps.install.outputs.libraries": os.getenv("LD_LIBRARY_PATH", ""),
        }
        | {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()},
    )


def test_no_expression_is_pasted_into_a_shell(action):
    assert "${{" not in "".join(step.get("run", "") for step in action["runs"]["steps"])


def test_the_action_installs_the_linter_with_its_extras(run_step, checkout, tmp_path):
    outputs = tmp_path / "outputs"
    runner = {"RUNNER_TEMP": tmp_path, "GITHUB_ACTION_PATH": checkout, "GITHUB_OUTPUT": outputs}
    values = {"steps.python.outputs.python-path": sys.executable, "inputs.extras": "server"}
    result = run_step("install", values, RUNNER_OS="Linux", **runner)
    assert result.returncode == 0, result.stderr
    written = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
    assert os.path.normpath(written["libraries"].split(":")[0]) == str(
        Path(sys.executable).parents[1] / "lib"
    )
    linter = Path(written["linter"])
    assert "fit-on-test" in run(tmp_path, linter, "rule").stdout
    assert run(tmp_path, linter.with_name("python"), "-c", "import pygls").returncode == 0


def test_a_failing_gate_annotates_and_still_writes_sarif(gate, project):
    (project / "train.py").write_text(SCRIPT)
    result = gate(sarif_file="out.sarif")
    assert result.returncode == 1
    assert result.stdout.startswith(f"::error title=MLM101 fit-on-test,file=train.py,line={LEAK_LINE},")
    [found] = json.loads((project / "out.sarif").read_text())["runs"][0]["results"]
    assert found["ruleId"] == "MLM101"


def test_the_gate_takes_paths_and_options_literally(gate, project):
    odd = "-my $(echo notes) *.py"
    (project / odd).write_text(SCRIPT)
    (project / "clean.py").write_text(REPAIRED)
    assert gate(paths="clean.py\n").returncode == 0
    assert f"file={odd}," in gate(paths=f"clean.py\n{odd}\n").stdout
    assert gate(args="--jobs 1\n--fail-on never").returncode == 0


def test_the_gate_fails_if_sarif_cannot_be_written(gate, project):
    (project / "clean.py").write_text(REPAIRED)
    assert gate(sarif_file="clean.py/out.sarif").returncode == 2


@pytest.mark.parametrize(("file", "lowest"), [("github.json", "notice"), ("vscode-tasks.json", "info")])
def test_matchers_read_real_output_at_every_level(root, project, file, lowest):
    (project / "a leak.ipynb").write_text(notebook(SPLIT, LEAK, SCORE))
    early = "X = StandardScaler().fit_transform(df[['area']])\n"
    split = "X_train, X_test, y_train, y_test = train_test_split(X, df['price'])\n"
    (project / "early.py").write_text(SPLIT[: SPLIT.index("X_train")] + early + split + SCORE)
    (project / "note.py").write_text("x = 1  # mlmistakes: ignore[fit-on-test]\n")
    output = run_linter(project, "check", "--format", "concise", "--select", "MLM101,MLM102,MLM002").stdout

    document = json.loads((root / "matchers" / file).read_text())
    matcher = document["tasks"][0]["problemMatcher"] if "tasks" in document else document["problemMatcher"][0]
    pattern = matcher["pattern"] if "tasks" in document else matcher["pattern"][0]
    seen = []
    for line in output.splitlines():
        match = re.match(pattern["regexp"], line)
        path, row, column = (match[pattern[key]] for key in ("file", "line", "column"))
        code = (project / path).read_text().split("\n")[int(row) - 1][int(column) - 1 :]
        level = match[pattern["severity"]] or matcher["severity"]
        rule = match[pattern["message"]].split()[-1]
        seen.append((path, code[:10], level, match[pattern["code"]], rule))
    assert seen == [
        ("a leak.ipynb", "scaler.fit", "error", "MLM101", "[fit-on-test]"),
        ("early.py", "StandardSc", "warning", "MLM102", "[fit-before-split]"),
        ("note.py", "# mlmistak", lowest, "MLM002", "[unused-suppression]"),
    ]


def test_a_baseline_turns_the_gate_green_until_the_next_leak(project):
    """The steps of docs/adopting.md."""
    for number in range(199):
        (project / f"old_{number}.py").write_text(SCRIPT)
    (project / "old.ipynb").write_text(notebook(SPLIT, LEAK, SCORE))
    assert run_linter(project, "check").returncode == 1

    run_linter(project, "check", "--write-baseline", "known.json")
    (project / "pyproject.toml").write_text('[tool.mlmistakes-lint]\nbaseline = "known.json"\n')
    (project / "old.ipynb").write_text(notebook("import os\n", SPLIT, LEAK, SCORE))
    (project / "old_0.py").write_text("\n" + SCRIPT.replace("(X_test)", "(  # Scale.\n    X_test,\n)"))
    green = run_linter(project, "check")
    assert green.returncode == 0
    assert green.stdout.splitlines() == [
        "No new findings in 200 files.",
        "Traced 200 of 200 models.",
        "The baseline hides 200 known findings.",
    ]

    (project / "old_1.py").write_text(REPAIRED)
    (project / "old_2.py").write_text(SCRIPT + SCRIPT)
    red = run_linter(project, "check")
    assert red.returncode == 1
    assert "Found 1 error" in red.stdout
    assert "1 stale in the baseline" in red.stdout
