"""The editor's open documents, as the files that the linter knows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument, Workspace

from mlmistakes_lint.project.discovery import absolute
from mlmistakes_lint.sources.cell import clean
from mlmistakes_lint.sources.notebooks.exports import script_cells
from mlmistakes_lint.sources.source import Source, source_from_cells

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_JUPYTERLAB_FOLDER = ".virtual_documents"
"""JupyterLab sends a notebook as one script, under this folder, with two blank lines between cells."""


@dataclass(frozen=True)
class OpenFile:
    """A script or a notebook as it stands now. Make another after an edit."""

    uri: str
    documents: Mapping[int | None, TextDocument]
    """A notebook's Python cells by number; a script's text under None."""

    @cached_property
    def is_saved(self) -> bool:
        """It has a place on disk, and so a project."""
        return self.uri.startswith("file:")

    @cached_property
    def path(self) -> Path:
        path = absolute((self.is_saved and to_fs_path(self.uri)) or "untitled.py")
        return Path(*(part for part in path.parts if part != _JUPYTERLAB_FOLDER))

    @cached_property
    def source(self) -> Source:
        if None not in self.documents:
            cells = [(number, document.source) for number, document in self.documents.items() if number]
            return source_from_cells(self.path, cells)
        text = clean(self.documents[None].source)
        if f"/{_JUPYTERLAB_FOLDER}/" in self.uri and self.path.suffix == ".ipynb":
            # Mark the cells again, so that a cell's last expression counts as shown, not as discarded.
            text = text.replace("\n\n\n", "\n\n# %%\n") + "\n# %%\n"
        return Source(self.path, script_cells(text), None)


def open_files(workspace: Workspace) -> dict[str, OpenFile]:
    """By URI, without its percent escapes, which editors do not write consistently."""
    scripts = {key: _with_protocol_lines(document) for key, document in workspace.text_documents.items()}
    workspace.text_documents.update(scripts)
    files = {}
    for notebook in workspace.notebook_documents.values():
        cells: dict[int | None, TextDocument] = {}
        for number, cell in enumerate(notebook.cells, 1):
            document = scripts.pop(unquote(cell.document), None)
            if document and cell.kind == lsp.NotebookCellKind.Code and document.language_id == "python":
                cells[number] = document
        files[unquote(notebook.uri)] = OpenFile(notebook.uri, cells)
    return files | {key: OpenFile(document.uri, {None: document}) for key, document in scripts.items()}


class _Document(TextDocument):
    """pygls also ends lines at form feeds and U+2028, and would then apply edits in the wrong place."""

    @property
    def lines(self) -> Sequence[str]:
        return _LINE.findall(self.source)


def _with_protocol_lines(document: TextDocument) -> TextDocument:
    if isinstance(document, _Document):
        return document
    return _Document(
        document.uri,
        document.source,
        document.version,
        document.language_id,
        position_codec=document.position_codec,
    )
