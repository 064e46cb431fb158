"""An editor for tests: pygls's client, talking to a real server process over standard input and output."""

import asyncio
import sys
from contextlib import contextmanager

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

PATIENCE = 30
"""Seconds after which a silent server fails the test."""


@contextmanager
def editing(folder, command=(sys.executable, "-m", "mlmistakes_lint"), encoding="utf-16"):
    with asyncio.Runner() as runner:
        editor = Editor(runner)
        client = editor.client
        editor.wait(client.start_io(*command, "server", cwd=folder))
        try:
            abilities = lsp.ClientCapabilities(
                general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
                notebook_document=lsp.NotebookDocumentClientCapabilities(
                    lsp.NotebookDocumentSyncClientCapabilities()
                ),
            )
            answer = editor.wait(client.initialize_async(lsp.InitializeParams(abilities)))
            editor.capabilities = answer.capabilities
            client.initialized(lsp.InitializedParams())
            yield editor
        finally:
            editor.wait(client.shutdown_async(None))
            client.exit(None)
            editor.wait(client.stop())


def span(line, start, end):
    return lsp.Range(lsp.Position(line, start), lsp.Position(line, end))


class Editor:
    def __init__(self, runner):
        self.client = LanguageClient("editor", "1")
        self._runner = runner
        self._published = {}

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self._published[params.uri] = list(params.diagnostics)

    def wait(self, work):
        return self._runner.run(asyncio.wait_for(work, PATIENCE))

    def diagnostics(self, uri, count):
        """Wait until the document shows this many."""

        async def arrival():
            while uri not in self._published or len(self._published[uri]) != count:
                await asyncio.sleep(0.01)

        try:
            self.wait(arrival())
        except TimeoutError:
            raise AssertionError(f"expected {count} in {uri}, and saw {self._published}") from None
        return self._published[uri]

    def open(self, uri, text):
        document = lsp.TextDocumentItem(uri, "python", 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(document))

    def close(self, uri):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))

    def edit(self, uri, *edits):
        params = lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(2, uri), _changes(edits))
        self.client.text_document_did_change(params)

    def open_notebook(self, uri, cells):
        """`cells` are (language, text). Returns their URIs."""
        documents = [
            lsp.TextDocumentItem(f"cell:{number}", language, 1, text)
            for number, (language, text) in enumerate(cells)
        ]
        notebook = lsp.NotebookDocument(uri, "jupyter-notebook", 1, [_cell(each) for each in documents])
        self.client.notebook_document_did_open(lsp.DidOpenNotebookDocumentParams(notebook, documents))
        return [each.uri for each in documents]

    def edit_cell(self, notebook, uri, *edits):
        content = lsp.NotebookDocumentCellContentChanges(
            lsp.VersionedTextDocumentIdentifier(2, uri), _changes(edits)
        )
        self._change_cells(notebook, text_content=[content])

    def delete_cell(self, notebook, index, uri):
        structure = lsp.NotebookDocumentCellChangeStructure(
            lsp.NotebookCellArrayChange(index, 1), did_close=[lsp.TextDocumentIdentifier(uri)]
        )
        self._change_cells(notebook, structure=structure)

    def actions(self, uri, selected):
        params = lsp.CodeActionParams(lsp.TextDocumentIdentifier(uri), selected, lsp.CodeActionContext([]))
        return list(self.wait(self.client.text_document_code_action_async(params)))

    def _change_cells(self, notebook, **changes):
        event = lsp.NotebookDocumentChangeEvent(cells=lsp.NotebookDocumentCellChanges(**changes))
        self.client.notebook_document_did_change(
            lsp.DidChangeNotebookDocumentParams(lsp.VersionedNotebookDocumentIdentifier(2, notebook), event)
        )


def _changes(edits):
    return [lsp.TextDocumentContentChangePartial(edit.range, edit.new_text) for edit in reversed(edits)]


def _cell(document):
    kind = lsp.NotebookCellKind.Markup if document.language_id == "markdown" else lsp.NotebookCellKind.Code
    return lsp.NotebookCell(kind, document.uri)
