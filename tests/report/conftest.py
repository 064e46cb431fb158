import pytest


@pytest.fixture(autouse=True)
def ordinary_terminal(monkeypatch):
    """The settings of whoever runs the tests must not colour or resize the output."""
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "60")
