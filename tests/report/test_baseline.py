import errno
import os
from dataclasses import replace
from pathlib import Path

import pytest
from reporting import at, finding

from mlmistakes_lint.baseline import BaselineError, apply_baseline, write_baseline
from mlmistakes_lint.findings import Notice, Place, Report
from mlmistakes_lint.sources.positions.spelling import canonical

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
    assert BASELINE.read_text("utf-8") == VERSION_1.read_text("utf-8").replace('"version": 1', '"version": 2')


def test_an_empty_baseline_hides_nothing():
    write_baseline(BASELINE, [])
    assert apply(fit()) == ([fit()], 0, 0)


def test_a_moved_finding_is_known_and_a_second_copy_is_new():
    write_baseline(BASELINE, [fit(line=1)])
    assert apply(fit(line=20), fit(line=30)) == ([fit(line=30)], 1, 0)


@pytest.mark.parametrize("other", [fit("other.py"), fit(statement="pca . fit ( test )"), fit(rule="other")])
def test_another_file_statement_or_rule_is_new(other):
    Path("train.py").touch()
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
        ('"version": 1', '"version": 3', "version 3.*upgrade"),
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


def test_a_failed_first_write_leaves_nothing(monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BaselineError, match="No space"):
        write_baseline(BASELINE, [fit()])
    assert os.listdir() == []


def test_writing_spares_what_is_no_regular_file():
    os.mkfifo(BASELINE)
    with pytest.raises(BaselineError, match="not a baseline"):
        write_baseline(BASELINE, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "f(.5, 5., 1E5, 1e+5, 1.E-5, 0XAB, 0xab, 2J, .5j)",
            "f(0.5, 5.0, 1e5, 1e5, 1.0e-5, 0xAB, 0xAB, 2j, 0.5j)",
        ),
        ("f(F'{ a+.5 !r:>{ w }} {d[\"k\"]}')", "f(f\"{a + 0.5!r:>{w}} {d['k']}\")"),
        ("f('a' 'b', U'c', 'x{' f'{y}')", 'f("ab", "c", f"x{{{y}")'),
        (r"f('\xAB\N{dash}', 'it\'s')", r"""f("\xab\N{DASH}", "it's")"""),
        ("f(a=b if c else d, e=-g**2)", "f(a=(b if c else d), e=-(g**2))"),
        ("f((a), ((b)))[(1, 2)]", "f(a, b)[1, 2]"),
        ("assert f(a), 'b'", "assert (\n f(a)\n), (\n 'b'\n)"),
        ("with f(a) as b, c as d:", "with (\n f(a) as b,\n c as d,\n):"),
        ("a = f(b),", "a = (f(b),)"),
    ],
)
def test_a_formatter_changes_nothing(before, after):
    write_baseline(BASELINE, [fit(statement=canonical(before))])
    assert apply(fit(statement=canonical(after))) == ([], 1, 0)


def test_an_edit_is_no_formatting():
    edits = ["f(.5)", "f(5)", "f(5.)", "f(.6)", "f('a b')", "f('ab')", "f('a', 'b')", "f(f'{a}')", "f('{a}')"]
    edits += ["f(a())", "f(a)", "f(A)"]
    for known in edits:
        write_baseline(BASELINE, [fit(statement=canonical(known))])
        assert [each for each in edits if apply(fit(statement=canonical(each)))[1]] == [known]


def test_a_moved_file_keeps_its_entries_and_a_copy_gets_none():
    write_baseline(BASELINE, [fit("train.py"), fit("old.py", statement="a"), fit("old.py", statement="b")])
    moved = [fit("src/train.py"), fit("renamed.py", statement="a"), fit("renamed.py", statement="b")]
    copies = [fit("copy.py"), fit("part.py", statement="a")]
    assert apply(*copies, *moved) == (copies, 3, 0)


def called(path, line=1):
    """A finding at a call of the helper that holds `fit()`."""
    return replace(fit(path, line, "scale ( test )"), stands_for=(Place(fit().location, fit().statement),))


def test_version_1_hides_each_caller_of_a_listed_helper():
    BASELINE.write_bytes(VERSION_1.read_bytes())
    assert apply(called("a.py"), called("b.py"), *SAMPLE[1:]) == ([], 4, 0)


def test_version_1_hides_merged_findings_without_stale_entries():
    BASELINE.write_bytes(VERSION_1.read_bytes())
    merged = replace(fit(), stands_for=tuple(Place(each.location, each.statement) for each in SAMPLE[1:]))
    assert apply(merged) == ([], 1, 0)


@pytest.mark.parametrize("known", [called("b.py"), fit()])
def test_version_2_reports_a_new_caller(known):
    Path("b.py").touch()
    write_baseline(BASELINE, [known])
    assert apply(called("a.py"), known) == ([called("a.py")], 1, 0)
