import pytest

from mlmistakes_lint.libraries.tables.files import SAVING
from mlmistakes_lint.project.index.triage import Triage
from mlmistakes_lint.project.project import Project


@pytest.mark.parametrize(("library", "parsed"), [("tkinter", False), ("pandas", True)])
def test_a_method_in_a_module_drags_in_only_importers_that_handle_data(tmp_path, library, parsed):
    (tmp_path / "common.py").write_text("def tidy(thing):\n    thing.set_index(0)\n")
    (tmp_path / "user.py").write_text(f"import {library}\nimport common\n")
    triage = Triage(Project(tmp_path), [".set_index("], ["pandas"], SAVING)
    assert triage.needs_parse(tmp_path / "common.py")
    assert triage.needs_parse(tmp_path / "user.py") is parsed
