import errno
import os
from pathlib import Path

import pytest
from reporting import at, finding

from mlmistakes_lint.baseline import BaselineError, apply_baseline, write_baseline
from mlmistakes_lint.findings import Notice, Report

VERSION_1 = Path(__file__).parent / "baselines" / "version-1.json"
"""Never edit this sample: users keep such files, and every release has to read them."""
BASELINE = Path("baseline.json")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit(path="train.py", line=1, statement="scaler . fit ( test )", rule="refit"):
    return finding(at("x", line=line, path=path), statement=statement, rule=rule)


def apply(*findings, checked=("train.py",), rules=("refit",), baseline=BASELINE, notices=()):
    report, baselined, stale = apply_baseline(baseline, Report(1, findings, notices), checked, rules)
    return list(report.findings), baselined, stale


SAMPLE = [fit(), fit("notebooks/étude.ipynb"), fit("notebooks/étude.ipynb", 2)]


@pytest.mark.parametrize(
    "saved",
    [
        bytes,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
    ],
)
def test_version_1_opens_however_it_was_saved(saved):
    BASELINE.write_bytes(saved(VERSION_1.read_bytes()))
    assert apply(*SAMPLE) == ([], 3, 0)


def test_the_file_is_sorted_with_an_entry_a_line():
    write_baseline(BASELINE, SAMPLE)
    assert BASELINE.read_text("utf-8") == VERSION_1.read_text("utf-8")


def test_an_empty_baseline_hides_nothing():
    write_baseline(BASELINE, [])
    assert apply(fit()) == ([fit()], 0, 0)


def test_a_moved_finding_is_known_and_a_second_copy_is_new():
    write_baseline(BASELINE, [fit(line=1)])
    assert apply(fit(line=20), fit(line=30)) == ([fit(line=30)], 1, 0)


@pytest.mark.parametrize("other", [fit("other.py"), fit(statement="pca . fit ( test )"), fit(rule="other")])
def test_another_file_statement_or_rule_is_new(other):
    write_baseline(BASELINE, [fit()])
    assert apply(other) == ([other], 0, 1)


@pytest.mark.parametrize(
    "run", [{"checked": ["other.py"]}, {"rules": ["other"]}, {"notices": (Notice("train.py", "why", True),)}]
)
def test_what_was_not_checked_is_not_stale(run):
    Path("train.py").touch()
    write_baseline(BASELINE, [fit()])
    assert apply(**run) == ([], 0, 0)


def test_the_entries_of_a_deleted_file_are_stale():
    write_baseline(BASELINE, [fit("gone.py")])
    assert apply() == ([], 0, 1)


def test_a_failed_write_leaves_the_old_baseline(monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_baseline(BASELINE, [fit()])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BaselineError, match="No space"):
        write_baseline(BASELINE, [])
    assert apply(fit()) == ([], 1, 0)


def test_the_working_folder_does_not_matter(tmp_path, monkeypatch):
    write_baseline(BASELINE, [fit("src/train.py")])
    Path("src").mkdir()
    Path("link").symlink_to(tmp_path)
    monkeypatch.chdir("src")
    assert apply(fit("train.py"), baseline=Path("../baseline.json")) == ([], 1, 0)
    assert apply(fit("train.py"), baseline=tmp_path / "link" / BASELINE) == ([], 1, 0)


def test_an_undecodable_file_name_is_remembered():
    write_baseline(BASELINE, [fit("caf\udce9.py")])
    assert apply(fit("caf\udce9.py")) == ([], 1, 0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2.*upgrade"),
        ('"format"', '<<<<<<< ours\n"format"', "not valid JSON.*line 2"),
        ('"format"', '"shape"', "not a baseline"),
        ('"count": 1', '"count": -1', "entry 2"),
        ('"path": "train.py"', '"path": null', "entry 2"),
    ],
)
def test_a_damaged_baseline_is_an_error_that_names_the_cause(old, new, cause):
    BASELINE.write_text(VERSION_1.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(BaselineError, match=cause):
        apply()


def test_a_missing_baseline_says_how_to_make_one():
    with pytest.raises(BaselineError, match="--write-baseline"):
        apply()


def test_writing_replaces_a_baseline_even_in_the_middle_of_a_merge():
    BASELINE.write_bytes(b"<<<<<<< ours\n" + VERSION_1.read_bytes())
    write_baseline(BASELINE, [fit()])
    assert apply(fit()) == ([], 1, 0)


def test_writing_spares_a_file_that_is_no_baseline():
    script = Path("train.py")
    script.write_text("import numpy\n")
    with pytest.raises(BaselineError, match="not a baseline"):
        write_baseline(script, [])
    assert script.read_text() == "import numpy\n"


def test_an_unwritable_place_is_an_error():
    with pytest.raises(BaselineError, match="cannot write"):
        write_baseline(Path("missing/baseline.json"), [])
