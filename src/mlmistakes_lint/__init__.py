"""A data-flow linter for ML scripts and notebooks."""

__version__ = "0.1.0"
