"""Why a file is not checked, or not changed. Messages name the cause and leave the path to the caller."""


class SourceError(Exception):
    """The file should be checked and cannot be."""


class SkippedSource(Exception):
    """The file holds no Python, so there is nothing to check."""


class EditError(Exception):
    """The edits cannot be applied without harm to the file."""
