import pytest

from mlmistakes_lint.libraries.tables.files import SAVING
from mlmistakes_lint.project.index.triage import Triage
from mlmistakes_lint.project.project import Project


@pytest.mark.parametrize(("library", "parsed"), [("tkinter", False), ("pandas", True)])
def test_a_method_in_a_module_drags_in_only_importers_that_handle_data(tmp_path, library, parsed):
    (tmp_path / "common.py").write_text("def tidy(thing):\n    thing.set_index(0)\n")
    (tmp_path / "user.py").write_text(f"import {library}\nimport common\n")
    triage = Triage(Project(tmp_path), [".set_index("], ["pandas"], SAVING, lambda path: False)
    assert triage.needs_parse(tmp_path / "common.py")
    assert triage.needs_parse(tmp_path / "user.py") is parsed


@pytest.mark.parametrize(("library", "parsed"), [("tkinter", False), ("pandas", True)])
def test_a_number_in_a_module_drags_in_only_importers_that_handle_data(tmp_path, library, parsed):
    (tmp_path / "colours.py").write_text("def share(red):\n    return red / 255\n")
    (tmp_path / "user.py").write_text(f"import {library}\nimport colours\n")
    triage = Triage(Project(tmp_path), ["/ 255"], ["pandas"], SAVING, lambda path: False)
    assert triage.needs_parse(tmp_path / "colours.py")
    assert triage.needs_parse(tmp_path / "user.py") is parsed


@pytest.mark.parametrize("is_test", [False, True])
def test_a_test_that_saves_a_file_drags_in_no_reader(tmp_path, is_test):
    (tmp_path / "writer.py").write_text("import pandas\nframe.to_csv('rows.csv')\n")
    (tmp_path / "reader.py").write_text("open('rows.csv')\n")
    triage = Triage(Project(tmp_path), ["pandas"], ["pandas"], SAVING, lambda path: is_test)
    assert triage.needs_parse(tmp_path / "reader.py") is not is_test
