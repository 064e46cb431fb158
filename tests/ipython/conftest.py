import pytest
from kernel_cells import Notebook


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    return Notebook()
