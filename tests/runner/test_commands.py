import json
from pathlib import Path

import pytest

from mlmistakes_lint import SettingsError, __version__, check, check_source
from mlmistakes_lint.sources.source import source_from_cells


def notebook(*cells, language="python"):
    stored = [{"cell_type": "code", "source": code, "metadata": {}, "outputs": []} for code in cells]
    metadata = {"kernelspec": {"name": language, "language": language}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": stored})


@pytest.mark.parametrize(
    ("code", "statuses"),
    [("", "0000"), ("many()\n" * 3, "0010"), ("arm()\nrisky()", "0110"), ("bad()", "1110")],
)
def test_fail_on(place, code, statuses):
    place.write({"a.py": code})
    results = [
        place.check("--select", "ALL", "--fail-on", at) for at in ("error", "warning", "note", "never")
    ]
    assert "".join(str(result.exit_code) for result in results) == statuses
    assert place.check("--select", "ALL").exit_code == int(statuses[1])


def test_a_broken_file_fails_any_gate_and_a_skipped_one_does_not(place):
    place.write({"r.ipynb": notebook("bad()", language="R"), "a.py": ""})
    result = place.run("check", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["files"]) == (0, 1)
    assert result.stderr.startswith("note: r.ipynb: skipped: ")
    place.write({"broken.ipynb": "{"})
    assert place.check("--fail-on", "never").exit_code == 2


def test_the_other_cells_are_checked_after_a_syntax_error(place):
    place.write({"a.ipynb": notebook("x = (", "bad()")})
    assert place.found() == ["a.ipynb:1 syntax-error", "a.ipynb:1 bad-call"]


def test_standard_input(place):
    place.write({"a.py": "bad()"})
    assert place.found("-", "--stdin-filename", "new/b.py", stdin="\nbad()") == ["new/b.py:2 bad-call"]
    assert place.found("-", "--stdin-filename", "a.py", stdin="") == []
    assert place.found("-", stdin=notebook("bad()")) == ["stdin.ipynb:1 bad-call"]
    assert (
        place.found("-", "--stdin-filename", "a.py", "--exclude", "a.py", "--force-exclude", stdin="bad()")
        == []
    )


def test_output_goes_to_a_file(place):
    place.write({"é.py": "bad()"})
    result = place.check("--output", "reports/out.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert Path("reports/out.txt").read_text("utf-8").startswith("é.py:1:1: ")


def test_a_baseline_in_the_settings_hides_old_findings_from_any_folder(place, monkeypatch):
    place.write({"sub/a.py": "bad(1)\n"})
    place.settings('baseline = "known.json"')
    assert place.check("--write-baseline", "known.json").exit_code == 0
    place.write({"sub/a.py": "bad(2)\nbad(1)\n"})
    monkeypatch.chdir("sub")
    assert place.found() == ["a.py:1 bad-call"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check - a.py", "together with other paths"),
        ("check --select ,", "needs at least one rule"),
        ("check --ignore TST1O1", "did you mean 'TST101'?"),
        ("check --jobs 0", "--jobs"),
        ("check --output a.py", "will not write a report over code"),
        ("check --output a.py/x.txt", "cannot write a.py/x.txt"),
        ("check --baseline none.json", "does not exist"),
        ("check --baseline a.json --write-baseline b.json", "cannot be combined"),
        ("rule bad", "unknown rule 'bad'"),
        ("flow missing.py", "missing.py: cannot be read"),
    ],
)
def test_bad_usage(place, arguments, message):
    place.write({"a.py": "bad()"})
    result = place.run(*arguments.split())
    assert (result.exit_code, Path("a.py").read_text()) == (2, "bad()")
    assert message in result.stderr


def test_a_file_name_cannot_act_on_the_terminal(place):
    assert place.check("\x1b[2J\n::error::x.py").stderr.startswith("error: \\x1b[2J\\x0a::error::x.py: ")


def test_version_and_help(place):
    assert place.run("--version").stdout == f"mlmistakes-lint {__version__}\n"
    assert place.run("check", "--help").exit_code == 0


def places(report):
    return [(each.location.path, each.location.cell, each.location.region.column) for each in report.findings]


def test_check_source_stands_alone_unless_its_name_is_absolute(place):
    place.write({"helper.py": "risky()"})
    place.settings('ignore = ["bad-call"]')
    code = "import helper\narm()\nbad()"
    assert places(check_source(code)) == [("source.py", None, 1)]
    assert places(check_source(code, place.root / "new.py")) == [("helper.py", None, 1)]
    assert not Path(".mlmistakes_cache").exists()


def test_text_is_not_decoded_a_second_time(place):
    assert places(check_source("# coding: latin-1\né = 1; bad()")) == [("source.py", None, 8)]


def test_check_sees_unsaved_modules_and_cells(place):
    place.write({"main.py": "import helper\narm()"})
    cells = source_from_cells(place.root / "a.ipynb", [(2, "x = 1"), (4, "bad()")])
    overlays = {"helper.py": "risky()", "a.ipynb": cells, "not_named.py": "bad()"}
    report = check(["main.py", "a.ipynb"], overlays=overlays)
    assert (report.files, places(report)) == (2, [("a.ipynb", 4, 1), ("helper.py", None, 1)])


def test_the_api_raises_for_bad_options_and_tells_of_bad_files(place):
    with pytest.raises(SettingsError, match="did you mean 'bad-call'"):
        check_source("", select="bad-cal")
    (notice,) = check_source("{", "a.ipynb").notices
    assert (notice.path, notice.fatal) == ("a.ipynb", True)
