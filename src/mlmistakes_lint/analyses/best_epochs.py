"""Training loops that keep their best epoch by what the code calls its test set.

A network's examples pass through more code than a table's do, and the walk often cannot tell how its sets of
rows stand to each other. Their names still say what each is for.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mlmistakes_lint.analyses.reports import lasting_showings
from mlmistakes_lint.analyses.separation import role_of_part, seem_apart
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Named
from mlmistakes_lint.events.inputs import Presented
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Choice, Fit, Prediction, Score
from mlmistakes_lint.events.networks import Backward
from mlmistakes_lint.heuristics.naming import is_label_file
from mlmistakes_lint.heuristics.sets import roles_in
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import arguments, inwards, is_target, kind, outwards, tokens
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Seq
from mlmistakes_lint.values.moment import Event, Loop
from mlmistakes_lint.values.rows import Role, Rows
from mlmistakes_lint.values.table import Table, of_type

_PLACES = ("Name", "Attribute", "Subscript")
_SCOPES = ("For", "While", "FunctionDef")

Said = tuple[Role | None, Basis]


class BestEpoch(NamedTuple):
    choice: Choice
    score: Score
    rows: Rows
    epochs: Loop | None
    """None if a library runs the loop."""
    role: Role | None
    """What the rows are called."""
    basis: Basis

    @property
    def is_of_a_side(self) -> bool:
        """The rows were split from others, so a test set proper may lie elsewhere."""
        return _last_split(self.rows, self.epochs.born if self.epochs else self.score.time) is not None


@query
def best_epochs(flow: Flow) -> list[BestEpoch]:
    """The choices among a network's epochs that test rows make, where no other rows make any."""
    made = [each for choice in flow.all(Choice) if (each := _among_epochs(flow, choice))]
    return [
        each
        for each in made
        if each.role == "test"
        and not any(other.role != "test" and _is_same_run(each, other) for other in made)
        and not _has_another_test(flow, each)
    ]


def _is_same_run(first: BestEpoch, second: BestEpoch) -> bool:
    alike = first.epochs is second.epochs and (first.epochs or first.choice.site == second.choice.site)
    return bool(alike) and first.choice.can_meet(second.choice)


@query
def _training_loops(flow: Flow) -> set[Loop]:
    steps = (*flow.all(Backward), *(each for each in flow.all(Fit) if "network" in each.model.traits))
    return {loop for each in steps for loop in each.at.loops if loop.symbolic}


def _measured(score: Score) -> list[tuple[Event, Table]]:
    """The rows that a network is scored on, with the moment. The labels show them if its output is lost."""
    if not score.predictions:
        return [(score, score.truth)] if score.truth and score.truth.rows else []
    of_networks = (each for each in score.predictions if "network" in each.model.traits)
    return [(each, each.features) for each in of_networks if not each.trains]


def _among_epochs(flow: Flow, choice: Choice) -> BestEpoch | None:
    judged = [(score, *each) for score in choice.scores for each in _measured(score)]
    if not judged:
        return None
    score, event, table = judged[-1]
    epochs = None
    if choice.how not in ("early stopping", "checkpoint"):
        epochs = next((each for each in reversed(event.at.loops) if each in _training_loops(flow)), None)
        if epochs is None or score.by == "training" or not _spans_passes(flow, choice, epochs):
            return None
    said = dict(_called(flow, event, table, epochs) for _, event, table in judged)
    if len(said) > 1:
        said.pop(None, None)
    role, basis = said.popitem() if len(said) == 1 else (None, ())
    if role is None and epochs and not said:
        written = (_written_in(place) for place in (*_sources(score, choice), choice.site))
        role, basis = next((each for each in written if each[0]), (None, ()))
    return BestEpoch(choice, score, table.rows, epochs, role, basis)


def _spans_passes(flow: Flow, choice: Choice, epochs: Loop) -> bool:
    """Whether it weighs the figures of several passes of the loop, as the inside of a metric does not."""
    if choice.how == "best" and any(each.born < epochs.born for each in _lists(flow).get(choice.site, ())):
        return True
    if epochs not in choice.at.loops:
        return False
    is_inside = choice.at.loops[-1] is not epochs and epochs.site not in outwards(choice.site)
    return not is_inside and _keeps_the_winner(choice.site)


@query
def _lists(flow: Flow) -> dict[Site, list[Seq]]:
    """The lists that each call is given first."""
    found: dict[Site, list[Seq]] = {}
    for call in flow.all(Call):
        if isinstance(first := call.arg(0), Seq):
            found.setdefault(call.site, []).append(first)
    return found


def _keeps_the_winner(weighing: Site) -> bool:
    """Something that it reads is then given a new value, as the best figure so far is."""
    scope = next((each for each in outwards(weighing) if kind(each) in _SCOPES), weighing)
    read = [tokens(each) for each in inwards(weighing) if kind(each) in _PLACES]
    written = (each for each in inwards(scope) if kind(each) in _PLACES and is_target(each))
    start = weighing.statement.region.line
    return any(each.region.line >= start and tokens(each) in read for each in written)


def _last_split(rows: Rows, before: int) -> int | None:
    """When the rows were last parted, other than into the batches of a loop that began at that time."""
    times = (cut.split.time for cut in rows.cuts if cut.deliberate)
    return max((time for time in times if time < before), default=None)


def _called(flow: Flow, use: Event, table: Table, epochs: Loop | None) -> Said:
    """The first thing that was said of some rows since they were last split, other than "training"."""
    rows = table.rows
    split = _last_split(rows, epochs.born if epochs else use.time)
    said = list(dict(map(role_of_part, rows)).items()) if split is None else []
    if len(said) > 1:
        return None, ()
    names: list[Presented | Named] = [*of_type(table.facts, Presented)]
    if names:  # Rows take their role from the first of their loaders, and several may pick from them.
        said = [each for each in said if not any(each[1] == name.at.basis[-1:] for name in flow.all(Named))]
    else:
        names += (each for each in _names_of(flow, rows) if each.time < use.time and each.can_meet(use))
    first = next(iter(names or (() if epochs else _names_of(flow, rows))), None)
    if first and first.time > (epochs.born if epochs else use.time) and _is_handed_validation_rows(use):
        return "validation", ()  # A helper's own name for whatever it gets says less.
    said += [(each.role, each.at.basis) for each in names if split is None or each.time > split]
    return next((each for each in said if each[0] in ("validation", "test")), (None, ()))


@query
def _names_of(flow: Flow, rows: Rows) -> list[Named]:
    """Those of the tables that hold all these rows."""
    covering = {each for each in {name.table.rows for name in flow.all(Named)} if each.covers(rows)}
    return [each for each in flow.all(Named) if each.table.rows in covering]


def _is_handed_validation_rows(use: Event) -> bool:
    calls = (call for call in use.at.callers if kind(call) == "Call")
    return any("validation" in roles_in(each) for call in calls for each in arguments(call))


def _role(flow: Flow, use: Event, table: Table) -> Role | None:
    return _called(flow, use, table, None)[0]


def _sources(score: Score, choice: Choice) -> Iterator[Site]:
    """The code that picks a score's rows: the arguments of the calls that lead to it, and any masks."""
    for call in score.at.callers:
        if kind(call) == "Call" and call not in choice.at.callers:
            yield from arguments(call)
    cuts = score.truth.rows.cuts if score.truth else ()
    yield from (cut.split.site for cut in cuts if cut.split.method == "mask")


def _written_in(place: Site) -> Said:
    """Where nothing is said of the rows, `labels[idx_test]` or `test_acc > best` says it."""
    roles = roles_in(place)
    if roles not in ({"test"}, {"validation"}):
        return None, ()
    role = roles.pop()
    return role, (Guess(place, f"this is of {role} rows, as its name says"),)


def _has_another_test(flow: Flow, best: BestEpoch) -> bool:
    """Whether other held-out rows take no part in the training loop. One test set is often read from several
    files, so a name alone shows another only beside the side of a split."""
    passes = flow.all(Prediction)
    seen = [each.features.rows for each in passes if each.trains or best.epochs in each.at.loops]
    seen += (each.features.rows for each in flow.all(Fit))
    others = [
        each.features.rows
        for each in passes
        if each.features.rows.disjoint(best.rows) or _role(flow, each, each.features) == "validation"
        if not each.features.made_of("made")
    ]
    if best.is_of_a_side:
        tests = (each for each in flow.all(Named) if each.role == "test" and not is_label_file(each.name))
        others += (each.table.rows for each in tests if seem_apart(each.table.rows, best.rows))
    return any(not any(map(rows.reaches, (*seen, best.rows))) for rows in others)


def report_of_epoch(flow: Flow, best: BestEpoch) -> Event | None:
    """A later score of test rows, or else where a figure of the rows that chose is made known."""
    scores = [each for each in flow.all(Score) if each.by == "code" and each.can_meet(best.choice)]
    for score in scores:
        is_later = score.time > best.choice.time and best.epochs not in score.at.loops
        if is_later and {_role(flow, *each) for each in _measured(score)} == {"test"}:
            return score
    beside = (each for each in scores if not set(each.predictions).isdisjoint(best.score.predictions))
    shown = (each for score in (best.score, *beside) for each in lasting_showings(flow, score))
    return next(shown, None) if best.epochs else None
