"""The Python API. `mlmistakes_lint` exports `check` and `check_source`."""

import contextlib
import io
import os
import tokenize
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlmistakes_lint.findings import Confidence, Report
from mlmistakes_lint.project.discovery import absolute
from mlmistakes_lint.runner.options import Options, words
from mlmistakes_lint.runner.run import Run, finished
from mlmistakes_lint.sources.source import Source

Name = str | os.PathLike[str]
Words = str | Iterable[str]
Text = str | bytes | Source


def check(
    paths: Name | Iterable[Name] = ".",
    *,
    select: Words | None = None,
    extend_select: Words = (),
    ignore: Words = (),
    exclude: Words = (),
    force_exclude: bool = False,
    read_data: bool = False,
    min_confidence: Confidence | None = None,
    jobs: int | None = None,
    cache: bool = False,
    overlays: Mapping[Path, Text] | Mapping[str, Text] | None = None,
) -> Report:
    """Check files and folders, each under its own project's settings, as `mlmistakes-lint check` does.

    `overlays` stand in for files, which need not exist: an editor's unsaved text, or a notebook made by
    `source_from_cells`. They are seen wherever the file is imported, and are checked if `paths` names them.
    For an editor: `check(path, overlays=open_documents, force_exclude=True)`. Calling that on each edit
    is cheap, because the process remembers the trees and the imports of what has not changed.

    Paths in the report are relative to the working folder. A finding may be located in a module that a
    named file imports. A file that cannot be checked gives a fatal notice; bad settings, rule names or
    plug-ins raise `SettingsError`. `jobs` is the most worker processes to start; by default none are.
    Threads may call this at once, and take turns at the analysis.
    """
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1")
    named = [absolute(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    chosen = None if select is None else words(select)
    options = Options(
        chosen,
        words(extend_select),
        words(ignore),
        globs,
        force_exclude,
        read_data,
        jobs,
        cache,
        min_confidence,
    )
    unsaved = {absolute(path): _content(path, text) for path, text in (overlays or {}).items()}
    return finished(Run(named, options, unsaved).report())


def check_source(
    text: Text,
    filename: Name = "source.py",
    *,
    select: Words | None = None,
    extend_select: Words = (),
    ignore: Words = (),
    read_data: bool = False,
    min_confidence: Confidence | None = None,
) -> Report:
    """Check one script, or a notebook's JSON if `filename` ends in `.ipynb`. No cache is touched.

    With a relative `filename` the text stands alone: no settings and no other code are read. With an
    absolute one it stands in for that file, in its project, as an overlay of `check` does.
    """
    path = absolute(filename)
    chosen = None if select is None else words(select)
    options = Options(
        chosen, words(extend_select), words(ignore), read_data=read_data, min_confidence=min_confidence
    )
    run = Run([path], options, {path: _content(path, text)}, on_disk=os.path.isabs(filename))
    return finished(run.report())


def _content(path: Name, text: Text) -> Source | bytes:
    """A string as the bytes that an editor would save: in the encoding that it declares."""
    if not isinstance(text, str):
        return text
    data = text.encode("utf-8", "surrogatepass")
    if not text.isascii() and not os.fspath(path).endswith(".ipynb"):
        with contextlib.suppress(SyntaxError, LookupError):
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            if not encoding.startswith("utf-8"):
                return text.encode(encoding, "replace")
    return data
