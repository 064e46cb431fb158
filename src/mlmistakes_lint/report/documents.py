"""The `json` and `gitlab` formats, and what they share with SARIF."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TextIO

from mlmistakes_lint.findings import Finding, Fix, Location, Report
from mlmistakes_lint.report import Summary
from mlmistakes_lint.report.text import naming_cell

Json = dict[str, object]

_GITLAB_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def dump(document: object, stream: TextIO) -> None:
    """ASCII suits a stream in any encoding. Indenting would be several times slower."""
    stream.write(json.dumps(document) + "\n")


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Give each finding an identity that survives moved lines and differs between copies."""
    copies: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        key = (finding.rule, finding.location.path, finding.statement)
        copies[key] += 1
        yield finding, hashlib.sha256(json.dumps([*key, copies[key]]).encode()).hexdigest()[:32]


def write_json(report: Report, stream: TextIO, summary: Summary) -> None:
    findings = [
        {
            "rule": finding.rule,
            "code": finding.code,
            "severity": finding.severity,
            "confidence": finding.confidence,
            "message": finding.message,
            **_located(finding.location),
            "trace": [{**_located(step.location), "message": step.message} for step in finding.trace],
            "fix": _fix(finding.fix) if finding.fix else None,
        }
        for finding in report.findings
    ]
    notices = [asdict(notice) for notice in report.notices]
    counts = {"files": report.files, "models": asdict(report.models)}
    dump({**counts, "findings": findings, "notices": notices, **asdict(summary)}, stream)


def _located(location: Location) -> Json:
    region = location.region
    return {
        "path": location.path,
        "cell": location.cell,
        "line": region.line,
        "column": region.column,
        "end_line": region.end_line,
        "end_column": region.end_column,
    }


def _fix(fix: Fix) -> Json:
    return {
        "title": fix.title,
        "edits": [{**_located(edit.location), "text": edit.text} for edit in fix.edits],
    }


def write_gitlab(report: Report, stream: TextIO) -> None:
    issues = [
        {
            "description": naming_cell(finding.message, finding.location),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _GITLAB_SEVERITIES[finding.severity],
            "location": {
                "path": finding.location.path,
                "lines": {"begin": finding.location.on_disk.line, "end": finding.location.on_disk.end_line},
            },
        }
        for finding, fingerprint in with_fingerprints(report.findings)
    ]
    dump(issues, stream)
