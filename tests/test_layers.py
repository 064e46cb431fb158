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
    "rule api runner report baseline server ipython cli"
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
    assert {name.rpartition(".")[0] for name in foreign} == {
        "mlmistakes_lint.api",
        "mlmistakes_lint.sources.syntax",
    }


def test_values_and_events_hold_no_cycle_of_imports_even_for_types():
    files = [*files_of("values"), *files_of("events")]
    graph = {
        f"mlmistakes_lint.{path.parent.name}.{path.stem}": {name.rpartition(".")[0] for name in imports(path)}
        for path in files
    }
    assert set(TopologicalSorter(graph).static_order()) >= graph.keys()


RULE_FILES = sorted(path for path in (ROOT / "rules").glob("*/*.py") if path.parent.name != "_repairs")
RAW_TEXT = {"brief", "text", "code", "tokens", "lines"}


def short(path):
    return f"{path.parent.name}/{path.stem}"


def names_in(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def is_repair(node):
    if isinstance(node, ast.FunctionDef):
        return node.returns is not None and not names_in(node.returns).isdisjoint({"Fix", "Edit"})
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Fix"


def defined_by(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    return getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else ""


def judging(code):
    """The nodes that a module's public names reach, leaving out repairs and what selects files by text."""
    named = {defined_by(node): node for node in ast.parse(code).body}
    pending = [named.pop(name) for name in list(named) if name and not name.startswith("_")]
    while pending:
        node = pending.pop()
        if not is_repair(node) and defined_by(node) not in ("triggers", "local"):
            yield node
            pending += ast.iter_child_nodes(node)
            pending += [named.pop(node.id)] if isinstance(node, ast.Name) and node.id in named else []


def reads_of_text(code):
    nodes = list(judging(code))
    quoted = [each for node in nodes if isinstance(node, ast.JoinedStr) for each in ast.walk(node)]
    return [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Attribute)
        and ((node.attr in RAW_TEXT and node not in quoted) or ast.unparse(node.value) == "re")
    ]


def word_lists(nodes):
    return [
        ast.unparse(node)[:40]
        for node in nodes
        if isinstance(node, ast.Attribute)
        and (
            (node.attr == "split" and isinstance(node.value, ast.Constant))
            or ast.unparse(node) == "naming.words"
        )
    ]


@pytest.mark.parametrize("path", RULE_FILES, ids=short)
def test_a_check_reads_no_raw_text(path):
    assert reads_of_text(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("path", RULE_FILES, ids=short)
def test_a_check_holds_no_word_list(path):
    assert word_lists(judging(path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize("layer", ["values", "events", "analyses", "datafiles"])
def test_a_layer_holds_no_word_list(layer):
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in files_of(layer)]
    assert word_lists(node for tree in trees for node in ast.walk(tree)) == []


@pytest.mark.parametrize(
    ("code", "banned"),
    [
        ("def check(site): return 'arg' in site.brief", True),
        ("def check(site): return _seen(site)\ndef _seen(site): return site.block.source.code", True),
        ("_WARM = re.compile('warm')\ndef check(name): return _WARM.match(name)", True),
        ("def check(site): return f'`{site.brief}` is wrong'", False),
        ("def check(site): return _fix(site)\ndef _fix(site) -> Fix: return site.text", False),
    ],
)
def test_raw_text_is_told_from_messages_and_repairs(code, banned):
    assert bool(reads_of_text(code)) == banned
