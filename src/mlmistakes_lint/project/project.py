"""All that a walk may ask about the files around the one being checked."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from mlmistakes_lint.cache.store import Store, settled_stamp
from mlmistakes_lint.project.discovery import SUFFIXES, Discovery
from mlmistakes_lint.project.imports import Importer, Modules
from mlmistakes_lint.project.index import outline
from mlmistakes_lint.project.index.entries import Definition, Distances, Survey
from mlmistakes_lint.project.index.facts import Facts
from mlmistakes_lint.project.index.saves import Constants, path_constants, saved_names, saved_words
from mlmistakes_lint.project.index.search_path import added_folders
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError

T = TypeVar("T")
Query = tuple[Any, ...]
"""The kind of a question, then its arguments, as plain values."""


class Project:
    """One run's view of one project. Paths are absolute, without `..`; links are not resolved.

    The answers of `source`, `find_module`, `writers_of`, `matching`, `importers_of`, `files_naming`,
    `distances`, `is_shared` and `depend_on` are dependencies of the file being checked. So ask again for
    each file, even for a module whose tree you have kept.
    """

    def __init__(
        self,
        root: Path,
        settings: Settings | None = None,
        *,
        overlays: Mapping[Path, Source] | None = None,
        list_files: Callable[[], Iterable[Path]] | None = None,
        store: Store | None = None,
        on_disk: bool = True,
    ) -> None:
        """`overlays` stand in for files, saved or not. Unless `on_disk`, they are the whole project."""
        self.root = root
        self.settings = settings or Settings()
        self.overlays = overlays or {}
        self.store = store
        self.facts = Facts(root, self.overlays, store)
        self.on_disk = on_disk
        self.survey = Survey()
        """Answers `distances` and `is_shared`. The run sets it, since it depends on the rules."""
        self._list_files = list_files or (lambda: Discovery().walk(root))
        self._modules = Modules(root, self.overlays, self._outermost, on_disk=on_disk)
        self._importers: dict[Path, Importer] = {}
        self._resolved: dict[tuple[str, int, str], Path | None] = {}
        self._sources: dict[Path, Source] = {}
        self._answers: dict[Query, Any] = {}
        self._checked: dict[Query, Any] = {}
        self._computed: dict[Hashable, tuple[Any, dict[Query, Any]]] = {}
        self._writers: dict[re.Pattern[str], dict[str, list[Path]]] = {}
        self._imported: dict[Path, list[Path]] = {}
        self._run: dict[Path, list[Path]] = {}

    def source(self, path: Path) -> Source | None:
        """None if the file is missing, unreadable or not Python."""
        path = Path(os.path.normpath(path))
        try:
            return self.read(path)
        except (SourceError, SkippedSource):
            self._answers["source", str(path)] = None
            return None

    def read(self, path: Path) -> Source:
        """Like `source`, but raises `SourceError` or `SkippedSource` to say why there is none."""
        source = self.overlays.get(path) or self._sources.get(path)
        if source is None:
            if not self.on_disk:
                raise SourceError("not in the project")
            source = self._sources[path] = self.facts.source(path)
        self._answers.setdefault(("source", str(path)), source.digest)
        return source

    def find_module(self, dotted: str, level: int, importer: Path) -> Path | None:
        """The `.py` file, `__init__.py` or namespace-package folder that an import names, if in the project.

        `level` counts the leading dots, and `dotted` may be empty after them.
        """
        found = self.resolve(dotted, level, importer)
        self._answers["module", dotted, level, str(importer)] = found and str(found)
        return found

    def resolve(self, dotted: str, level: int, importer: Path) -> Path | None:
        """`find_module` for the index, which depends on no answer."""
        key = dotted, level, str(importer)
        if key not in self._resolved:
            origin = Importer(importer.parent) if level else self._importer(importer)
            self._resolved[key] = self._modules.find(dotted, level, origin)
        return self._resolved[key]

    def _importer(self, path: Path) -> Importer:
        """A module that is imported only to change `sys.path`, such as `_init_paths`, counts too."""
        if path not in self._importers:
            is_script, added = self._start_of(path)
            plain = Importer(path.parent, True)
            names = (dotted for dotted, level in self.references(path)[0] if not level and "." not in dotted)
            modules = filter(None, (self._modules.find(name, 0, plain) for name in names))
            inherited = [
                each
                for module in modules
                if module.parent == path.parent
                for each in self._start_of(module)[1]
            ]
            folders = tuple((folder, first) for folder, first in (*inherited, *added))
            self._importers[path] = Importer(path.parent, is_script, folders)
        return self._importers[path]

    def _start_of(self, path: Path) -> tuple[bool, list[tuple[str, bool]]]:
        return self.facts.get("start", path, _start) or (False, [])

    def _outermost(self) -> Path:
        return (self.root, *(Discovery().roots(self.root) if self.on_disk else ()))[-1]

    def writers_of(self, basename: str, saving: re.Pattern[str]) -> Sequence[Path]:
        """The files with a statement that `saving` matches and that may name a file called `basename`.

        `saving` is searched for in whole files; a statement is read from the line of the match to its end.
        """
        writers = self.writers(saving).get(basename, [])
        self._answers["writers", basename, saving.pattern, saving.flags] = [str(path) for path in writers]
        return writers

    def matching(self, folder: Path, pattern: re.Pattern[str]) -> list[Path]:
        """The files in or below a folder whose code holds a match."""

        def search() -> list[Path]:
            kind = f"matches {pattern.flags} {pattern.pattern}"
            near = (path for path in self.files if path.parts[: len(folder.parts)] == folder.parts)
            found = [
                path
                for path in near
                if self.facts.get(kind, path, lambda each: bool(pattern.search(each.code)))
            ]
            self._answers["matching", str(folder), pattern.pattern, pattern.flags] = list(map(str, found))
            return found

        return list(self.once(("matching", folder, pattern), search))

    def importers_of(self, module: Path) -> list[Path]:
        """The files of the whole repository that may import or `%run` a file, judged by their text."""
        found = self.importers.get(module, [])
        self._answers["importers", str(module)] = [str(path) for path in found]
        return found

    @cached_property
    def importers(self) -> Mapping[Path, list[Path]]:
        """`importers_of` for the index, which depends on no answer."""
        root = self._outermost()
        whole = self if root == self.root else Project(root, overlays=self.overlays)
        index: dict[Path, list[Path]] = {}
        for path in sorted({*self.files, *whole.files}, key=str):
            for module in (self if path.is_relative_to(self.root) else whole).imported_by(path):
                index.setdefault(module, []).append(path)
        return index

    def files_naming(self, basename: str) -> list[Path]:
        """The files that may load a file of this name, judged by their text."""
        found = self._files_by_name.get(basename, [])
        self._answers["naming", basename] = [str(path) for path in found]
        return found

    @cached_property
    def _files_by_name(self) -> Mapping[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for path in self.files:
            for name in self.named_in(path):
                index.setdefault(name, []).append(path)
        return index

    def distances(self, function: Definition) -> Distances:
        """How far a function's text is from what matters; no distance where the index cannot say."""
        answer = self.survey.distances(function)
        self._answers["distances", *function] = list(answer)
        return answer

    def is_shared(self, module: Path) -> bool:
        """Whether many files lead to a module, as to one of a library that ships its examples."""
        answer = self._answers["shared", str(module)] = self.survey.is_shared(module)
        return answer

    def depend_on(self, path: Path) -> None:
        """Call this before opening a data file, or finding that it is missing."""
        self._answers.setdefault(("data", str(path)), settled_stamp(path))

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all the files of a run; each of them depends on what it asked."""
        if key not in self._computed:
            outer, self._answers = self._answers, {}
            try:
                self._computed[key] = compute(), self._answers
            finally:
                self._answers = outer
        result: T = self._computed[key][0]
        self._answers.update(self._computed[key][1])
        return result

    @contextmanager
    def recording(self) -> Iterator[dict[Query, Any]]:
        """Collect the questions asked within, with their answers. Sources are kept only this long."""
        self._answers = {}
        yield self._answers
        self._answers = {}
        self._sources = {}

    def answer(self, query: Query) -> Any:
        """Ask a recorded question again. Files in one folder ask much the same."""
        if query not in self._checked:
            self._checked[query] = self._ask(query)
        return self._checked[query]

    def _ask(self, query: Query) -> Any:
        match query:
            case ("source", path):
                return self._summary(Path(path))[1]
            case ("module", dotted, level, importer):
                found = self.resolve(dotted, level, Path(importer))
                return found and str(found)
            case ("writers", basename, pattern, flags):
                return [str(path) for path in self.writers_of(basename, re.compile(pattern, flags))]
            case ("importers", module):
                return [str(path) for path in self.importers_of(Path(module))]
            case ("distances", path, name):
                return list(self.survey.distances((path, name)))
            case ("shared", path):
                return self.survey.is_shared(Path(path))
            case ("naming", basename):
                return [str(path) for path in self.files_naming(basename)]
            case ("matching", folder, pattern, flags):
                return [str(path) for path in self.matching(Path(folder), re.compile(pattern, flags))]
            case _:
                return settled_stamp(query[1])

    @cached_property
    def files(self) -> list[Path]:
        unsaved = (path for path in self.overlays if path.is_relative_to(self.root))
        return sorted({*(self._list_files() if self.on_disk else ()), *unsaved}, key=str)

    def code_size(self, path: Path) -> int | None:
        """In characters; None if the file cannot be read."""
        return self._summary(path)[0]

    def references(self, path: Path) -> tuple[list[outline.Import], list[str]]:
        """A file's imports and `%run` targets, as it spells them."""
        return self.facts.get("references", path, _references) or ([], [])

    def imported_by(self, path: Path) -> list[Path]:
        """The project's files that a file may import or `%run`, judged by its text."""
        if path not in self._imported:
            modules = (self.resolve(dotted, level, path) for dotted, level in self.references(path)[0])
            found = {module for module in modules if module and module.suffix == ".py"}
            found.update(self.run_by(path))
            self._imported[path] = sorted(found - {path}, key=str)
        return self._imported[path]

    def run_by(self, path: Path) -> list[Path]:
        """The project's files that a file may `%run`."""
        if path not in self._run:
            targets = self.references(path)[1]
            self._run[path] = [script for target in targets for script in self._scripts(target, path.parent)]
        return self._run[path]

    def named_in(self, path: Path) -> set[str]:
        """The base names of the files that a file may load, judged by its text."""
        names = self.facts.get("file names", path, lambda source: outline.file_names(source.code)) or ()
        return {spelling for name in names for spelling in outline.spellings(name)}

    def writers(self, saving: re.Pattern[str]) -> Mapping[str, Sequence[Path]]:
        """For each base name, the files that may save under it."""
        if saving not in self._writers:
            index: dict[str, list[Path]] = {}
            for path in self.files:
                for name in self.saved_by(path, saving):
                    index.setdefault(name, []).append(path)
            self._writers[saving] = index
            self.facts.flush()
        return self._writers[saving]

    def take_writers(self, earlier: "Project") -> None:
        """Believe an earlier view of this project about who saves which file, and so read none for it."""
        if earlier.root == self.root:
            self._writers = earlier._writers

    def saved_by(self, path: Path, saving: re.Pattern[str]) -> set[str]:
        """The base names that a file may save under, judged by its text and its imports' constants."""
        kind = f"saves {saving.flags} {saving.pattern}"
        used = self.facts.get(kind, path, lambda source: saved_words(source.code, saving))
        if not used:
            return set()
        near = set(self.imported_by(path))
        # A package's `__init__.py` often hands on the constants of its modules.
        near.update(*[self.imported_by(module) for module in near if module.name == "__init__.py"])
        return saved_names(used, self._constants(path), map(self._constants, near))

    def _constants(self, path: Path) -> Constants:
        return self.facts.get("constants", path, lambda source: path_constants(source.code)) or {}

    def _summary(self, path: Path) -> tuple[int, str] | tuple[None, None]:
        return self.facts.get("summary", path, lambda source: (len(source.code), source.digest)) or (
            None,
            None,
        )

    def _scripts(self, target: str, folder: Path) -> Iterator[Path]:
        for base in (folder, self.root):
            for suffix in ("", *SUFFIXES):
                path = Path(os.path.normpath(base / (target + suffix)))
                if path.suffix in SUFFIXES and self._modules.has_file(path):
                    yield path


def _start(source: Source) -> tuple[bool, list[tuple[str, bool]]]:
    """Whether a file is run by its path, which one with relative imports cannot be; and what it adds."""
    code = source.code
    return source.is_notebook or (outline.is_script(code) and "\nfrom ." not in f"\n{code}"), added_folders(
        code
    )


def _references(source: Source) -> tuple[list[outline.Import], list[str]]:
    return outline.imports(source.code), outline.run_targets(source.code)
