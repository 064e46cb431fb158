"""A flow record rearranged for reading: under each source its splits, and under each side its uses."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from mlmistakes_lint.events.calls import Escaped
from mlmistakes_lint.events.data import Applied, Named, Saved, Split, split_of
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit, Learned, Prediction, Score
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, contents
from mlmistakes_lint.values.marks import Resampled
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Cut, Dataset, Part, Rows

Kind = Literal[
    "source", "split", "rows", "learn", "apply", "resample", "fit", "predict", "score", "save", "lost"
]
_USES = ("lost", "apply", "learn", "resample", "save", "predict", "score", "fit")
"""One call often does several of these, and is listed under the last."""
_MOST_NAMES = 4


@dataclass(eq=False, slots=True)
class Node:
    kind: Kind
    text: str
    place: str = ""
    children: dict[Hashable, "Node"] = field(default_factory=dict)


def lineage(flow: Flow) -> list[Node]:
    """A tree for each source of rows that was loaded, split or given to a model."""
    return _Builder(flow).sources


class _Builder:
    def __init__(self, flow: Flow) -> None:
        self._path = flow.source.path
        self._root = Node("rows", "")
        self._names: dict[Node, dict[str, None]] = defaultdict(dict)
        self._sides: dict[Hashable, set[Hashable]] = defaultdict(set)
        """For each criterion, the sides that reach a model."""
        uses = [(event, kind, rows) for event in flow.events for kind, rows in _uses(event)]
        used: set[Dataset] = set()
        for _, kind, rows in uses:
            if kind in ("split", "learn", "fit", "predict"):
                used.update(rows.datasets)
            if kind in ("fit", "predict"):
                for cut in rows.cuts:
                    self._sides[cut.key].add(cut.side)
        for event, kind, rows in uses:
            for part in rows:
                if part.dataset.loaded or part.dataset in used:
                    self._add(self._node(part), kind, event, whole=len(rows) == 1)
        self.sources = list(self._root.children.values())

    def _add(self, node: Node, kind: Kind, event: Event, whole: bool) -> None:
        if isinstance(event, Named) and whole and node.kind == "rows":
            self._names[node][event.name] = None
            node.text = ", ".join(list(self._names[node])[:_MOST_NAMES])
        elif kind in _USES:
            known = node.children.get(event.site)
            if known is None or _USES.index(kind) > _USES.index(known.kind):
                text = event.site.brief + (" (not followed)" if kind == "lost" else "")
                node.children[event.site] = Node(kind, text, self._place(event.site))

    def _node(self, part: Part) -> Node:
        node = self._root.children.get(part.dataset)
        if node is None:
            node = self._root.children[part.dataset] = self._source(part.dataset)
        for cut in part.cuts:
            # A filter is a split only if models meet more than one side of it.
            if not cut.incidental or len(self._sides[cut.key]) > 1:
                if cut.key not in node.children:
                    node.children[cut.key] = Node(
                        "split", _split_text(split_of(cut)), self._place(cut.split.site)
                    )
                node = node.children[cut.key].children.setdefault(cut.side, Node("rows", _side_text(cut)))
        return node

    def _source(self, dataset: Dataset) -> Node:
        unknown = " (made by code that was not followed)" if dataset.kind == "opaque" else ""
        return Node("source", dataset.site.brief + unknown, self._place(dataset.site))

    def _place(self, site: Site) -> str:
        location = site.location
        file = "" if site.path == self._path else f"{os.path.relpath(site.path, self._path.parent)}, "
        cell = "" if location.cell is None else f"cell {location.cell}, "
        return f"{file}{cell}line {location.region.line}"


def _uses(event: Event) -> Iterator[tuple[Kind, Rows]]:
    match event:
        case Split():
            yield from (("split", side.rows) for sides in event.outputs for side in sides)
        case Named():
            yield "rows", event.table.rows
        case Learned() if event.family != "stateless":
            yield "learn", event.rows
        case Applied():
            yield "apply", event.table.rows
        case Resampled():
            yield "resample", event.rows
        case Fit():
            yield "fit", event.features.rows
        case Prediction() if not event.trains:
            yield "predict", event.features.rows
        case Score():
            yield from (("score", prediction.features.rows) for prediction in event.predictions)
        case Saved():
            yield from (("save", rows) for rows in _rows_in(event.value))
        case Escaped():
            yield from (("lost", rows) for value in event.values for rows in _rows_in(value))


def _rows_in(value: Value) -> Iterator[Rows]:
    return (each.table.rows for each in contents(value) if isinstance(each, Data))


def _split_text(split: Split) -> str:
    traits = ["random" if split.random else "", "stratified" if split.stratified else ""]
    traits += [f"by {split.respects}" if split.respects in ("time", "groups") else ""]
    traits += [f"{split.folds} folds" if split.folds else ""]
    return split.site.brief + (f" ({', '.join(filter(None, traits))})" if any(traits) else "")


def _side_text(cut: Cut) -> str:
    if cut.split.method in ("holdout", "fold") and cut.side in (0, 1):
        return "held-out side" if cut.side else "training side"
    return cut.split.site.brief
