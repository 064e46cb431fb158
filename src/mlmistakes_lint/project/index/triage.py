"""Which files need a parse: those that trigger a rule, themselves or through the files they use."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from mlmistakes_lint.cache.store import digest
from mlmistakes_lint.project.index.search import leads_to
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.source import Source

_DOCSTRING = re.compile(r"""\s*r?(?:\"\"\"|''')""")
_VAGUE = re.compile(r"\.|[\W\d]+\Z")


class Triage:
    def __init__(
        self,
        project: Project,
        triggers: Sequence[str],
        libraries: Sequence[str],
        saving: re.Pattern[str],
        is_test: Callable[[Path], bool],
    ) -> None:
        """`libraries` is text that names a library of data, and `saving` finds statements that save."""
        self._is_test = is_test
        self._saving = saving
        self._project = project
        self._triggers = triggers
        # A method or a number may be about anything, unless the program also names a library of data.
        vague = list(filter(_VAGUE.match, triggers))
        self._in_modules = sorted({*triggers, *(libraries if vague else ())}.difference(vague))
        self._only_libraries = sorted(set(self._in_modules).difference(triggers))
        self._kind = f"triggers {digest(triggers)}"
        self._known: dict[Path, bool] = {}

    def needs_parse(self, path: Path) -> bool:
        if self.mentions_trigger(path):
            return True
        scripts, seen = [path], {path}
        for script in scripts:  # The file, those that save what it names, and so on.
            if self._imports_trigger(script):
                return True
            names = self._project.named_in(script)
            writers = {
                writer for name in names for writer in self._project.writers(self._saving).get(name, ())
            }
            scripts += filterfalse(self._is_test, writers - seen)  # No walk runs those.
            seen |= writers
        return False

    def _imports_trigger(self, path: Path) -> bool:
        """Whether the code of the file holds one, or that of any module that it leads to."""
        return leads_to(path, self._uses_trigger, self._project.imported_by, self._known)

    def mentions_trigger(self, path: Path) -> bool | None:
        return self._project.facts.get(self._kind, path, self._anywhere)

    def _uses_trigger(self, path: Path) -> bool | None:
        return self._project.facts.get(f"{self._kind} in code", path, self._in_code)

    def _anywhere(self, source: Source) -> bool:
        return any(True for _ in held(self._triggers, source.code))

    def _in_code(self, source: Source) -> bool:
        """Stricter, since one chance match in a module that everything imports costs a walk of everything."""
        likely = self._in_modules if self.mentions_trigger(source.path) else self._only_libraries
        mentioned = list(held(likely, source.code))
        if not mentioned:
            return False
        lines = (line.code for cell in source.cells for line in cell.program.lines)
        code = "\n".join(line for line in lines if not _DOCSTRING.match(line))
        return any(re.search(at_word_start(trigger), code) for trigger in mentioned)


def held(triggers: Sequence[str], code: str) -> Iterator[str]:
    """Those that the code holds. Its distinct words are a fraction of it, and so quicker to search."""
    words = " ".join(set(code.split())) if triggers else ""
    return (each for each in triggers if "".join(each.split()[:1]) in words and each in code)


def at_word_start(trigger: str) -> str:
    """`pd.` is not in `httpd.`, nor `RMS` in `PLATFORMS`; but `SearchCV` is in `GridSearchCV`."""
    before = "[a-z]" if trigger[:1].islower() else "[A-Z]" if trigger[:1].isupper() else ""
    text = re.escape(trigger)
    return f"{text}(?<!{before}{text})" if before else text  # A literal start makes the search quick.
