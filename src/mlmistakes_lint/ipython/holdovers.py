"""What a leak has left in the variables after its cell was repaired.

The finding goes with the repair, but a table that was scaled in its own variable stays scaled.
"""

from collections.abc import Iterator

from mlmistakes_lint.findings import Finding
from mlmistakes_lint.ipython.history import Execution, History

_LEAKAGE = "MLM1"


class Holdovers:
    def __init__(self) -> None:
        self._modules: set[str] = set()
        self._behind_name: dict[str, frozenset[int | None]] = {}
        self._behind_run: dict[int | None, frozenset[int | None]] = {}
        """The runs, by their numbers, from which each has got something."""
        self._leaks: dict[int | None, Execution] = {}

    def ran(self, run: Execution) -> None:
        names, number = run.names, run.cell.number
        if number not in self._behind_run:
            self._modules |= names.imports
            behind = frozenset().union(*(self._behind_name.get(name, ()) for name in names.reads))
            self._behind_run[number] = behind
            self._behind_name |= dict.fromkeys(names.made(self._modules) - self._modules, behind | {number})

    def found(self, finding: Finding, run: Execution) -> None:
        if finding.code.startswith(_LEAKAGE):
            self._leaks[run.cell.number] = run

    def notes(self, history: History) -> Iterator[str]:
        for number, leak in self._leaks.items():
            now = history.latest[leak.identity]
            if now.is_complete and now.text != leak.text:
                numbers = (run.cell.number for run in history.latest.values())
                if heirs := [each for each in numbers if number in self._behind_run.get(each, ())]:
                    yield (
                        f"In [{heirs[-1]}] still has data from In [{number}], which held a leak; "
                        "run the cells again from where that data is loaded"
                    )
