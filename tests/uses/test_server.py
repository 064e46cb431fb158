import pytest
from editor import editing, span
from leaky import LEAK, LEAK_LINE, REPAIRED, SCORE, SCRIPT, SPLIT
from lsprotocol import types as lsp

ROW = LEAK_LINE - 1
HELPER = "def scale(scaler, rows):\n    return scaler.fit_transform(rows)\n"
CALLER = "from helper import scale\n" + SPLIT + "X_test = scale(scaler, X_test)\n" + SCORE


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    with editing(tmp_path) as editor:
        yield editor


@pytest.fixture
def script(tmp_path):
    return (tmp_path / "my train.py").as_uri()


def test_a_finding_comes_with_its_trace_and_leaves_with_its_file(editor, script):
    editor.open(script, SCRIPT)
    [found] = editor.diagnostics(script, 1)
    assert (found.code, found.severity) == ("fit-on-test", lsp.DiagnosticSeverity.Error)
    assert found.range == span(ROW, len("X_test = "), len(LEAK) - 1)
    places = {(step.location.uri, step.location.range.start.line) for step in found.related_information}
    assert (script, ROW - 3) in places
    editor.close(script)
    editor.diagnostics(script, 0)


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_are_in_the_editors_units(tmp_path, script, encoding, units):
    with editing(tmp_path, encoding=encoding) as editor:
        editor.open(script, SPLIT + "'é😀'; " + LEAK + SCORE)
        [found] = editor.diagnostics(script, 1)
    assert found.range.start == lsp.Position(ROW, units + len("''; X_test = "))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_typing_makes_a_finding_even_after_form_feeds(editor, script, line_end):
    editor.open(script, ("# \f \u2028 x\n" + REPAIRED).replace("\n", line_end))
    editor.diagnostics(script, 0)
    for column, key in enumerate("fit_", len("X_test = scaler.")):
        editor.edit(script, lsp.TextEdit(span(ROW + 1, column, column), key))
    [found] = editor.diagnostics(script, 1)
    assert (found.code, found.range.start.line) == ("fit-on-test", ROW + 1)


@pytest.mark.parametrize("leak", [LEAK, "X_test = scaler.fit_transform(\n    X_test) \\\n + 0  # scale\n"])
@pytest.mark.parametrize("preferred", [True, False], ids=["repair", "ignore"])
def test_each_action_clears_the_finding(editor, script, leak, preferred):
    editor.open(script, SPLIT + leak + SCORE)
    [action] = [each for each in editor.actions(script, span(ROW, 0, 0)) if each.is_preferred is preferred]
    editor.diagnostics(script, 1)
    assert editor.actions(script, span(0, 0, 0)) == []
    editor.edit(script, *action.edit.changes[script])
    editor.diagnostics(script, 0)


def test_data_is_followed_across_cells(editor, tmp_path):
    notebook = (tmp_path / "study.ipynb").as_uri()
    texts = [("markdown", "It's prose"), ("python", SPLIT), ("sql", "SELECT *"), ("python", "%time\n" + LEAK)]
    _, split, _, leak, _ = editor.open_notebook(notebook, [*texts, ("python", SCORE)])
    assert editor.capabilities.notebook_document_sync
    [found] = editor.diagnostics(leak, 1)
    assert found.range.start == lsp.Position(1, len("X_test = "))
    assert split in {step.location.uri for step in found.related_information}
    repair, _ = editor.actions(leak, found.range)
    editor.edit_cell(notebook, leak, *repair.edit.changes[leak])
    editor.diagnostics(leak, 0)


def test_a_deleted_cell_loses_its_findings(editor, tmp_path):
    notebook = (tmp_path / "study.ipynb").as_uri()
    _, leak, _ = editor.open_notebook(notebook, [("python", text) for text in (SPLIT, LEAK, SCORE)])
    editor.diagnostics(leak, 1)
    editor.delete_cell(notebook, 1, leak)
    editor.diagnostics(leak, 0)


def test_jupyterlabs_joined_cells_are_still_cells(editor, tmp_path):
    joined = (tmp_path / ".virtual_documents" / "study.ipynb").as_uri()
    preview = "df.dropna()\n"
    editor.open(joined, "\n\n".join([SPLIT + preview, LEAK, SCORE]))
    [found] = editor.diagnostics(joined, 1)
    assert (found.code, found.range.start.line) == ("fit-on-test", ROW + 3)


def test_an_untitled_script_is_checked(editor):
    editor.open("untitled:Untitled-1", SCRIPT)
    assert editor.diagnostics("untitled:Untitled-1", 1)[0].code == "fit-on-test"


def test_unsaved_text_of_an_imported_module_counts(editor, tmp_path, script):
    helper = tmp_path / "helper.py"
    helper.write_text(HELPER.replace("fit_", ""))
    editor.open(script, CALLER)
    editor.diagnostics(script, 0)
    editor.open(helper.as_uri(), HELPER)
    [found] = editor.diagnostics(helper.as_uri(), 1)
    assert script in {step.location.uri for step in found.related_information}
    editor.close(helper.as_uri())
    editor.diagnostics(helper.as_uri(), 0)


def test_a_finding_in_a_closed_module_is_shown_there(editor, tmp_path, script):
    helper = tmp_path / "helper.py"
    helper.write_text(HELPER)
    editor.open(script, CALLER)
    assert editor.diagnostics(helper.as_uri(), 1)[0].range.start.line == 1
    editor.close(script)
    editor.diagnostics(helper.as_uri(), 0)


@pytest.mark.parametrize("setting", ['ignore = ["fit-on-test"]', 'exclude = ["my train.py"]'])
def test_changed_settings_take_effect(editor, tmp_path, script, setting):
    editor.open(script, SCRIPT)
    editor.diagnostics(script, 1)
    settings = tmp_path / "pyproject.toml"
    settings.write_text(f"[tool.mlmistakes-lint]\n{setting}\n")
    event = lsp.FileEvent(settings.as_uri(), lsp.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
    editor.diagnostics(script, 0)


def test_bad_settings_are_shown_in_the_file(editor, tmp_path, script):
    (tmp_path / "pyproject.toml").write_text("[tool.mlmistakes-lint]\nselct = []\n")
    editor.open(script, REPAIRED)
    assert "did you mean 'select'" in editor.diagnostics(script, 1)[0].message


def test_half_typed_code_is_a_syntax_error_without_actions(editor, script):
    editor.open(script, SPLIT + "X_test = scaler.fit(")
    [found] = editor.diagnostics(script, 1)
    assert found.code == "syntax-error"
    assert editor.actions(script, found.range) == []
