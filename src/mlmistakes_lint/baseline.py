"""Baselines: a file of known findings, so that only new ones fail a build."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from mlmistakes_lint.findings import Finding, Report

_FORMAT = "mlmistakes-lint baseline"
_VERSION = 1

_Key = tuple[str, str, str]
"""The path from the baseline's folder, the rule and the statement."""


class BaselineError(Exception):
    """A baseline cannot be read or written. The message names the file and the cause."""


def write_baseline(path: str | Path, findings: Iterable[Finding]) -> None:
    """Record `findings`, one entry a line, in place of what the baseline held."""
    from mlmistakes_lint.runner.changes import replace_file

    path = Path(path)
    stored = _stored_paths(path)
    counts = Counter(_key(finding, stored) for finding in findings)
    entries = ",".join(
        "\n    "
        + json.dumps({"path": file, "rule": rule, "statement": statement, "count": count}, ensure_ascii=False)
        for (file, rule, statement), count in sorted(counts.items())
    )
    text = f'{{\n  "format": "{_FORMAT}",\n  "version": {_VERSION},\n  "findings": [{entries}\n  ]\n}}\n'
    try:
        # `check --write-baseline train.py` is an easy slip, and must not cost the script.
        held = path.read_bytes() if path.is_file() else b""
        if held and f'"{_FORMAT}"'.encode() not in held:
            raise BaselineError(f"{path} exists and is not a baseline; name another file")
        data = text.encode(errors="backslashreplace")
        if held:
            replace_file(path, held, data)
        else:
            path.write_bytes(data)
    except OSError as error:
        raise BaselineError(f"cannot write the baseline {path}: {error.strerror}") from error


def apply_baseline(
    path: str | Path, report: Report, checked_paths: Iterable[str | Path], rule_names: Iterable[str]
) -> tuple[Report, int, int]:
    """The report without its known findings, how many those were, and how many known ones are gone.

    A finding counts as gone if its rule was checked in this run, and its file was too or has been deleted.
    """
    path = Path(path)
    unmatched = _read(path)
    stored = _stored_paths(path)
    new = []
    for finding in report.findings:
        key = _key(finding, stored)
        if unmatched[key]:
            unmatched[key] -= 1
        else:
            new.append(finding)
    files = {stored(str(file)) for file in checked_paths}
    files -= {stored(notice.path) for notice in report.notices if notice.fatal}
    files |= {file for file, _, _ in unmatched if not os.path.lexists(path.parent / file)}
    rules = set(rule_names)
    stale = sum(count for (file, rule, _), count in unmatched.items() if file in files and rule in rules)
    return replace(report, findings=tuple(new)), len(report.findings) - len(new), stale


def _key(finding: Finding, stored: Callable[[str], str]) -> _Key:
    return stored(finding.location.path), finding.rule, finding.statement


def _stored_paths(baseline: Path) -> Callable[[str], str]:
    """How this baseline spells a path, whatever the working folder and the links that lead there."""
    folder = os.path.realpath(baseline.parent)
    return cache(lambda path: os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/"))


def _read(path: Path) -> Counter[_Key]:
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise BaselineError(f"the baseline {path} does not exist; create it with --write-baseline") from error
    except OSError as error:
        raise BaselineError(f"cannot read the baseline {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BaselineError(f"the baseline {path} is not valid JSON: {error}") from error
    match document:
        case {"format": format, "version": version} if format == _FORMAT and version != _VERSION:
            raise BaselineError(
                f"the baseline {path} has version {version!r}, and this release reads version {_VERSION}; "
                "upgrade mlmistakes-lint"
            )
        case {"format": format, "version": _, "findings": list(entries)} if format == _FORMAT:
            return _count(entries, path)
    raise BaselineError(f"{path} is not a baseline; create one with --write-baseline")


def _count(entries: list[object], path: Path) -> Counter[_Key]:
    counts: Counter[_Key] = Counter()
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"path": str(file), "rule": str(rule), "statement": str(text), "count": int(n)} if n > 0:
                counts[file, rule, text] += n
            case _:
                raise BaselineError(
                    f"entry {number} of the baseline {path} needs a path, a rule, a statement "
                    "and a count above zero"
                )
    return counts
