"""Baselines: a file of known findings, so that only new ones fail a build."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mlmistakes_lint.findings import Finding, Location, Report
from mlmistakes_lint.sources.positions.spelling import unformatted

_FORMAT = "mlmistakes-lint baseline"
_VERSION = 2
_VERSIONS = (1, 2)
"""They are written alike. Version 1 lists a mistake once, in the helper, however many callers make it."""

_Key = tuple[str, str, str]
"""The path from the baseline's folder, the rule and the statement."""


class BaselineError(Exception):
    """A baseline cannot be read or written. The message names the file and the cause."""


def write_baseline(path: str | Path, findings: Iterable[Finding]) -> None:
    """Record `findings`, one entry a line, in place of what the baseline held."""
    from mlmistakes_lint.runner.changes import replace_file

    path = Path(path)
    stored = _stored_paths(path)
    counts = Counter((stored(each.location.path), each.rule, each.statement) for each in findings)
    entries = ",".join(
        "\n    "
        + json.dumps({"path": file, "rule": rule, "statement": statement, "count": count}, ensure_ascii=False)
        for (file, rule, statement), count in sorted(counts.items())
    )
    text = f'{{\n  "format": "{_FORMAT}",\n  "version": {_VERSION},\n  "findings": [{entries}\n  ]\n}}\n'
    try:
        # `check --write-baseline train.py` is an easy slip, and must not cost the script.
        held = path.read_bytes() if path.is_file() else None
        if path.exists() if held is None else held and not _is_baseline(held):
            raise BaselineError(f"{path} exists and is not a baseline; name another file")
        replace_file(path, held, text.encode(errors="backslashreplace"))
    except OSError as error:
        raise BaselineError(f"cannot write the baseline {path}: {error.strerror}") from error


def _is_baseline(data: bytes) -> bool:
    """Even in UTF-16, or in the middle of a merge."""
    return f'"{_FORMAT}"'.encode() in data.replace(b"\0", b"")


def apply_baseline(
    path: str | Path, report: Report, checked_paths: Iterable[str | Path], rule_names: Iterable[str]
) -> tuple[Report, int, int]:
    """The report without its known findings, how many those were, and how many known ones are gone.

    A finding counts as gone if its rule was checked in this run, and its file was too or has been deleted.
    """
    path = Path(path)
    version, listed = _read(path)
    stored = _stored_paths(path)
    places = [
        [
            ((stored(at.location.path), each.rule, unformatted(at.statement)), at.location)
            for at in each.places
        ]
        for each in report.findings
    ]
    deleted = {file for file in {file for file, _, _ in listed} if not os.path.lexists(path.parent / file)}
    moves = _moves(listed, deleted, {key for each in places for key, _ in each})
    unmatched = Counter({(moves.get(file, file), rule, text): n for (file, rule, text), n in listed.items()})
    known = _match(places, unmatched, shared=version == 1)
    files = {stored(str(file)) for file in checked_paths}
    files -= {stored(notice.path) for notice in report.notices if notice.fatal}
    files |= deleted
    rules = set(rule_names)
    stale = sum(count for (file, rule, _), count in unmatched.items() if file in files and rule in rules)
    new = tuple(each for number, each in enumerate(report.findings) if number not in known)
    return replace(report, findings=new), len(known), stale


def _match(
    places: Sequence[Sequence[tuple[_Key, Location]]], unmatched: Counter[_Key], *, shared: bool
) -> set[int]:
    """The numbers of the findings that have an entry for one of their places. Those entries are taken out.

    Own places go first, so that a new caller cannot take the entry of an old one. A place that has an entry
    hides one finding or, if `shared`, all that stand for it.
    """
    known: set[int] = set()
    taken: set[tuple[_Key, Location]] = set()
    for which in (slice(1), slice(1, None)):
        for number, each in enumerate(places):
            for place in each[which]:
                if place in taken:
                    if shared:
                        known.add(number)
                elif unmatched[place[0]]:
                    unmatched[place[0]] -= 1
                    taken.add(place)
                    known.add(number)
    return known


def _moves(listed: Iterable[_Key], deleted: set[str], found: Iterable[_Key]) -> dict[str, str]:
    """For each deleted file, the file that took its place: one without entries that has its findings.

    Files of the same name are paired first, and among those the ones that share most.
    """
    old, now = _by_file(listed), _by_file(found)
    gone, fresh = sorted(deleted), sorted(now.keys() - old.keys())
    moves: dict[str, str] = {}
    for group in (os.path.basename, lambda file: ""):
        holders: dict[tuple[str, str, str], list[str]] = {}
        for file in sorted(set(fresh) - set(moves.values())):
            for rule, statement in now[file]:
                holders.setdefault((group(file), rule, statement), []).append(file)
        shared = Counter(
            (before, after)
            for before in gone
            if before not in moves
            for rule, statement in old[before]
            for after in holders.get((group(before), rule, statement), ())
        )
        taken: set[str] = set()
        for before, after in sorted(shared, key=lambda pair: (-shared[pair], pair)):
            if before not in moves and after not in taken:
                moves[before] = after
                taken.add(after)
    return moves


def _by_file(keys: Iterable[_Key]) -> Mapping[str, set[tuple[str, str]]]:
    found: dict[str, set[tuple[str, str]]] = {}
    for file, rule, statement in keys:
        found.setdefault(file, set()).add((rule, statement))
    return found


def _stored_paths(baseline: Path) -> Callable[[str], str]:
    """How this baseline spells a path, whatever the working folder and the links that lead there."""
    folder = os.path.realpath(baseline.parent)
    return cache(lambda path: os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/"))


def _read(path: Path) -> tuple[int, Counter[_Key]]:
    """The version, and the entries as they are compared."""
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise BaselineError(f"the baseline {path} does not exist; create it with --write-baseline") from error
    except OSError as error:
        raise BaselineError(f"cannot read the baseline {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BaselineError(f"the baseline {path} is not valid JSON: {error}") from error
    match document:
        case {"format": format, "version": version} if format == _FORMAT and version not in _VERSIONS:
            raise BaselineError(
                f"the baseline {path} has version {version!r}, and this release reads up to {_VERSION}; "
                "upgrade mlmistakes-lint"
            )
        case {"format": format, "version": int(version), "findings": list(entries)} if format == _FORMAT:
            return version, _count(entries, path)
    raise BaselineError(f"{path} is not a baseline; create one with --write-baseline")


def _count(entries: list[object], path: Path) -> Counter[_Key]:
    counts: Counter[_Key] = Counter()
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"path": str(file), "rule": str(rule), "statement": str(text), "count": int(n)} if n > 0:
                counts[file, rule, unformatted(text)] += n
            case _:
                raise BaselineError(
                    f"entry {number} of the baseline {path} needs a path, a rule, a statement "
                    "and a count above zero"
                )
    return counts
