import errno
import json
import os
import subprocess
from pathlib import Path

import pytest

from mlmistakes_lint.runner import changes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("bad()\nx = 1\nbad()\n", "good()\nx = 1\ngood()\n"),
        ("bad(); bad(); bad()", "good(); good(); good()"),
        ("\ufeffé = 1\r\nbad()  # kept\r\n", "\ufeffé = 1\r\ngood()  # kept\r\n"),
        ("swap('risky()')\narm()\n", "safe()\narm()\n"),
        ("bad()  # mlmistakes: ignore[bad-call]\n", None),
        ("swap('(')\n", None),
        ("swap('bad()')\n", "good()\n"),
        ("bad()\nswap('(')\nswap('a')\nswap('(')\nbad()\n", "good()\nswap('(')\na\nswap('(')\ngood()\n"),
    ],
)
def test_the_offered_fixes_are_made_unless_they_break_the_syntax(place, before, after):
    place.write({"a.py": before})
    for _ in range(2):
        result = place.check("--fix")
        assert Path("a.py").read_bytes() == (after or before).encode()
        assert result.stdout == place.check().stdout


def test_one_faulty_fix_among_many_costs_few_checks(place):
    place.write({"a.py": "swap('(')\n" + "bad()\n" * 200})
    place.check("--fix")
    assert Path("a.py").read_text() == "swap('(')\n" + "good()\n" * 200
    assert len(place.walked) < 30


def test_a_fix_may_not_break_the_syntax_even_if_that_rule_is_off(place):
    place.write({"a.py": "swap('(')"})
    assert place.check("--fix", "--ignore", "syntax-error").exit_code == 1
    assert Path("a.py").read_text() == "swap('(')"


def test_a_notebook_keeps_every_other_byte(place):
    cell = {"cell_type": "code", "source": ["x = 1\n", "bad()"], "outputs": [], "metadata": {}}
    text = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}, indent=3)
    place.write({"a.ipynb": text})
    result = place.check("--fix")
    assert (result.exit_code, result.stderr) == (0, "Fixed 1 finding\n")
    assert Path("a.ipynb").read_text() == text.replace("bad", "good")


def test_only_named_files_are_rewritten(place):
    place.write({"helper.py": "risky()", "main.py": "import helper\narm()\nbad()"})
    assert place.found("--fix", "main.py") == ["helper.py:1 armed-call"]
    place.write({"main.py": "import helper\narm()\nbad()"})
    assert place.found("--fix", "helper.py") == []
    assert (Path("helper.py").read_text(), Path("main.py").read_text()[-5:]) == ("safe()", "bad()")


def test_baselined_findings_are_left_alone(place):
    place.write({"a.py": "bad(1)\n"})
    assert place.check("--write-baseline", "known.json").exit_code == 0
    place.write({"a.py": "bad(1)\nbad(2)\n"})
    assert place.check("--baseline", "known.json", "--fix").exit_code == 0
    assert Path("a.py").read_text() == "bad(1)\ngood()\n"


def test_permissions_and_links_stay(place):
    place.write({"real/a.py": "bad()"})
    os.chmod("real/a.py", 0o751)
    os.symlink("real/a.py", "link.py")
    assert place.check("--fix").exit_code == 0
    assert (Path("link.py").is_symlink(), Path("link.py").read_text()) == (True, "good()")
    assert os.stat("real/a.py").st_mode & 0o777 == 0o751


def test_a_full_disk_damages_nothing_and_the_finding_stands(place, monkeypatch):
    place.write({"a.py": "bad()", "b.py": "bad()"})
    failures = iter([OSError(errno.ENOSPC, "No space left on device")])

    def fsync(handle):
        for error in failures:
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    result = place.check("--fix", "--no-cache")
    assert result.exit_code == 2
    assert "error: a.py: not fixed: No space left on device" in result.stderr
    assert [line[:4] for line in result.stdout.splitlines()] == ["a.py"]
    assert {file.name: file.read_text() for file in Path().iterdir() if file.is_file()} == {
        "a.py": "bad()",
        "b.py": "good()",
    }


def test_a_file_that_changed_meanwhile_is_not_overwritten(place, monkeypatch):
    place.write({"a.py": "bad()"})
    write = changes.write
    monkeypatch.setattr(changes, "write", lambda *given: place.write({"a.py": "mine"}) or write(*given))
    result = place.check("--fix")
    assert (result.exit_code, Path("a.py").read_text()) == (2, "mine")
    assert "changed while it was being checked" in result.stderr


def test_a_diff_changes_nothing_and_git_applies_it(place):
    files = {"sub/a b.py": b"# coding: latin-1\r\n\xe9 = 1\x0c\r\nbad()\r\n", "c.py": b"bad()"}
    place.write(files)
    result = place.check("--diff")
    assert (result.exit_code, result.stderr) == (1, "Would fix 2 findings in 2 files\n")
    assert {name: Path(name).read_bytes() for name in files} == files
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=result.stdout_bytes, check=True)
    assert all(Path(name).read_bytes() == data.replace(b"bad", b"good") for name, data in files.items())
    assert place.check("--diff").exit_code == 0


@pytest.mark.parametrize(
    ("text", "fixed", "status"),
    [(b"bad()\r\n", b"good()\r\n", 0), (b"bad(", b"bad(", 1), (b"\xff", b"\xff", 2)],
)
def test_standard_input_comes_back_on_standard_output(place, text, fixed, status):
    place.write({"a.py": "bad()"})
    result = place.check("--fix", "--stdin-filename", "a.py", "-", stdin=text)
    assert (result.stdout_bytes, result.exit_code, Path("a.py").read_text()) == (fixed, status, "bad()")
