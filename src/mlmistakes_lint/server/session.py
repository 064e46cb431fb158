"""Decides when open files are checked, and keeps the editor's diagnostics current."""

import asyncio
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from mlmistakes_lint.findings import Notice, Report
from mlmistakes_lint.project.errors import SettingsError
from mlmistakes_lint.runner.python_api import check, check_source
from mlmistakes_lint.server.documents import OpenFile, open_files
from mlmistakes_lint.server.translation import Translator

_TYPING_PAUSE = 0.03
"""Seconds without an edit before the edited file is checked."""
_LONG_PAUSE = 1.0
"""Seconds before the other open files are, since they may import it."""


class Session:
    """Checks run on the event loop, so no edit arrives in the middle of one."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._files: dict[str, OpenFile] = {}
        self._reports: dict[str, Report] = {}
        self._waiting: dict[str, asyncio.TimerHandle] = {}
        self._edited: set[str] = set()
        self._shown: dict[str, dict[str, list[lsp.Diagnostic]]] = {}
        """For each open file, what its last check found in each document."""

    def changed(self, uri: str | None) -> None:
        """A file was opened, edited, saved or closed; with None, something changed on disk."""
        self._files = open_files(self._server.workspace)
        for closed in self._shown.keys() - self._files.keys():
            del self._reports[closed]
            self._publish(*self._shown.pop(closed))
        if uri:
            self._edited.add(unquote(uri))
        for timer in self._waiting.values():
            timer.cancel()
        later = asyncio.get_running_loop().call_later
        self._waiting = {
            key: later(_TYPING_PAUSE if key in self._edited else _LONG_PAUSE, self._check, key)
            for key in self._files
        }

    def actions(self, uri: str, selected: lsp.Range) -> list[lsp.CodeAction]:
        for key, file in self._files.items():
            if any(unquote(document.uri) == unquote(uri) for document in file.documents.values()):
                if key in self._waiting:  # Edits must fit the text as it is now.
                    self._check(key)
                return self._translator(file).actions(self._reports[key], uri, selected)
        return []

    def _check(self, key: str) -> None:
        self._waiting.pop(key).cancel()
        self._edited.discard(key)
        file = self._files[key]
        self._reports[key] = report = self._report(file)
        before = self._shown.get(key, {})
        self._shown[key] = self._translator(file).diagnostics(report)
        self._publish(*(before | self._shown[key]))

    def _report(self, file: OpenFile) -> Report:
        try:
            if not file.is_saved:
                return check_source(file.source, file.path.name)
            overlays = {each.path: each.source for each in (*self._files.values(), file) if each.is_saved}
            return check(file.path, overlays=overlays, force_exclude=True)
        except SettingsError as error:
            return Report(0, (), (Notice(str(file.path), str(error), fatal=True),))

    def _translator(self, file: OpenFile) -> Translator:
        return Translator(file, self._files.values(), self._server.workspace.position_codec)

    def _publish(self, *uris: str) -> None:
        """Several open files may lead to the same finding in a module that they import."""
        for uri in uris:
            diagnostics = {
                (each.code or each.message, str(each.range)): each
                for shown in self._shown.values()
                for each in shown.get(uri, ())
            }
            document = self._server.workspace.text_documents.get(unquote(uri))
            params = lsp.PublishDiagnosticsParams(uri, [*diagnostics.values()], document and document.version)
            self._server.text_document_publish_diagnostics(params)
