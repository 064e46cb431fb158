"""Small facts about files' text, worked out once for each version of a file."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from mlmistakes_lint.cache.store import Store, settled_stamp
from mlmistakes_lint.sources.source import SkippedSource, Source, SourceError, read_source

T = TypeVar("T")
News = dict[str, dict[str, Any]]
"""Entries of tables, by their kind."""

_RECENT_BYTES = 10_000_000


@lru_cache(maxsize=32)
def _table(root: Path, kind: str) -> dict[str, Any]:
    """Path -> [stamp, fact]. It outlives a run, so that an editor's next check reads only what changed."""
    return {}


class Facts:
    """One run's facts about one project. They must survive JSON, which turns tuples into lists."""

    def __init__(self, root: Path, overlays: Mapping[Path, Source], store: Store | None) -> None:
        self._root = root
        self._overlays = overlays
        self._store = store
        self._current: dict[str, dict[Path, Any]] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        """Held here, since `_table` forgets when a run spans many projects."""
        self.news: News = {}
        """What has been worked out since the last `flush`."""
        self._recent: OrderedDict[Path, tuple[str, Source]] = OrderedDict()
        self._recent_bytes = 0

    def get(self, kind: str, path: Path, work_out: Callable[[Source], T]) -> T | None:
        """None if the file cannot be read. `kind` names all that `work_out` depends on but the file."""
        if kind not in self._current:
            self._open(kind)
        current = self._current[kind]
        if path not in current:
            overlay = self._overlays.get(path)
            current[path] = work_out(overlay) if overlay else self._from_disk(kind, path, work_out)
        fact: T | None = current[path]
        return fact

    def source(self, path: Path) -> Source:
        """The file on disk, as `read_source` gives it."""
        return self._read(path)[1]

    def flush(self) -> None:
        """Keep what is new for later runs."""
        while self.news:
            kind, _ = self.news.popitem()
            if self._store:
                self._store.save(kind, self._tables[kind])

    def is_new(self, path: Path) -> bool:
        return any(str(path) in entries for entries in self.news.values())

    def adopt(self, news: News) -> None:
        """Take over what another process has worked out."""
        for kind, entries in news.items():
            if kind not in self._current:
                self._open(kind)
            self._tables[kind].update(entries)
            self.news.setdefault(kind, {}).update(entries)

    def _open(self, kind: str) -> None:
        self._current[kind] = {}
        self._tables[kind] = _table(self._root, kind)
        if self._store:
            self._tables[kind].update(self._store.load(kind) or {})

    def _from_disk(self, kind: str, path: Path, work_out: Callable[[Source], Any]) -> Any:
        table, stamp = self._tables[kind], settled_stamp(path)
        known_stamp, fact = table.get(str(path), (None, None))
        if known_stamp != stamp:
            try:
                stamp, source = self._read(path)
            except (SourceError, SkippedSource):
                return None
            fact = work_out(source)
            table[str(path)] = self.news.setdefault(kind, {})[str(path)] = [stamp, fact]
        return fact

    def _read(self, path: Path) -> tuple[str, Source]:
        """With its stamp. Most files are wanted for several facts and walks, so the latest are kept."""
        if path in self._recent:
            self._recent.move_to_end(path)
            return self._recent[path]
        stamp, source = settled_stamp(path), read_source(path)
        while self._recent_bytes > _RECENT_BYTES:
            self._recent_bytes -= len(self._recent.popitem(last=False)[1][1].data or b"")
        self._recent[path] = stamp, source
        self._recent_bytes += len(source.data or b"")
        return stamp, source
