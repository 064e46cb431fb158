"""The tests that `not_yet.txt` lists, by node id, are allowed to fail."""

from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    not_yet = set(Path(__file__).with_name("not_yet.txt").read_text(encoding="utf-8").splitlines())
    for item in items:
        if item.nodeid in not_yet:
            item.add_marker(pytest.mark.xfail(reason="listed in tests/not_yet.txt", strict=False))
