"""The files that a search finds are those that git lists."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from mlmistakes_lint.project.discovery import Discovery

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

FOLDERS = ["", "data/", "data/raw/", "src/", "src/data/", "src/models/", "models/", "x y/", "été.py/"]
FILES = [folder + name for folder in FOLDERS for name in ("a.py", "keep.py", "b.ipynb")]
PATTERNS = """* ** */ **/ /* *.py *.ipynb a.py /a.py keep.py [ak]*.py [!a]*.py ?.py data data/ /data data/*
data/** data/**/ data/*/ **/data **/data/** data/raw data/raw/ data/**/keep.py src src/* src/** src/*/a.py
src/**/*.py */a.py **/a.py models/ /models/ raw *.py/ é* d*a""".split()
PATTERNS += ["x y", "x\\ y/", "a.py  ", "# a.py"]


def git(*arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test", "-c", "protocol.file.allow=always")
    return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True).stdout


def found(top="."):
    return sorted(path.relative_to(Path.cwd()).as_posix() for path in Discovery().walk(Path(top).absolute()))


@pytest.fixture(autouse=True)
def repository(place, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    git("init")


def test_seeded_patterns_agree_with_git_whether_or_not_it_is_installed(place, monkeypatch):
    place.write(dict.fromkeys(FILES, ""))
    chance = random.Random(0)
    for _ in range(150):
        lines = [
            chance.choice(PATTERNS),
            *("!" + each for each in chance.sample(PATTERNS, chance.randint(1, 2))),
        ]
        nested = chance.choice(["", "!"]) + chance.choice(PATTERNS) if chance.random() < 0.4 else ""
        place.write({".gitignore": "\n".join(lines), "src/.gitignore": nested})
        listed = os.fsdecode(git("ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0")
        expected = sorted(set(listed) & set(FILES))
        assert found() == expected, (lines, nested)
        with monkeypatch.context() as without_git:
            without_git.setenv("PATH", "")
            assert found() == expected, (lines, nested, "without git")


@pytest.fixture
def tracked(place):
    place.write({"models/train.py": "bad()", "models/scratch.py": "bad()", "a.py": ""})
    git("add", "models/train.py")
    git("commit", "-m", "Train")
    place.write({".gitignore": "models/"})


def test_a_tracked_file_is_checked_though_ignored(place, tracked, monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", "another")
    assert place.found() == ["models/train.py:1 bad-call"]
    assert not Discovery().is_git_ignored(place.root / "models/train.py")
    assert Discovery().is_git_ignored(place.root / "models/scratch.py")


def test_without_git_a_note_says_what_may_be_missed(place, tracked, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert place.check().stderr == "note: git is not installed, so .gitignore leaves out tracked files too\n"


def test_a_worktree_has_its_own_index_and_shares_the_excludes(place, tracked, tmp_path, monkeypatch):
    place.write({".git/info/exclude": "*.py"})
    git("worktree", "add", str(tmp_path / "tree"))
    monkeypatch.chdir(tmp_path / "tree")
    Path("new.py").touch()
    assert found() == ["models/train.py"]


def test_a_submodule_follows_its_own_repository(place, tracked, tmp_path):
    git("clone", ".", str(tmp_path / "library"))
    git("submodule", "add", str(tmp_path / "library"), "vendor/library")
    git("clone", ".", "ignored/clone")
    git("clone", ".", "other/clone")
    place.write(
        {".gitignore": "*.py\nignored", "vendor/library/.gitignore": "models", "vendor/library/b.py": ""}
    )
    place.write({"vendor/library/models/scratch.py": ""})
    assert found() == [
        "models/train.py",
        "other/clone/models/train.py",
        "vendor/library/b.py",
        "vendor/library/models/train.py",
    ]


def test_the_global_ignore_file_counts(place, tmp_path):
    (tmp_path / "ignore").write_text("mine.py")
    git("config", "--global", "core.excludesFile", str(tmp_path / "ignore"))
    place.write({"mine.py": "", "a.py": ""})
    assert found() == ["a.py"]


def test_a_named_folder_is_searched_though_ignored(place):
    place.write({".gitignore": "out/\nold/**", "out/deep/a.py": "", "old/b.py": ""})
    assert (found(), found("out/deep"), found("old")) == ([], ["out/deep/a.py"], ["old/b.py"])


def test_nothing_that_the_repository_configures_is_run(place, tracked):
    program = place.root / "program"
    program.write_text(f"#!/bin/sh\ntouch '{place.root}/ran'\n")
    program.chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "pager.ls-files", "filter.any.clean"):
        git("config", key, str(program))
    place.write({".gitattributes": "* filter=any", "models/train.py": "bad()\n"})
    assert place.found() == ["models/train.py:1 bad-call"]
    assert not Path("ran").exists()
    git("ls-files", "--others")
    assert Path("ran").exists()


def test_ignore_files_count_outside_a_repository(place):
    shutil.rmtree(".git")
    place.write({".gitignore": "data/**\n!data/**/\n!*.py", "data/raw/a.py": "", "data/b.ipynb": ""})
    assert found() == ["data/raw/a.py"]
