import os
import shutil
import subprocess
from pathlib import Path

import pytest

CACHE = Path(".mlmistakes_cache")


def test_a_second_run_walks_nothing_and_prints_the_same(place):
    place.write({"a.py": 'bad()\nbad()  # mlmistakes: ignore[TST101]\ndata("é.csv")', "b.py": "bad()"})
    arguments = ("check", "--format", "sarif", "--select", "ALL", "--read-data")
    first = place.run(*arguments)
    assert (place.walked, first.stderr) == (["a.py", "b.py"], "note: a.py: é.csv is missing\n")
    second = place.run(*arguments)
    assert (place.walked, second.stdout, second.stderr) == ([], first.stdout, first.stderr)
    place.write({"b.py": "bad()", "a.py": "bad()"})
    place.run(*arguments)
    assert place.walked == ["a.py"]


@pytest.mark.parametrize(
    ("main", "before", "after"),
    [
        ("import helper", {"helper.py": "x = 1"}, {"helper.py": "arm()"}),
        ("import helper", {}, {"helper.py": "arm()"}),
        ("import helper", {"helper.py": ""}, {"sub/helper.py": "arm()"}),
        ("import helper", {"helper.py": b"\xff"}, {"helper.py": "arm()"}),
        ('load("x.csv")', {"prep.py": 'dump("x.csv")'}, {"prep.py": 'dump("x.csv")\narm()'}),
        ('load("x.csv")', {"prep.py": 'dump("y.csv")\narm()'}, {"prep.py": 'dump("x.csv")\narm()'}),
        ('load("x.csv")', {}, {"prep.py": 'dump("x.csv")\narm()'}),
        ('data("x.csv")', {"x.csv": "abc"}, {"x.csv": "bad"}),
        ('data("x.csv")', {}, {"x.csv": "bad"}),
        ("many()", {}, {"pyproject.toml": "[tool.mlmistakes-lint]\nthresholds.many-calls.most = 0"}),
    ],
)
def test_nothing_goes_stale(place, main, before, after):
    arguments = ("sub/main.py", "--select", "ALL", "--read-data")
    place.write(before | {"sub/main.py": f"{main}\nrisky()\n# arm("})
    assert place.found(*arguments) == place.found(*arguments) == []
    assert place.walked == []
    place.write(after)
    assert len(place.found(*arguments)) == 1


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(place):
    place.write({"a.py": "#bad()"})
    assert place.found() == []
    status = os.stat("a.py")
    Path("a.py").write_text("bad() ")
    os.utime("a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert place.found() == ["a.py:1 bad-call"]


def test_an_edited_plug_in_is_run_again(place):
    place.write({"a.py": "bad()"})
    assert "A bad call." in place.check().stdout
    place.install("stand_in", (place.site / "stand_in.py").read_text().replace("A bad call.", "Reworded."))
    assert "Reworded." in place.check().stdout


def test_standard_input_does_not_leak_into_later_runs(place):
    place.write({"a.py": "import helper\narm()", "helper.py": "safe()"})
    assert place.found("--stdin-filename", "helper.py", "-", stdin="risky()") == ["helper.py:1 armed-call"]
    assert place.found() == []
    assert place.found("--stdin-filename", "helper.py", "-", stdin="risky()") == ["helper.py:1 armed-call"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:40], lambda data: b"\xff", lambda data: data.replace(b"bad call", b"lie")]
)
def test_damaged_entries_are_ignored(place, damage):
    place.write({"a.py": "bad()"})
    first = place.check().stdout
    for file in CACHE.glob("*.json"):
        file.write_bytes(damage(file.read_bytes()))
    assert (place.check().stdout, place.walked) == (first, ["a.py"])


def test_a_cache_folder_that_was_copied_in_is_not_believed(place, tmp_path):
    place.write({"a.py": "bad()"})
    place.check()
    CACHE.rename(tmp_path / "theirs")
    shutil.copytree(tmp_path / "theirs", CACHE)
    assert (place.check().exit_code, place.walked) == (1, ["a.py"])


def test_a_file_or_a_link_in_place_of_the_folder_is_left_alone(place, tmp_path):
    place.write({"a.py": "bad()", str(CACHE): "mine"})
    assert (place.check().exit_code, CACHE.read_text()) == (1, "mine")
    CACHE.unlink()
    (tmp_path / "elsewhere").mkdir()
    CACHE.symlink_to(tmp_path / "elsewhere")
    assert (place.check().exit_code, os.listdir(CACHE)) == (1, [])


def test_git_does_not_see_the_cache(place):
    place.write({"a.py": "bad()"})
    subprocess.run(["git", "init", "-q"], check=True)
    place.check()
    assert CACHE.is_dir()
    assert subprocess.check_output(["git", "status", "--porcelain"], text=True) == "?? a.py\n"


def test_no_cache_neither_writes_nor_reads(place):
    place.write({"a.py": "bad()"})
    place.check("--no-cache")
    assert not CACHE.exists()
    place.check()
    place.check("--no-cache")
    assert place.walked == ["a.py"]
