"""Small programs, in a folder for each rule. That rule reports exactly the lines marked `# expect`.

A program is one script, or a folder, which is checked as a project.
"""

import shutil
from pathlib import Path

import pytest
from linting import expected_lines, findings

from mlmistakes_lint import check

SAMPLES = Path(__file__).parent / "samples"


def named(sample):
    return f"{sample.parent.name}/{sample.stem}"


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*/*.py")), ids=named)
def test_the_marked_lines_are_reported(sample):
    text = sample.read_text(encoding="utf-8")
    reported = {finding.location.region.line for finding in findings(sample.parent.name, text)}
    assert sorted(reported) == expected_lines(text)
    assert bool(reported) != sample.name.startswith("ok_")


@pytest.mark.parametrize(
    "sample", sorted(each for each in SAMPLES.glob("*/*") if any(each.glob("*.py"))), ids=named
)
def test_the_marked_lines_of_a_project_are_reported(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "project"))
    Path("pyproject.toml").touch()
    report = check(select=[sample.parent.name], jobs=1)
    assert not [notice for notice in report.notices if notice.fatal]
    reported = {(each.location.path, each.location.region.line) for each in report.findings}
    assert reported == {
        (path.as_posix(), line)
        for path in Path().rglob("*.py")
        for line in expected_lines(path.read_text(encoding="utf-8"))
    }
    assert bool(reported) != sample.name.startswith("ok_")
