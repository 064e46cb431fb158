"""Findings in the protocol's terms: diagnostics and code actions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from mlmistakes_lint.findings import Edit, Finding, Location, Notice, Report
from mlmistakes_lint.project.discovery import absolute
from mlmistakes_lint.runner.registry import SYNTAX_ERROR, UNUSED_SUPPRESSION
from mlmistakes_lint.server.documents import OpenFile
from mlmistakes_lint.sources.source import Source

_SOURCE = "mlmistakes-lint"
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}


class Translator:
    """For the report on one open file."""

    def __init__(self, file: OpenFile, files: Iterable[OpenFile], codec: PositionCodec) -> None:
        self._file = file
        self._open = {each.path: each for each in files if each.is_saved} | {file.path: file}
        self._codec = codec

    def diagnostics(self, report: Report) -> dict[str, list[lsp.Diagnostic]]:
        """By document, with an entry for each of the file's own."""
        found: dict[str, list[lsp.Diagnostic]] = {each.uri: [] for each in self._file.documents.values()}
        if found:
            found[next(iter(found))] += map(self._notice, report.notices)
        for finding in report.findings:
            # Another open file has a check of its own, which includes this finding.
            if self._open.get(_path(finding.location), self._file) is self._file:
                found.setdefault(self._place(finding.location).uri, []).append(self._diagnostic(finding))
        return found

    def actions(self, report: Report, uri: str, selected: lsp.Range) -> list[lsp.CodeAction]:
        """For the findings on the selected lines of one document."""
        actions: list[lsp.CodeAction] = []
        for finding in report.findings:
            place = self._place(finding.location)
            touched = (
                place.range.start.line <= selected.end.line and selected.start.line <= place.range.end.line
            )
            if touched and unquote(place.uri) == unquote(uri):
                actions += self._actions(finding)
        return actions

    def _actions(self, finding: Finding) -> Iterator[lsp.CodeAction]:
        def action(title: str, edits: Iterable[Edit], preferred: bool) -> lsp.CodeAction:
            kind, diagnostics = lsp.CodeActionKind.QuickFix, [self._diagnostic(finding)]
            return lsp.CodeAction(title, kind, diagnostics, preferred, edit=self._workspace_edit(edits))

        if finding.fix and _path(finding.fix.edits[0].location) == self._file.path:
            yield action(finding.fix.title, finding.fix.edits, preferred=True)
        if finding.rule not in (SYNTAX_ERROR, UNUSED_SUPPRESSION):
            comment = f"  # mlmistakes: ignore[{finding.rule}]"
            if end := _statement_end(self._file.source, finding.location):
                yield action(f"Ignore {finding.rule} on this line", [Edit(end, comment)], preferred=False)

    def _workspace_edit(self, edits: Iterable[Edit]) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for edit in edits:
            text = edit.text
            if "\r\n" in self._file.documents[edit.location.cell].source:
                text = text.replace("\n", "\r\n")
            place = self._place(edit.location)
            changes.setdefault(place.uri, []).append(lsp.TextEdit(place.range, text))
        return lsp.WorkspaceEdit(changes)

    def _diagnostic(self, finding: Finding) -> lsp.Diagnostic:
        return lsp.Diagnostic(
            self._place(finding.location).range,
            finding.message,
            _SEVERITIES[finding.severity],
            code=finding.rule,
            source=_SOURCE,
            related_information=[
                lsp.DiagnosticRelatedInformation(self._place(step.location), step.message)
                for step in finding.trace
            ],
        )

    def _notice(self, notice: Notice) -> lsp.Diagnostic:
        """Shown at the top of the file, so that a file that was not checked does not look clean."""
        top = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
        about = "" if absolute(notice.path) == self._file.path else f"{notice.path}: "
        severity = _SEVERITIES["error" if notice.fatal else "note"]
        return lsp.Diagnostic(top, about + notice.message, severity, source=_SOURCE)

    def _place(self, location: Location) -> lsp.Location:
        path, region = _path(location), location.region
        file = self._open.get(path)
        if file is None and location.cell is not None:  # A closed notebook has no cells to point into.
            stored = lsp.Position(location.on_disk.line - 1, 0)
            return lsp.Location(path.as_uri(), lsp.Range(stored, stored))
        units = self._codec.client_num_units
        start = lsp.Position(region.line - 1, units(location.lines[0][: region.column - 1]))
        end = lsp.Position(region.end_line - 1, units(location.lines[-1][: region.end_column - 1]))
        document = file and file.documents.get(location.cell)
        return lsp.Location(document.uri if document else path.as_uri(), lsp.Range(start, end))


def _path(location: Location) -> Path:
    return absolute(location.path)


def _statement_end(source: Source, location: Location) -> Location | None:
    """The end of the last line of the statement at `location`, where a comment is always allowed."""
    cell = source.cell_at(location)
    if cell is None:
        return None
    start, _ = cell.table.span(location.region)
    end = next((line.offsets[-1] for line in cell.program.lines if line.offsets[-1] > start), start)
    if around := cell.program.quoted_at(start):
        end = around[-1].end
    end = (cell.text + "\n").index("\n", end)
    return source.locate(cell, end, end)
