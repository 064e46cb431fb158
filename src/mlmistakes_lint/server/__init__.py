"""The language server: an adapter between editors and `mlmistakes_lint.check`."""

import sys
from contextlib import redirect_stdout

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from mlmistakes_lint import __version__
from mlmistakes_lint.runner.workers import tune_collector
from mlmistakes_lint.server.session import Session


def serve() -> None:
    """Speak the protocol on standard input and output until the editor leaves."""
    # No filter on cells: markdown cells count when cells are numbered.
    notebooks = lsp.NotebookDocumentSyncOptions([lsp.NotebookDocumentFilterWithNotebook("*")], save=True)
    server = LanguageServer("mlmistakes-lint", __version__, notebook_document_sync=notebooks)
    session = Session(server)

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def script_changed(params: lsp.DidCloseTextDocumentParams) -> None:
        session.changed(params.text_document.uri)

    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_OPEN)
    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CHANGE)
    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_SAVE)
    @server.feature(lsp.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def notebook_changed(params: lsp.DidCloseNotebookDocumentParams) -> None:
        session.changed(params.notebook_document.uri)

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def disk_changed(params: lsp.DidChangeWatchedFilesParams) -> None:
        session.changed(None)

    @server.feature(lsp.INITIALIZED)
    def watch_files(params: lsp.InitializedParams) -> None:
        abilities = server.client_capabilities.workspace
        watching = abilities and abilities.did_change_watched_files
        if watching and watching.dynamic_registration:
            watchers = [lsp.FileSystemWatcher(f"**/{name}") for name in ("pyproject.toml", "*.py", "*.ipynb")]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
            registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(lsp.RegistrationParams([registration]))

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        wanted = params.context.only is None or lsp.CodeActionKind.QuickFix in params.context.only
        return session.actions(params.text_document.uri, params.range) if wanted else []

    tune_collector()
    protocol_output = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A plug-in that prints must not garble the protocol.
        server.start_io(stdout=protocol_output)
