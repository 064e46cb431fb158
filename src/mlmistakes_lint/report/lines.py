"""The formats with one line a finding: `concise`, and GitHub's workflow commands."""

from typing import TextIO

from mlmistakes_lint.findings import Report
from mlmistakes_lint.report.text import naming_cell, place, printable

_GITHUB_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def write_concise(report: Report, stream: TextIO) -> None:
    for finding in report.findings:
        location = finding.location
        where = f"{location.path}:{location.on_disk.line}:{location.on_disk.column}"
        message = naming_cell(finding.message, location)
        line = f"{where}: {finding.severity} {finding.code} {message} [{finding.rule}]"
        stream.write(printable(line) + "\n")


def write_github(report: Report, stream: TextIO) -> None:
    for finding in report.findings:
        location, region = finding.location, finding.location.on_disk
        properties: dict[str, object] = {
            "title": f"{finding.code} {finding.rule}",
            "file": location.path,
            "line": region.line,
            "endLine": region.end_line,
        }
        if region.line == region.end_line:  # The runner refuses columns on a range of lines.
            properties |= {"col": region.column, "endColumn": region.end_column}
        listed = ",".join(
            f"{name}={printable(str(value).translate(_PROPERTY_ESCAPES))}"
            for name, value in properties.items()
        )
        # The job's log shows the message without its properties, so the message repeats the place.
        story = [f"{place(location)}: {finding.message}"]
        story += [f"  {place(step.location)}: {step.message}" for step in finding.trace]
        message = "\n".join(map(printable, story)).translate(_MESSAGE_ESCAPES)
        stream.write(f"::{_GITHUB_COMMANDS[finding.severity]} {listed}::{message}\n")
