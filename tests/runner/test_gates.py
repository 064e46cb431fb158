"""A gate never passes unseen, and writes only where it should."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from mlmistakes_lint import SettingsError, check, check_source
from mlmistakes_lint.runner import union

BAD = "bad()\n"
WITH_BASELINE = '[tool.mlmistakes-lint]\nbaseline = "known.json"\n'


def test_a_search_that_finds_nothing_fails_and_spares_the_baseline(place):
    place.write({"empty/notes.txt": "", "old/a.py": BAD})
    place.check("--write-baseline", "known.json")
    known = Path("known.json").read_text()
    for arguments in (["empty"], ["--exclude", "old"], ["empty", "--write-baseline", "known.json"]):
        result = place.check(*arguments, "--fail-on", "never")
        assert result.exit_code == 2
        assert "no script or notebook was found" in result.stderr
    assert Path("known.json").read_text() == known
    assert place.check("empty", "old").exit_code == 1
    assert place.check("--force-exclude", "--exclude", "old", "old/a.py").exit_code == 0


@pytest.mark.parametrize("paths", [[], ["ml"], ["ml/a.py", "tools/b.py"], ["ml", "tools"], ["ml/lib/c.py"]])
def test_each_project_has_its_own_baseline_whatever_is_named(place, paths):
    files = dict.fromkeys(["ml/a.py", "ml/lib/c.py", "tools/b.py"], BAD)
    place.write(files | {"ml/lib/pyproject.toml": "[tool.mlmistakes-lint]"})
    place.check("ml", "--write-baseline", "ml/known.json")
    place.check("tools", "--write-baseline", "known.json")
    place.write({"pyproject.toml": WITH_BASELINE, "ml/pyproject.toml": WITH_BASELINE})
    report = json.loads(place.run("check", "--format", "json", "--fix", *paths).stdout)
    assert (report["findings"], report["baselined"], report["stale"]) == ([], report["files"], 0)
    assert {name: Path(name).read_text() for name in files} == files


def test_a_baseline_does_not_reach_out_of_its_project(place):
    place.write({"ml/a.py": BAD, "b.py": BAD})
    place.check("--write-baseline", "ml/known.json")
    place.write({"ml/pyproject.toml": WITH_BASELINE})
    assert place.found() == ["b.py:1 bad-call"]


@pytest.fixture
def outside(place, tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "a.py").write_text(BAD)
    place.write({"own.py": BAD})
    os.symlink(folder, "linked")
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"a.py": BAD}


@pytest.mark.parametrize("named", [".", "link.py", "linked", "linked/a.py"])
def test_no_fix_goes_through_a_link_out_of_the_project(place, outside, named):
    os.symlink(outside / "a.py", "link.py")
    result = place.check("--fix", named)
    assert (result.exit_code, result.stdout.count("TST101")) == (2, 1)
    assert "outside the project" in result.stderr


def test_a_fix_says_that_it_parts_hard_links(place, outside):
    os.link(outside / "a.py", "hard.py")
    result = place.check("--fix")
    assert (result.exit_code, Path("hard.py").read_text()) == (0, "good()\n")
    assert "hard.py: fixed, but its other hard links" in result.stderr


@pytest.mark.parametrize("option", ["--write-baseline", "--output"])
@pytest.mark.parametrize("name", ["link.json", "linked/new.json"])
def test_no_baseline_or_report_goes_through_such_a_link(place, outside, option, name):
    os.symlink(outside / "new.json", "link.json")
    result = place.check(option, name)
    assert result.exit_code == 2
    assert "out of the project" in result.stderr
    place.check(option, outside.parent / "named.json")
    assert (outside.parent / "named.json").exists()


def test_no_cache_goes_through_such_a_link(place, outside):
    os.symlink(outside, ".mlmistakes_cache")
    assert place.found() == ["own.py:1 bad-call"]


@pytest.mark.parametrize("arguments", [["check", "a.py"], ["check", "--fix", "-"], ["rule"], ["--help"]])
def test_a_closed_standard_output_gives_no_traceback(place, arguments):
    place.write({"a.py": BAD})
    command = [sys.executable, "-m", "mlmistakes_lint", *arguments]
    reading, writing = os.pipe()
    os.close(reading)
    piped = subprocess.run(command, input=b"x = 1", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert piped.stderr == b""
    closed = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *command], input=b"", capture_output=True)
    said = b"error: cannot write the report: standard output is closed\n"
    assert closed.stderr == (b"" if "--help" in arguments else said)


def test_a_closed_standard_error_costs_no_report(place):
    place.write({"a.py": BAD})
    command = ["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-m", "mlmistakes_lint", "check"]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, b"bad-call" in result.stdout) == (1, True)


def test_an_interrupt_during_start_up_gives_no_traceback(place):
    (place.site / "click.py").write_text("raise KeyboardInterrupt")
    result = subprocess.run([sys.executable, "-m", "mlmistakes_lint", "check"], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"interrupted\n")


@pytest.fixture
def unsure(place, monkeypatch):
    """Three findings, from the least sure to the surest."""
    by_file, grades = union.by_file, {1: "low", 2: "medium", 3: "high"}

    def graded(*arguments):
        return {
            path: [replace(each, confidence=grades[each.location.region.line]) for each in findings]
            for path, findings in by_file(*arguments).items()
        }

    monkeypatch.setattr(union, "by_file", graded)
    place.write({"a.py": BAD * 3})


@pytest.mark.parametrize(
    ("setting", "option", "shown"),
    [
        (None, None, ["medium", "high"]),
        (None, "low", ["low", "medium", "high"]),
        ("high", None, ["high"]),
        ("high", "medium", ["medium", "high"]),
    ],
)
def test_min_confidence(place, unsure, setting, option, shown):
    place.settings(f'min-confidence = "{setting}"' if setting else "")
    given = ["--min-confidence", option] if option else []
    report = json.loads(place.run("check", "--format", "json", *given).stdout)
    assert [each["confidence"] for each in report["findings"]] == shown
    [sarif] = json.loads(place.run("check", "--format", "sarif", *given).stdout)["runs"]
    assert [each["properties"]["confidence"] for each in sarif["results"]] == shown
    assert [each.confidence for each in check(min_confidence=option).findings] == shown
    alone = check_source(BAD * 3, place.root / "a.py", min_confidence=option)
    assert [each.confidence for each in alone.findings] == shown


def test_an_unknown_confidence_is_refused(place):
    assert "'low', 'medium', 'high'" in place.check("--min-confidence", "sure").stderr
    with pytest.raises(SettingsError, match="low, medium, high"):
        check(min_confidence="sure")
    place.settings('min-confidence = "sure"')
    assert "min-confidence must be one of low, medium, high" in place.check().stderr


MOVING = """
from mlmistakes_lint.rule import Problem
from stand_in import Base

class Moved(Base):
    name, code, level, triggers = "moved-call", "TST103", "warning", ("misuse(",)

    def check(self, flow):
        inner = next((site for name, site in flow.called if name == "inner"), None)
        return [Problem(site, "Misused.", moved_from=inner) for name, site in flow.called if name == "misuse"]
"""
CALLER = "import helper\nmisuse()\n"


def test_a_finding_that_moved_to_the_caller_stays_known_and_silenced(place):
    place.install("moving", MOVING)
    entry = {"path": "helper.py", "rule": "moved-call", "statement": "inner ( )", "count": 1}
    old = {"format": "mlmistakes-lint baseline", "version": 1, "findings": [entry]}
    place.write({"helper.py": "inner()", "a.py": CALLER, "b.py": CALLER, "known.json": json.dumps(old)})
    for named in (".", "helper.py"):
        report = json.loads(place.run("check", named, "--format", "json", "--baseline", "known.json").stdout)
        assert (report["findings"], report["baselined"], report["stale"]) == ([], 2, 0)

    place.check("--write-baseline", "known.json")
    place.write({"c.py": CALLER})
    assert place.found("--baseline", "known.json") == ["c.py:2 moved-call"]

    place.write({"helper.py": "inner()  # mlmistakes: ignore[moved-call]"})
    for named in (".", "a.py", "helper.py"):
        assert place.found(named, "--extend-select", "unused-suppression") == []
