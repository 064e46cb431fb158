"""The loops that go over the folds of a cross-validation, and the networks that outlive their passes."""

from collections.abc import Iterator
from typing import NamedTuple

from mlmistakes_lint.analyses.epochs import counts, moves_with
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Estimator, Fit, Prediction
from mlmistakes_lint.events.networks import Built, Forward, Restored, Weights
from mlmistakes_lint.events.training import Stepped
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import (
    child,
    children,
    inwards,
    keys_of,
    kind,
    name_of,
    outwards,
    unpacked,
)
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import Data, Seq, contents
from mlmistakes_lint.values.moment import Event, Loop
from mlmistakes_lint.values.rows import Parting
from mlmistakes_lint.values.sides import Interval, Test

_KEEP_WEIGHTS = ("keras.Sequential", "keras.Model")
"""Their `fit` goes on from the weights that they have; that of a scikit-learn wrapper starts anew."""


class FoldLoop(NamedTuple):
    loop: Loop
    split: Parting


def fold_loop(flow: Flow, fit: Fit) -> FoldLoop | None:
    """The loop around a fit whose later passes hold out rows that the earlier ones trained on."""
    for loop in fit.at.loops:
        split = _splitter_behind(loop) or _split_by_hand(flow, fit, loop) or _picked_by_number(fit, loop)
        if split and split.respects != "time" and split.folds != 1 and not _runs_once(loop, fit):
            return FoldLoop(loop, split)
    return None


def _splitter_behind(loop: Loop) -> Parting | None:
    """Each item holds both sides of one split into folds."""
    parts = contents(loop.over, 4) if isinstance(loop.over, Seq) else ()
    cuts = [cut for part in parts if isinstance(part, Data) for cut in part.table.rows.cuts]
    held = [cut.split for cut in cuts if cut.split.method == "fold" and cut.side == 1]
    return next((cut.split for cut in cuts if cut.side == 0 and cut.split in held), None)


def _split_by_hand(flow: Flow, fit: Fit, loop: Loop) -> Parting | None:
    """The fit gets the rows around a slice that the loop cuts, or all but those of the loop's value."""
    rows = fit.features.rows
    cuts = [cut for cut in rows.cuts if cut.split.at.loops[-1:] == (loop,)]
    ends = {(cut.side.start is None, cut.side.stop is None) for cut in cuts if isinstance(cut.side, Interval)}
    others = [
        cut
        for cut in cuts
        if isinstance(cut.side, Test) and cut.side.operator == "!=" and moves_with(cut.side.operand, loop)
    ]
    made = cuts if ends == {(True, False), (False, True)} else others
    judged = (each for each in _judgements(flow, fit, loop) if each.features.rows.parted_by(rows))
    return made[0].split if made and any(judged) else None


def _picked_by_number(fit: Fit, loop: Loop) -> Parting | None:
    """The folds were listed beforehand, and the loop takes `train, test = folds[number]`."""
    splits = [cut.split for cut in fit.features.rows.cuts if cut.split.method == "fold" and cut.side == 0]
    if not splits or splits[0].time > loop.born or kind(loop.site) != "For":
        return None
    number = name_of(child(loop.site, "target"))
    picks = (each for each in inwards(loop.site) if kind(each) == "Subscript" and len(unpacked(each)) == 2)
    is_picked = number and any(name_of(keys_of(each)[0]) == number for each in picks)
    as_many = not isinstance(loop.over, Seq) or splits[0].folds in (None, len(loop.over.items.values))
    return splits[0] if is_picked and as_many and counts(loop) else None


def _runs_once(loop: Loop, fit: Fit) -> bool:
    """The code picks a fold by its number, or leaves after the first."""
    lines = children(child(loop.site, "body"), "body") if kind(loop.site) == "For" else []
    simple = (line for line in lines if kind(line) == "SimpleStatementLine")
    leaves = any(kind(each) == "Break" for line in simple for each in children(line, "body"))
    return leaves or any(moves_with(each.subject, loop) for each in fit.at.when if each not in loop.when)


def _judgements(flow: Flow, fit: Fit, loop: Loop) -> Iterator[Prediction]:
    predictions = (each for each in flow.all(Prediction) if each.model is fit.model and not each.trains)
    return (each for each in predictions if loop in each.at.loops)


def trained_further(flow: Flow, fit: Fit, loop: Loop) -> Value | None:
    """The network that a fit in this loop trains, if it goes on from the weights that the network has."""
    forward = next((each for each in flow.all(Forward) if each.prediction.at is fit.at), None)
    if forward:
        steps = [each for each in flow.all(Stepped) if loop in each.at.loops]
        moved = [each.modules for each in steps if not each.modules or forward.network in each.modules]
        renewed = (each for each in frozenset().union(*moved) if isinstance(each, Estimator) and each.made)
        return forward.network if moved and all(each.born < loop.born for each in renewed) else None
    model, given = fit.model, fit.call.receiver if fit.call else None
    if model.name.endswith("Trainer"):
        return model.param("model", 0)
    compiled = model.made is None and any(call.receiver is given for call in flow.calls(".compile"))
    is_known = "pretrained" in model.traits or (model.loaded and "network" in model.traits)
    return given if model.name in _KEEP_WEIGHTS or is_known or compiled else None


def built_before(flow: Flow, network: Value, fit: Fit, loop: Loop) -> Event | None:
    """What made the network, if that happened once for all passes of the loop."""
    builds = [each for each in flow.all(Built) if each.network is network and each.time < fit.time]
    built: Event | None = builds[-1] if builds else network.made if isinstance(network, Estimator) else None
    if built is None and isinstance(network, Data):
        built = Event(fit.at._replace(site=network.table.rows[0].dataset.site, time=network.born, loops=()))
    if not (built and isinstance(network, Mutable)) or max(network.born, built.time) > loop.born:
        return None
    one_of_many = not set(built.at.loops) <= set(fit.at.loops) or network in contents(loop.over or Value())
    return None if one_of_many else built


def is_reset(flow: Flow, network: Value, fit: Fit, loop: Loop) -> bool:
    """Before the training, or after all else. Loading weights in between picks the best of this fold."""
    end = max((each.time for each in _judgements(flow, fit, loop)), default=fit.time)
    inside = (each for each in flow.all(Restored) if loop in each.at.loops and not fit.time < each.time < end)
    real = (each for each in inside if not (isinstance(each.given, Weights) and each.given.are_of(network)))
    return any(network in each.modules or not each.loaded for each in real)


def call_in_loop(fit: Fit, fold: FoldLoop) -> Site:
    """The fit, or the call in the body of the loop that leads to it."""
    return next((call for call in fit.at.callers if fold.loop.site in outwards(call)), fit.site)
