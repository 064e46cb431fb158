import os
import shutil
from pathlib import Path

import pytest
from leaky import run

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def outside_any_repository(monkeypatch):
    """Under a git hook, or with the checkout on the path, children would not work on what they are given."""
    for name in list(os.environ):
        if name.startswith("GIT_") or name in ("PYTHONPATH", "FORCE_COLOR"):
            monkeypatch.delenv(name)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def checkout(tmp_path):
    """A copy of what an installation needs, so that building leaves nothing in the real checkout."""
    copy = tmp_path / "checkout"
    for folder in ("src", "rules"):
        shutil.copytree(
            ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for file in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / file, copy)
    return copy


@pytest.fixture
def project(tmp_path):
    """A user's empty repository."""
    folder = tmp_path / "project"
    folder.mkdir()
    run(folder, "git", "init", check=True)
    return folder
