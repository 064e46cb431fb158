"""The call graph of a run, with what each definition holds that can matter to the selected rules."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.project.index.call_graph import CallGraph
from mlmistakes_lint.project.index.entries import Definition, Distances, Survey
from mlmistakes_lint.project.index.outline import is_script
from mlmistakes_lint.project.index.symbols import Binding, Symbol
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.runner.anchors import SOURCE, STATISTIC, STEP, Anchors
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.sources.source import Source

MANY_USERS = 30
"""A module is shared if so many files import it, themselves or through others. Tests do not count."""


class Summary(NamedTuple):
    """Of one file."""

    symbols: Sequence[Symbol] = ()
    bindings: Sequence[Binding] = ()
    is_test: bool = False
    is_script: bool = False


class Index(Survey):
    def __init__(self, project: Callable[[Path], Project], selection: Callable[[Project], Selection]) -> None:
        self._project = project
        self._selection = selection
        self._anchors: dict[Project, Anchors] = {}
        self._distances: dict[Definition, Distances] = {}
        self._shared: dict[Path, bool] = {}
        self.graph = CallGraph(project, lambda path: self.summary(path)[:2])

    def anchors(self, path: Path) -> Anchors:
        project = self._project(path)
        if project not in self._anchors:
            rules = [rule for rule, _ in self._selection(project).judges]
            self._anchors[project] = Anchors(rules, project.settings)
        return self._anchors[project]

    def summary(self, path: Path) -> Summary:
        anchors = self.anchors(path)

        def work_out(source: Source) -> Summary:
            if is_test_file(source):
                return Summary(is_test=True)
            return Summary(*anchors.symbols(source), is_script=source.is_notebook or is_script(source.code))

        return Summary(*self._project(path).facts.get(f"symbols {anchors.key}", path, work_out) or ())

    def distances(self, function: Definition) -> Distances:
        if function not in self._distances:
            path = Path(function[0])
            node = None if self.anchors(path).everything else self.graph.file(path).nodes.get(function[1])
            found = [self.graph.distance(node, bit) for bit in (STEP, SOURCE, STATISTIC)] if node else []
            self._distances[function] = Distances(*found)
        return self._distances[function]

    def is_shared(self, module: Path) -> bool:
        if module not in self._shared:
            importers, found, seen = self._project(module).importers, [module], {module}
            for path in found:
                if len(found) > MANY_USERS:
                    break
                users = (each for each in importers.get(path, ()) if each not in seen)
                found += islice((each for each in users if not self.summary(each).is_test), MANY_USERS)
                seen.update(found)
            self._shared[module] = len(found) > MANY_USERS
        return self._shared[module]
