"""Imports go one way, the walk names no library, and rules use only the rule API."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from mlmistakes_lint.libraries.tables.packages import DESCRIBED

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src" / "mlmistakes_lint"
LAYERS = (
    "findings sources cache project values heuristics events analyses interpreter libraries datafiles engine "
    "rule api runner report baseline server cli"
).split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def files_of(layer):
    return list((PACKAGE / layer).rglob("*.py")) or [PACKAGE / f"{layer}.py"]


def test_every_module_has_a_layer():
    modules = {
        path.stem for path in PACKAGE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()
    }
    assert modules - {"__init__", "__main__"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_none_that_stands_after_it(layer):
    later = tuple(f"mlmistakes_lint.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    used = {".".join(name.split(".")[:2]) for path in files_of(layer) for name in imports(path)}
    if layer == "findings":
        used.remove("mlmistakes_lint.report")  # To show themselves, once they are asked to.
    assert used.isdisjoint((*later, "mlmistakes_rules"))


def test_the_walk_names_no_library():
    words = {
        word
        for path in files_of("interpreter")
        for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))
    }
    assert words.isdisjoint(DESCRIBED - {"datasets"})  # That one is also a plain word.


def test_the_built_in_rules_import_only_what_a_plug_in_may():
    used = {name for path in (ROOT / "rules").rglob("*.py") for name in imports(path)}
    foreign = {name for name in used if name.partition(".")[0] not in {*sys.stdlib_module_names, "libcst"}}
    assert {name.rpartition(".")[0] for name in foreign} == {"mlmistakes_lint.api"}


def test_values_and_events_hold_no_cycle_of_imports_even_for_types():
    files = [*files_of("values"), *files_of("events")]
    graph = {
        f"mlmistakes_lint.{path.parent.name}.{path.stem}": {name.rpartition(".")[0] for name in imports(path)}
        for path in files
    }
    assert set(TopologicalSorter(graph).static_order()) >= graph.keys()
