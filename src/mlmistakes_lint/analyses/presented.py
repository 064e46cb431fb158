"""Training rows that the code presents as held out: by a loader's name, or by what it hands them to."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from mlmistakes_lint.analyses.holdouts import escaped_tables, holdouts, scores_of
from mlmistakes_lint.analyses.separation import is_taken_from, made_for_each_pass
from mlmistakes_lint.events.calls import Escaped
from mlmistakes_lint.events.data import Named, Split, split_of
from mlmistakes_lint.events.inputs import Presented, Served
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Fit, Prediction, Score
from mlmistakes_lint.heuristics.naming import calls_a_test, calls_an_evaluation
from mlmistakes_lint.heuristics.sets import may_mask_a_loss, roles_in
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import arguments, child, inwards, kind, name_of, outwards, tokens
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.marks import Reshuffled
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Cut, Dataset, Rows
from mlmistakes_lint.values.table import Table, of_type


class Sides(NamedTuple):
    trained: Rows
    tested: Rows


def sides_of(fit: Fit, prediction: Prediction, score: Score) -> Sides:
    """The rows that a model learned from, and those that judge it. A network that is always run on all the
    rows, as on a graph, learns from those whose labels its loss is given."""
    seen, labels, truth = fit.features.rows, fit.labels, score.truth
    whole = "network" in fit.model.traits and seen == prediction.features.rows
    if whole and labels and truth and seen.covers(labels.rows) and seen.covers(truth.rows):
        return Sides(labels.rows, truth.rows)
    return Sides(seen, prediction.features.rows)


def reshuffled_split(trained: Rows, tested: Rows) -> tuple[Split, Reshuffled] | None:
    """The slice that parts the rows, if what it slices comes in a new order on each pass."""
    cut = tested.parted_by(trained)
    split = cut and split_of(cut)
    order = split.inputs[0].order if split and split.method == "slice" and split.inputs else None
    return (split, order) if split and isinstance(order, Reshuffled) and not order.drawn else None


@query
def presented_as_held_out(flow: Flow) -> dict[Prediction, Event]:
    """For each scored prediction on a model's own training rows, what says that they are held out."""
    found = {}
    for prediction, scores in scores_of(flow).items():
        fit, score = prediction.fit, scores[0]
        if fit is None or prediction.trains:
            continue
        if sign := _by_mask(fit, prediction, score) or _by_variable(flow, fit, prediction, score):
            found[prediction] = sign
        if not _serves_the_same(fit, prediction.features):
            continue
        trained, tested = sides_of(fit, prediction, score)
        if not set(trained.cuts) <= set(tested.cuts):
            continue
        if sign := _by_name(fit, prediction) or _by_use(flow, fit, prediction, score):
            found[prediction] = sign
    return found


def is_on_training_rows(prediction: Prediction, fit: Fit, score: Score) -> bool:
    trained, predicted = fit.features, prediction.features
    # Two parts of something unknown may be other rows as well as other columns.
    if trained.made_of("opaque") and not trained.rows.cuts and trained.columns is not predicted.columns:
        return False
    if made_for_each_pass(trained, fit):
        return False
    if trained.marks(Served) and predicted.marks(Served) and _states(trained) != _states(predicted):
        return False
    sides = sides_of(fit, prediction, score)
    orders = {None if isinstance(each.order, Reshuffled) else each.order for each in (trained, predicted)}
    same = (
        sides.trained == sides.tested
        and len(orders) == 1
        and not (trained.thinned_unlike(predicted) and predicted.thinned_unlike(trained))
    )
    return same and "row" not in (trained.grain, predicted.grain)


def _by_variable(flow: Flow, fit: Fit, prediction: Prediction, score: Score) -> Named | None:
    """The fit is given `X_train` and the prediction `X_test`, and the two hold the same rows."""
    rows = fit.features.rows
    cut = fit.labels.rows.parted_by(rows) if fit.labels else None
    is_crossed = cut and cut.split.method == "holdout"  # It was unpacked in the wrong order.
    if rows != prediction.features.rows or fit.features.made_of("made") or is_crossed:
        return None
    is_sure = is_on_training_rows(prediction, fit, score) and not rows.doubts()
    names = [each for each in flow.all(Named) if each.table.rows == rows]
    trains = [each for each in names if each.role == "train" and _is_given(flow, each, fit)]
    for name in names if trains else ():
        is_test = (
            name.role != "train" and _is_given(flow, name, prediction) and not _is_given(flow, name, fit)
        )
        always = set(name.at.when) <= set(fit.at.when)
        # Rows that another module hands over may have been parted there in a way that the walk has missed.
        in_sight = is_sure and all(each.site.path == name.site.path for each in rows.datasets)
        if is_test and always and (in_sight or any(_are_written_alike(name, each) for each in trains)):
            return name
    return None


def _are_written_alike(first: Named, second: Named) -> bool:
    """Both are assigned the same `train["X"]`, so nothing that the walk has missed tells them apart."""
    one, other = (
        next((child(up, "value") for up in outwards(each.site) if kind(up) == "Assign"), None)
        for each in (first, second)
    )
    if one is None or other is None or one == other or tokens(one) != tokens(other):
        return False
    return roles_in(one) == {"train"} and all(kind(each) != "Call" for each in inwards(one))


def _is_given(flow: Flow, named: Named, use: Event) -> bool:
    sites = (use.site, *use.at.callers)
    return named.time < use.time and any(named.name in _names_in(flow, site) for site in sites)


@query
def _names_in(flow: Flow, site: Site) -> frozenset[str | None]:
    return frozenset(map(name_of, inwards(site)))


def _serves_the_same(fit: Fit, tested: Table) -> bool:
    """Nothing that the walk may have missed tells two datasets apart."""
    trained = fit.features
    if trained is tested:
        return True
    mine, theirs = (of_type(table.facts, Served) for table in (trained, tested))
    if not (mine and theirs) or not trained.rows.covers(tested.rows):
        return False
    return not made_for_each_pass(trained, fit) and _states(trained) == _states(tested)


def _states(table: Table) -> set[Hashable]:
    """What its dataset objects hold that may pick rows unseen."""
    return {each.state for each in of_type(table.facts, Served)}


def _by_mask(fit: Fit, prediction: Prediction, score: Score) -> Event | None:
    """A network runs on all the rows and its loss takes all their labels. A mask picks some for the score."""
    labels, truth, seen = fit.labels, score.truth, fit.features
    if not (labels and truth and fit.at.loops) or seen.rows != prediction.features.rows or seen.marks(Served):
        return None
    masks = (cut.split for cut in truth.rows.cuts if cut.deliberate and cut not in labels.rows.cuts)
    mask = next(masks, None)
    if mask is None or not is_taken_from(truth.rows, labels.rows) or may_mask_a_loss(fit.at.loops[-1].site):
        return None
    helpers = (call for call in mask.at.callers[-1:] if kind(call) == "Call")
    for place in (mask.site, *(each for call in helpers for each in arguments(call))):
        if roles_in(place) == {"test"}:
            return _guessed(Event(mask.at._replace(site=place)), "this picks test rows, as its name says")
    return None


def _by_name(fit: Fit, prediction: Prediction) -> Presented | None:
    """A name that is given only in some case, as for want of a validation set, is meant as it stands."""
    names = of_type(prediction.features.facts, Presented)
    if not names or names[-1].role == "train" or names[-1] in fit.features.facts:
        return None
    always = all(set(each.at.when) <= set(fit.at.when) for each in names if each.role != "train")
    return names[-1] if always else None


def _by_use(flow: Flow, fit: Fit, prediction: Prediction, score: Score) -> Event | None:
    if "network" not in fit.model.traits:
        return None
    held = [each for each in holdouts(flow) if each.scores]
    if any(other.site == score.site for each in held for other in each.scores):
        return None  # The same code scores held-out rows too, so this is the training score beside theirs.
    if score.by == "training":
        always = set(prediction.at.when) <= set(fit.at.when)
        return _guessed(score, "a validation set is meant to be held out") if always else None
    others = {each.at.callers for each in flow.all(Score) if each.site == score.site}
    if len(others) > 1:
        return None  # Another call may hand it held-out rows, picked in a way that the walk cannot read.
    test = next(
        (call for call in score.at.callers if calls_a_test(call) and call not in fit.at.callers), None
    )
    if test is None and not held and _has_unused_loader(flow):
        own = (call for call in score.at.callers if call not in fit.at.callers and kind(call) == "Call")
        meant = (call for call in own if calls_an_evaluation(call) and "train" not in roles_in(call))
        test = next(meant, None)
    if test is None or not fit.features.marks(Served) or (held and not _has_unused_test_set(flow)):
        return None
    return _guessed(Event(score.at._replace(site=test)), "this call is the model's test, as its name says")


def _guessed(event: Event, what: str) -> Event:
    return Event(event.at.assuming(Guess(event.site, what)))


def _has_unused_test_set(flow: Flow) -> bool:
    used = [each.features.rows for each in flow.all(Prediction)]
    tests = (each.table.rows for each in flow.all(Named) if each.role == "test")
    return any(not any(rows.reaches(other) for other in used) for rows in tests)


def _has_unused_loader(flow: Flow) -> bool:
    """One that is called held out, and that neither a network nor unknown code is given."""
    used = [each.features.rows for each in flow.all(Prediction)]
    used += (table.rows for each in flow.all(Escaped) for table in escaped_tables(each))
    loaders = (each.table for each in flow.all(Named) if each.role != "train" and each.table.marks(Served))
    return any(not any(map(table.rows.reaches, used)) for table in loaders)


def why_called_test(flow: Flow, rows: Rows, use: Event) -> Basis | None:
    """The name that makes a test set of these rows, if the code calls only other rows its training set."""

    def first_before_use(names: Iterable[Named]) -> Named | None:
        earlier = sorted((each for each in names if each.time < use.time), key=lambda each: each.time)
        return next((each for each in earlier if each.can_meet(use)), None)

    keys = ((part.dataset, cut) for part in rows for cut in (None, *part.cuts))
    tests = {each for key in keys for each in _test_names(flow).get(key, ())}
    # What a loop has made stands for many tables, once its pass is over.
    lasting = (each for each in tests if each.at.loops == use.at.loops[: len(each.at.loops)])
    name = first_before_use(
        each for each in lasting if rows.same(each.table.rows) and is_taken_from(rows, each.table.rows)
    )
    trains = [each for each in flow.all(Named) if each.role == "train"] if name else []
    if not (name and first_before_use(trains)):
        return None
    # A helper that fits whatever it is handed calls that its training set, which says nothing of the rows.
    depth = len(name.at.callers) + 1
    if len(handed := use.at.callers[:depth]) == depth and handed[:-1] == name.at.callers:
        trains = [each for each in trains if each.at.callers[:depth] != handed]
    taken = {some for some in {each.table.rows for each in trains} if is_taken_from(some, rows)}
    return None if first_before_use(each for each in trains if each.table.rows in taken) else name.at.basis


@query
def _test_names(flow: Flow) -> dict[tuple[Dataset, Cut | None], list[Named]]:
    """Those that stand for one table, by the dataset and the last cut of their rows."""
    found: dict[tuple[Dataset, Cut | None], list[Named]] = {}
    for name in flow.all(Named):
        if name.role == "test" and not made_for_each_pass(name.table, name):
            for part in name.table.rows:
                found.setdefault((part.dataset, part.cuts[-1] if part.cuts else None), []).append(name)
    return found
