import os
import tempfile
from pathlib import Path

import pytest

from mlmistakes_lint.project.workspace import Workspace

BAD = "bad()\n"


def paths(place, *arguments):
    return [line.partition(":")[0] for line in place.found(*arguments)]


def test_environments_checkpoints_and_other_files_are_skipped(place):
    skipped = [".ipynb_checkpoints/a.py", ".venv/a.py", "env/lib/a.py", "conda/a.py", "a.txt", "._a.py"]
    place.write(dict.fromkeys([*skipped, "a.py", "env_tools/b.py", ".github/c.py"], BAD))
    place.write({"env/pyvenv.cfg": "", "conda/conda-meta/history": ""})
    assert paths(place) == [".github/c.py", "a.py", "env_tools/b.py"]


def test_gitignore_is_honoured_at_every_level(place):
    files = ["a.py", "out/a.py", "sub/x_tmp.py", "sub/keep_tmp.py", "sub/local.py", "local.py", "mine.py"]
    place.write(dict.fromkeys(files, BAD))
    place.write(
        {".gitignore": "\ufeffout/\r\n*_tmp.py\r\n!\r\n", "sub/.gitignore": "!keep_tmp.py\n/local.py"}
    )
    place.write({".git/info/exclude": "mine.py"})
    assert paths(place) == ["a.py", "local.py", "sub/keep_tmp.py"]
    assert paths(place, "sub") == ["sub/keep_tmp.py"]


def test_named_paths_are_checked_though_left_out_unless_forced(place):
    place.write({"old/a.py": BAD, "out/b.py": BAD, ".gitignore": "out", ".ipynb_checkpoints/c.py": BAD})
    place.settings('exclude = ["old"]')
    assert paths(place) == []
    assert paths(place, "old", "out") == paths(place, "old/a.py", "out/b.py") == ["old/a.py", "out/b.py"]
    assert paths(place, "--force-exclude", "old", "old/a.py", ".ipynb_checkpoints/c.py") == []


@pytest.mark.parametrize("glob", ["old", "old/", "./old", "old/*.py", "**/old/**", "a.py", "{root}/old"])
def test_spellings_of_an_exclude(place, glob):
    place.write({"old/a.py": BAD, "new/b.py": BAD})
    assert paths(place, "--exclude", glob.format(root=place.root)) == ["new/b.py"]


def test_globs_in_settings_start_at_their_file_and_those_in_options_at_the_working_folder(place, monkeypatch):
    place.write({"sub/a.py": BAD, "sub/b.py": BAD, "other/c.py": BAD, "d.py": BAD})
    place.settings('exclude = ["sub/a.py"]')
    monkeypatch.chdir("sub")
    assert paths(place, "..", "--exclude", "../other") == ["../d.py", "b.py"]


def test_a_file_named_twice_is_checked_once(place):
    place.write({"sub/a.py": BAD})
    assert paths(place, ".", "sub", "sub/../sub/a.py") == ["sub/a.py"]


def test_loops_dead_links_pipes_and_missing_paths_are_named_and_the_rest_is_checked(place):
    place.write({"sub/a.py": BAD})
    os.symlink("..", "sub/up")
    os.symlink("loop.py", "loop.py")
    os.symlink("gone", "dead.py")
    os.mkfifo("pipe.py")
    result = place.check(".", "missing.py")
    assert result.exit_code == 2
    assert result.stdout.count("TST101") == 1
    named = [line.split(": ")[1] for line in result.stderr.splitlines()]
    assert named == ["dead.py", "loop.py", "missing.py", "pipe.py"]


def test_a_folder_that_cannot_be_listed_fails_the_run(place, monkeypatch):
    place.write({"locked/a.py": BAD, "b.py": BAD})
    scandir = os.scandir

    def refuse(folder):
        if str(folder).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refuse)
    result = place.check()
    assert (result.exit_code, result.stderr) == (2, "error: locked: cannot be listed: Permission denied\n")
    assert "b.py:1" in result.stdout


def test_a_lone_file_sees_only_its_neighbours_even_in_a_home_folder_under_git(place, monkeypatch):
    place.write({"a.py": BAD, "b.py": "", "__init__.py": "", "deep/c.py": ""})
    monkeypatch.setenv("HOME", str(place.root))
    file = place.root / "a.py"
    assert [path.name for path in Workspace([file]).project_of(file).files] == ["__init__.py", "a.py", "b.py"]
    assert paths(place, "a.py") == ["a.py"]
    assert not Path(".mlmistakes_cache").exists()


def test_roots(place):
    place.write({"a/b.py": "", "lib/pyproject.toml": "", "lib/c/d.py": ""})
    workspace = Workspace([place.root])
    assert workspace.project_of(place.root / "a/b.py").root == place.root
    assert workspace.project_of(place.root / "lib/c/d.py").root == place.root / "lib"
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        (top / "sub").mkdir()
        assert Workspace([top / "sub", top]).project_of(top / "sub/x.py").root == top
        assert Workspace([top / "sub/x.py"]).project_of(top / "sub/x.py").root == top / "sub"
