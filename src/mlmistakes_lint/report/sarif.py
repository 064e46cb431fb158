"""SARIF 2.1.0, in the shape that GitHub code scanning reads."""

import os
from collections.abc import Sequence
from typing import TextIO
from urllib.parse import quote

from mlmistakes_lint import __version__
from mlmistakes_lint.findings import Edit, Finding, Fix, Location, Notice, Region, Report
from mlmistakes_lint.report.documents import Json, dump, with_fingerprints
from mlmistakes_lint.report.rule_help import prose, rule_markdown
from mlmistakes_lint.report.text import naming_cell
from mlmistakes_lint.rule import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_DESCRIPTION_LIMIT = 1024


def write_sarif(report: Report, rules: Sequence[type[Rule]], stream: TextIO) -> None:
    descriptors = [_descriptor(rule) for rule in sorted(rules, key=lambda rule: rule.code)]
    invocation = {
        "executionSuccessful": not any(notice.fatal for notice in report.notices),
        "toolExecutionNotifications": [_notification(notice) for notice in report.notices],
    }
    run = {
        "tool": {"driver": {"name": "mlmistakes-lint", "version": __version__, "rules": descriptors}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(*identified) for identified in with_fingerprints(report.findings)],
    }
    dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, stream)


def _descriptor(rule: type[Rule]) -> Json:
    explanation = f"{prose(rule.summary)} {prose(rule.why)}"
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": _message(prose(rule.summary)),
        "fullDescription": {"text": _literal(explanation)[:_DESCRIPTION_LIMIT]},
        # Help takes no arguments, and viewers show it as it is: doubled braces would spoil its examples.
        "help": {"text": f"{explanation} {prose(rule.repair)}", "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": rule.level},
    }


def _result(finding: Finding, fingerprint: str) -> Json:
    result: Json = {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": _message(naming_cell(finding.message, finding.location)),
        "locations": [_location(finding.location)],
        # The upload action adds `primaryLocationLineHash` itself, and warns about one that differs.
        "partialFingerprints": {"statementHash/v1": fingerprint},
        "properties": {"confidence": finding.confidence},
    }
    if finding.trace:
        steps = [
            {**_location(step.location), "message": _message(naming_cell(step.message, step.location))}
            for step in finding.trace
        ]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    if finding.fix:
        result["fixes"] = [_fix(finding.fix)]
    return result


def _fix(fix: Fix) -> Json:
    change = {
        "artifactLocation": _artifact(fix.edits[0].location.path),
        "replacements": [_replacement(edit) for edit in fix.edits],
    }
    return {"description": _message(fix.title), "artifactChanges": [change]}


def _replacement(edit: Edit) -> Json:
    return {"deletedRegion": _region(edit.location.on_disk), "insertedContent": {"text": edit.on_disk}}


def _notification(notice: Notice) -> Json:
    return {
        "level": "error" if notice.fatal else "warning",
        "message": _message(notice.message),
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(notice.path)}}],
    }


def _location(location: Location) -> Json:
    physical = {"artifactLocation": _artifact(location.path), "region": _region(location.on_disk)}
    return {"physicalLocation": physical}


def _artifact(path: str) -> Json:
    return {"uri": quote(os.fsencode(path))}


def _region(region: Region) -> Json:
    return {
        "startLine": region.line,
        "startColumn": region.column,
        "endLine": region.end_line,
        "endColumn": region.end_column,
    }


def _message(text: str) -> Json:
    return {"text": _literal(text)}


def _literal(text: str) -> str:
    """Keep `{0}` from being read as a placeholder, and `steps[i](1)` as a link."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")
