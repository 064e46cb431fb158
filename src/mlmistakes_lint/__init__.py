"""A data-flow linter for ML scripts and notebooks."""

TYPE_CHECKING = False  # Under `python -m`, even `typing` could be the checked code's.
if TYPE_CHECKING:
    from mlmistakes_lint.findings import Finding, Notice, Report
    from mlmistakes_lint.project.errors import SettingsError
    from mlmistakes_lint.runner.python_api import check, check_source

__version__ = "0.2.0"
__all__ = ["Finding", "Notice", "Report", "SettingsError", "check", "check_source"]

_HOMES = {
    "Finding": "findings",
    "Notice": "findings",
    "Report": "findings",
    "SettingsError": "project.errors",
    "load_ipython_extension": "ipython",
    "unload_ipython_extension": "ipython",
    "check": "runner.python_api",
    "check_source": "runner.python_api",
}


def __getattr__(name: str) -> object:
    """Importing the package stays cheap: each name is loaded when it is first used."""
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
