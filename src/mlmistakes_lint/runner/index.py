"""The call graph of a run, with what each definition holds that can matter to the selected rules."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.project.index.call_graph import CallGraph
from mlmistakes_lint.project.index.entries import Definition
from mlmistakes_lint.project.index.outline import is_script
from mlmistakes_lint.project.index.symbols import Binding, Symbol
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.runner.anchors import SOURCE, STEP, Anchors
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.sources.source import Source


class Summary(NamedTuple):
    """Of one file."""

    symbols: Sequence[Symbol] = ()
    bindings: Sequence[Binding] = ()
    is_test: bool = False
    is_script: bool = False


class Index:
    def __init__(self, project: Callable[[Path], Project], selection: Callable[[Project], Selection]) -> None:
        self._project = project
        self._selection = selection
        self._anchors: dict[Project, Anchors] = {}
        self._bystanders: dict[tuple[Definition, int | None], bool] = {}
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

    def is_bystander(self, function: Definition, calls: int | None) -> bool:
        """See `Project.is_bystander`."""
        key = function, calls
        if key not in self._bystanders:
            path = Path(function[0])
            node = None if self.anchors(path).everything else self.graph.file(path).nodes.get(function[1])
            self._bystanders[key] = node is not None and not self.graph.reaches(node, STEP | SOURCE, calls)
        return self._bystanders[key]
