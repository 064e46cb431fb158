import gc
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlmistakes_lint.cli import main
from mlmistakes_lint.project import specs
from mlmistakes_lint.runner import entry, registry


class Place:
    """A project in the working folder, and ways to run the linter on it."""

    def __init__(self, root, site, log):
        self.root, self.site, self.log = root, site, log

    def write(self, files):
        """The files are dated in the past, as files that people have saved are."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            self.age = getattr(self, "age", 1_600_000_000) + 1
            os.utime(path, (self.age, self.age))

    def settings(self, text):
        self.write({"pyproject.toml": f"[tool.mlmistakes-lint]\n{text}\n"})

    def install(self, name, code, target=None):
        (self.site / f"{name}.py").write_text(code)
        metadata = self.site / f"{name}-1.dist-info"
        metadata.mkdir(exist_ok=True)
        (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[{specs.RULES}]\n{name} = {target or name}\n")
        self.restart()

    def restart(self):
        """Forget the plug-ins, as a new process would."""
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(str(self.site)):
                del sys.modules[name]
        shutil.rmtree(self.site / "__pycache__", ignore_errors=True)
        sys.path_importer_cache.pop(str(self.site), None)
        registry.installed.cache_clear()
        specs.plug_ins.cache_clear()

    def run(self, *arguments, stdin=None):
        self.log.write_text("")
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    def check(self, *arguments, stdin=None):
        return self.run("check", "--format", "concise", *arguments, stdin=stdin)

    def found(self, *arguments, stdin=None):
        """Each finding as `path:line rule`."""
        result = self.run("check", "--format", "json", *arguments, stdin=stdin)
        assert result.stdout, result.stderr
        return [f"{f['path']}:{f['line']} {f['rule']}" for f in json.loads(result.stdout)["findings"]]

    @property
    def walked(self):
        """The files that the last run analysed."""
        return sorted(self.log.read_text().split())


@pytest.fixture
def place(tmp_path, monkeypatch):
    """Only the file rules and those of `stand_in.py` are installed."""
    made = Place(tmp_path / "project", tmp_path / "site", tmp_path / "walks.log")
    (made.root / ".git").mkdir(parents=True)
    made.site.mkdir()
    monkeypatch.chdir(made.root)
    monkeypatch.syspath_prepend(made.site)
    monkeypatch.setenv("PYTHONPATH", str(made.site))
    monkeypatch.setenv("WALK_LOG", str(made.log))
    monkeypatch.setattr(entry, "trace", entry.trace)
    made.install("stand_in", Path(__file__).with_name("stand_in.py").read_text())
    # The first distribution of a name hides the later ones.
    made.install("mlmistakes_lint", "", "mlmistakes_rules.file")
    (made.site / "mlmistakes_lint.py").unlink()
    thresholds = gc.get_threshold()
    yield made
    gc.unfreeze()
    gc.set_threshold(*thresholds)
    made.restart()
