"""Records rearranged for reading: under each source its splits and their uses, then each model's story."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mlmistakes_lint.analyses.coverage import Training, trainings
from mlmistakes_lint.analyses.holdouts import scores_of
from mlmistakes_lint.events.calls import Escaped
from mlmistakes_lint.events.data import Applied, Named, Saved, Split, split_of
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit, Learned, Prediction, Score
from mlmistakes_lint.runner.run import shown
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, Data, contents
from mlmistakes_lint.values.marks import Resampled
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Cut, Dataset, Part, Rows

Kind = Literal[
    "source",
    "split",
    "rows",
    "learn",
    "apply",
    "resample",
    "fit",
    "predict",
    "score",
    "save",
    "lost",
    "model",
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


class Overview:
    """What several walks understood. What two of them share is shown once."""

    def __init__(self, home: Path | None) -> None:
        """Places in the file `home` go without its name."""
        self._home = home
        self._sources = Node("rows", "")
        self._models: dict[tuple[Path, int, int, int], tuple[tuple[bool, bool], Node]] = {}

    @property
    def nodes(self) -> list[Node]:
        """A tree for each source of rows that was loaded, split or given to a model, and for each model."""
        return [
            *_without_repeats(self._sources).children.values(),
            *(node for _, node in self._models.values()),
        ]

    def add(self, flow: Flow) -> None:
        builder = _Builder(flow, self._home)
        _merge(self._sources, builder.root)
        for training in trainings(flow):
            at = training.site.location
            key = training.site.path, at.cell or 0, at.region.end_line, at.region.end_column
            if key not in self._models or training.rank < self._models[key][0]:
                self._models[key] = training.rank, builder.model(training)


def _merge(known: Node, new: Node) -> None:
    """Each walk has values of its own, so nodes are matched by how they read."""
    seen: Counter[Hashable] = Counter()
    for child in new.children.values():
        key = child.kind, child.text, child.place
        seen[key] += 1
        _merge(known.children.setdefault((key, seen[key]), Node(*key)), child)


def _without_repeats(node: Node) -> Node:
    """Of children that read the same down to their leaves, the first. Their keys say how they read."""
    children = map(_without_repeats, node.children.values())
    distinct: dict[Hashable, Node] = {
        (each.kind, each.text, each.place, *each.children): each for each in children
    }
    return Node(node.kind, node.text, node.place, distinct)


class _Builder:
    def __init__(self, flow: Flow, home: Path | None) -> None:
        self._flow = flow
        self._home = home
        self.root = Node("rows", "")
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

    def model(self, training: Training) -> Node:
        """Its data, what was done to that, and its scores, in the order in which they ran."""
        state = "not traced" if training.end else "traced"
        node = Node("model", f"{training.site.brief} ({state})", self._place(training.site))
        for step in self._steps(training):
            node.children.setdefault((step.kind, step.text, step.place), step)
        return node

    def _steps(self, training: Training) -> Iterator[Node]:
        fit, end = training.fit, training.end
        tables = [each.features for each in (fit, *training.judges) if each]
        yield from (self._source(dataset) for table in tables for dataset in table.rows.datasets)
        events: list[tuple[Kind, Event]] = [("fit", fit)] if fit else []
        for table in tables:
            events += (("split", split_of(cut)) for cut in table.rows.cuts if self._parts_rows(cut))
            events += (("learn", mark) for mark in table.marks(Learned) if mark.family != "stateless")
            events += (("resample", mark) for mark in table.marks(Resampled))
        for prediction in training.judges:
            scores = scores_of(self._flow).get(prediction, ())
            events += [("score", score) for score in scores] or [("predict", prediction)]
        for kind, event in sorted(events, key=lambda each: each[1].time):
            text = _split_text(event) if isinstance(event, Split) else event.site.brief
            yield Node(kind, text, self._place(event.site))
        if end:
            yield Node("lost", end.in_words, self._place(end.site))

    def _parts_rows(self, cut: Cut) -> bool:
        """A filter is a split only if models meet more than one side of it."""
        return cut.deliberate or len(self._sides[cut.key]) > 1

    def _add(self, node: Node, kind: Kind, event: Event, whole: bool) -> None:
        if isinstance(event, Named) and whole and node.kind == "rows":
            self._names[node][event.name.replace(HOLE, "*")] = None
            node.text = ", ".join(list(self._names[node])[:_MOST_NAMES])
        elif kind in _USES:
            known = node.children.get(event.site)
            if known is None or _USES.index(kind) > _USES.index(known.kind):
                text = event.site.brief + (" (not followed)" if kind == "lost" else "")
                node.children[event.site] = Node(kind, text, self._place(event.site))

    def _node(self, part: Part) -> Node:
        node = self.root.children.get(part.dataset)
        if node is None:
            node = self.root.children[part.dataset] = self._source(part.dataset)
        for cut in part.cuts:
            if self._parts_rows(cut):
                if cut.key not in node.children:
                    node.children[cut.key] = Node(
                        "split", _split_text(split_of(cut)), self._place(cut.split.site)
                    )
                node = node.children[cut.key].children.setdefault(cut.side, Node("rows", _side_text(cut)))
        return node

    def _source(self, dataset: Dataset) -> Node:
        unknown = f" ({dataset.lost or 'its value is not known'})" if dataset.kind == "opaque" else ""
        code = dataset.site.brief
        is_a_branch = dataset.lost and code.endswith(":")
        return Node(
            "source",
            (f"the rows chosen by `{code[:-1]}`" if is_a_branch else code) + unknown,
            self._place(dataset.site),
        )

    def _place(self, site: Site) -> str:
        return ("" if site.path == self._home else f"{shown(site.path)}, ") + site.location.in_words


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
        case Escaped() if event.name != "return":  # What an entry returns is no call.
            yield from (("lost", rows) for value in event.values for rows in _rows_in(value))


def _rows_in(value: Value) -> Iterator[Rows]:
    """Not those of a single row's value, such as a file name."""
    return (
        each.table.rows for each in contents(value) if isinstance(each, Data) and each.table.grain == "rows"
    )


def _split_text(split: Split) -> str:
    traits = ["random" if split.random else "", "stratified" if split.stratified else ""]
    traits += [f"by {split.respects}" if split.respects in ("time", "groups") else ""]
    traits += [f"{split.folds} folds" if split.folds else ""]
    return split.site.brief + (f" ({', '.join(filter(None, traits))})" if any(traits) else "")


def _side_text(cut: Cut) -> str:
    if cut.split.method in ("holdout", "fold") and cut.side in (0, 1):
        return "held-out side" if cut.side else "training side"
    return cut.split.site.brief
