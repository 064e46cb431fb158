"""Which files need a parse: those that trigger a rule, themselves or through the files they use."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlmistakes_lint.project.project import Project
from mlmistakes_lint.project.store import digest
from mlmistakes_lint.sources.source import Source


class Triage:
    def __init__(self, project: Project, triggers: Sequence[str], saving: re.Pattern[str]) -> None:
        self._project = project
        self._triggers = triggers
        self._saving = saving
        self._kind = f"triggers {digest(triggers)}"
        self._known: dict[Path, bool] = {}

    def needs_parse(self, path: Path) -> bool:
        came_from: dict[Path, Path | None] = {path: None}
        pending = [path]
        while pending:
            current = pending.pop()
            if self._known.get(current) or self._holds_trigger(current):
                link: Path | None = current
                while link:
                    self._known[link] = True
                    link = came_from[link]
                return True
            for module in self._used_by(current):
                if module not in came_from and self._known.get(module) is not False:
                    came_from[module] = current
                    pending.append(module)
        self._known.update(dict.fromkeys(came_from, False))
        return False

    def _used_by(self, path: Path) -> Iterator[Path]:
        yield from self._project.imported_by(path)
        for name in self._project.named_in(path):
            yield from self._project.writers(self._saving).get(name, ())

    def _holds_trigger(self, path: Path) -> bool | None:
        return self._project.facts.get(self._kind, path, self._search)

    def _search(self, source: Source) -> bool:
        return any(trigger in source.code for trigger in self._triggers)
