import json
import sys

from leaky import LEAK, LEAK_LINE, REPAIRED, SCORE, SCRIPT, SPLIT, notebook, run

COMMIT = ("git", "-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false", "commit")


def test_the_hook_blocks_leaks_in_scripts_and_notebooks(checkout, project, tmp_path, monkeypatch):
    for command in (("git", "init"), ("git", "add", "."), (*COMMIT, "--no-verify", "-m", "Release")):
        run(checkout, *command, check=True)
    revision = run(checkout, "git", "rev-parse", "HEAD").stdout.strip()
    hooks = {"repo": str(checkout), "rev": revision, "hooks": [{"id": "mlmistakes-lint"}]}
    (project / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [hooks]}))
    (project / "pyproject.toml").write_text('[tool.mlmistakes-lint]\nexclude = ["old.py"]\n')
    (project / "old.py").write_text(SCRIPT)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))

    def stage(script, *cells):
        (project / "train.py").write_text(script)
        (project / "study.ipynb").write_text(notebook(*cells))
        run(project, "git", "add", ".", check=True)
        return run(project, sys.executable, "-m", "pre_commit", "run")

    blocked = stage(SCRIPT, SPLIT, LEAK, SCORE)
    assert blocked.returncode == 1, blocked.stdout
    assert f"fit-on-test at train.py:{LEAK_LINE}:" in blocked.stdout
    assert "fit-on-test at study.ipynb:cell 2:1:" in blocked.stdout
    assert "old.py" not in blocked.stdout

    passed = stage(REPAIRED, REPAIRED)
    assert passed.returncode == 0, passed.stdout
    assert "Passed" in passed.stdout
