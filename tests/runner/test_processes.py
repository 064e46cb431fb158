"""What only a real process shows: workers, signals, pipes and imports."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mlmistakes_lint import check
from mlmistakes_lint.runner.anchors import Anchors

BALLAST = "#" * 60_000 + "\n"
"""Enough code for workers to be started."""
START = """
import sys
from mlmistakes_lint.cli import main
from mlmistakes_lint.runner import workers
workers.start_method = lambda: {method!r}
main()
"""
METHODS = pytest.mark.parametrize("method", ["spawn", *(["fork"] if sys.platform == "linux" else [])])


def command(method, *arguments):
    return [
        sys.executable,
        "-P",
        "-c",
        START.format(method=method),
        "check",
        "--format",
        "concise",
        *arguments,
    ]


def run(arguments, **options):
    return subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=False, **options)


@METHODS
def test_output_depends_on_neither_workers_nor_order(place, method):
    files = {f"m{number}.py": f"import helper\narm()\nbad()\n{BALLAST}" for number in range(5)}
    place.write(files | {"helper.py": "risky()"})
    alone = [f"{finding.location.path}:{finding.location.region.line}:" for finding in check().findings]
    first = run(command(method, "--jobs", "3", "--no-cache", *reversed(files), "helper.py")).stdout
    assert [line.startswith(start) for line, start in zip(first.splitlines(), alone, strict=True)] == [
        True
    ] * 6
    assert first == run(command(method, "--jobs", "1")).stdout == place.check().stdout


@METHODS
def test_what_workers_index_is_kept_until_a_file_changes(place, method, monkeypatch):
    place.write({f"m{number}.py": f"bad()\n{BALLAST}" for number in range(5)})
    cold = run(command(method, "--jobs", "3")).stdout
    with monkeypatch.context() as patch:
        patch.setattr(Anchors, "symbols", None)
        assert place.check().stdout == cold
    place.write({"m0.py": f"good()\nbad()\n{BALLAST}"})
    assert "m0.py:2:" in run(command(method, "--jobs", "3")).stdout


def test_workers_see_standard_input_and_fixes_in_progress(place):
    result = run(command("spawn", "--fix", "-"), input=BALLAST + "bad()\n")
    assert (result.returncode, result.stdout) == (0, BALLAST + "good()\n")


@METHODS
def test_a_killed_worker_is_replaced(place, method):
    place.write({"a.py": BALLAST + "die()", "b.py": "bad()", "c.py": "bad()"})
    result = run(command(method, "--jobs", "1"))
    assert (result.returncode, result.stdout.count("TST101")) == (2, 2)
    assert result.stderr.startswith("error: a.py: the process that was checking it ended (signal 9")


@contextmanager
def hanging(place, method, ballast):
    """Gives the linter while a rule hangs, then waits until the process that ran the rule is gone."""
    place.write({"a.py": ballast + "hang()"})
    os.mkfifo("hanging")
    with (
        subprocess.Popen(
            command(method),
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        open("hanging") as pipe,
    ):
        assert pipe.readline() == "started\n"
        yield process
        assert pipe.read() == ""


@METHODS
@pytest.mark.parametrize("ballast", ["", BALLAST], ids=["alone", "workers"])
def test_ctrl_c(place, method, ballast):
    with hanging(place, method, ballast) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("interrupted\n", 130)


@METHODS
def test_workers_end_with_a_killed_parent(place, method):
    with hanging(place, method, BALLAST) as process:
        process.kill()
        assert process.communicate(timeout=30)[1] == ""


@pytest.mark.parametrize("format", ["rich", "json"])
def test_a_closed_pipe_ends_quietly(place, format):
    place.write({"a.py": "bad()"})
    reader, writer = os.pipe()
    os.close(reader)
    arguments = command("spawn", "--format", format)
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, timeout=120, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_concurrent_runs_share_a_cache(place):
    place.write({f"m{number}.py": "bad()" for number in range(20)})
    processes = [subprocess.Popen(command("spawn"), stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert {process.communicate(timeout=120)[0] for process in processes} == {place.check().stdout}


def test_checked_files_that_shadow_modules_are_never_imported(place):
    names = ("typing", "click", "signal", "random", "pickle", "libcst")
    place.write({f"{name}.py": "open('imported', 'w')" for name in names} | {"a.py": BALLAST + "bad()"})
    for arguments in (command("spawn"), [sys.executable, "-m", "mlmistakes_lint", "check", "--no-cache"]):
        result = run(arguments)
        assert (result.returncode, result.stderr, os.path.exists("imported")) == (1, "", False)


def imported(*arguments, **options):
    lines = run([sys.executable, "-X", "importtime", "-m", "mlmistakes_lint", *arguments], **options).stderr
    return {line.rpartition("|")[2].strip() for line in lines.splitlines()}


def test_heavy_packages_are_imported_only_when_needed(tmp_path):
    """With the real engine and rules."""
    heavy = {"libcst", "nbformat", "rich", "pandas", "pygls", "multiprocessing"}
    assert imported("--version") & (heavy | {"click"}) == {"click"}
    (tmp_path / "a.py").write_text(
        "import pandas as pd\npd.read_csv('x.csv').drop(columns='a')\nm.fit(X, y)\n"
    )
    assert imported("check", "--format", "json", cwd=tmp_path) & heavy == {"libcst"}
    assert imported("check", "--format", "json", cwd=tmp_path) & (heavy | {"click"}) == {"click"}
