"""Read the code cells of an `.ipynb` file."""

import json
import re
from typing import Any

from mlmistakes_lint.sources.cell import Cell, clean
from mlmistakes_lint.sources.errors import SkippedSource, SourceError

_PYTHON = re.compile(r"python|pyspark|pyodide", re.IGNORECASE)
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


def notebook_cells(data: bytes) -> list[Cell]:
    if not data or data.isspace():
        return []
    document = _decode(data)
    if language := _other_language(document.get("metadata")):
        raise SkippedSource(f"the notebook is in {language[:40]!r}, not Python")
    cells = []
    for number, cell in enumerate(_stored_cells(document), 1):
        if not isinstance(cell, dict):
            raise SourceError(f"not a notebook: cell {number} is not an object")
        if cell.get("cell_type") != "code" or not _is_python(cell):
            continue
        text = _joined(cell.get("source", ""))
        if text is None:
            raise SourceError(f"not a notebook: the source of cell {number} is not text")
        cells.append(Cell(number, clean(text), displays=True, output=_output(cell.get("outputs"))))
    return cells


def python_version(data: bytes) -> str:
    """The version of the Python that last ran a notebook; empty if it does not say."""
    metadata = _decode(data).get("metadata") if data.strip() else None
    version = _lookup(metadata, "language_info", "version")
    if isinstance(version, str):
        return version
    return "2" if _lookup(metadata, "kernelspec", "name") == "python2" else ""


def _decode(data: bytes) -> dict[str, Any]:
    try:
        document = json.loads(data)
    except UnicodeDecodeError as error:
        raise SourceError(f"not valid {error.encoding.upper()} at byte {error.start}") from None
    except (ValueError, RecursionError) as error:
        cause = "it holds a merge conflict" if _CONFLICT.search(data) else error
        raise SourceError(f"not valid JSON: {cause}") from None
    if not isinstance(document, dict):
        raise SourceError("not a notebook: the JSON is not an object")
    return document


def _stored_cells(document: dict[str, Any]) -> list[Any]:
    """The cells, in the form that format 4 gives them."""
    version = document.get("nbformat", 4)
    if version not in (3, 4):
        raise SourceError(f"notebook format {version!r:.20} is not supported: save it in format 4")
    cells = _upgraded(document) if version == 3 else document.get("cells")
    if not isinstance(cells, list):
        raise SourceError("not a notebook: it has no list of cells")
    return cells


def _upgraded(document: dict[str, Any]) -> list[Any]:
    from nbformat.v3 import to_notebook_json
    from nbformat.v4.convert import upgrade_cell

    try:
        for sheet in document["worksheets"]:
            for cell in sheet["cells"]:
                cell.setdefault("outputs", [])
        notebook = to_notebook_json({"metadata": {}, **document})  # type: ignore[no-untyped-call]
        cells = [cell for sheet in notebook.worksheets for cell in sheet.cells]
        return [upgrade_cell(cell) for cell in cells]  # type: ignore[no-untyped-call]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise SourceError(f"not a notebook in format 3: {error!r}") from None


def _lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _other_language(metadata: Any) -> str | None:
    """Any entry may name it, since the kernel's is often a copy of Python's."""
    entries = (("kernelspec", "language"), ("language_info", "name"), ("language",))
    names = (_lookup(metadata, *keys) for keys in entries)
    return next((name for name in names if isinstance(name, str) and name and not _PYTHON.search(name)), None)


def _is_python(cell: dict[str, Any]) -> bool:
    """VS Code lets a single cell be in another language."""
    language = _lookup(cell, "metadata", "vscode", "languageId")
    return not isinstance(language, str) or bool(_PYTHON.search(language))


def _joined(value: Any) -> str | None:
    """Notebooks store text as one string or as a list of strings."""
    try:
        return value if isinstance(value, str) else "".join(value) if isinstance(value, list) else None
    except TypeError:
        return None


def _output(outputs: Any) -> str:
    if not isinstance(outputs, list):
        return ""
    texts = (_joined(_lookup(item, "text") or _lookup(item, "data", "text/plain")) for item in outputs)
    output = "".join(text if text.endswith("\n") else text + "\n" for text in texts if text).removesuffix(
        "\n"
    )
    return clean(output)
