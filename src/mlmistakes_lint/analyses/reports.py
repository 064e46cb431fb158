"""Where scores are made known, in this program or perhaps in another."""

from collections.abc import Iterator, Sequence

from mlmistakes_lint.events.calls import Call, Displayed, Escaped
from mlmistakes_lint.events.data import Loaded, Saved
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.heuristics.programs import JUDGES_A_MODEL, JUDGES_TEST_ROWS
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.syntax import method_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import Data, Map, Seq, marks_in
from mlmistakes_lint.values.moment import Event

_OF_A_PROGRESS_BAR = ("set_postfix", "set_postfix_str", "set_description")


@query
def showings(flow: Flow) -> dict[Event, list[Event]]:
    """For each mark, such as a score, the events that print, plot, log, save or display what carries it."""
    found: dict[Event, list[Event]] = {}
    for event, values in _shown(flow):
        for mark in marks_in(*values):
            found.setdefault(mark, []).append(event)
    return found


def lasting_showings(flow: Flow, mark: Event) -> list[Event]:
    """Without the text of a progress bar, which the next pass overwrites."""
    shown = showings(flow).get(mark, ())
    return [each for each in shown if method_of(each.site) not in _OF_A_PROGRESS_BAR]


def _shown(flow: Flow) -> Iterator[tuple[Event, Sequence[Value]]]:
    for event in flow.events:
        if isinstance(event, Displayed | Saved):
            yield event, [event.value]
        elif isinstance(event, Call) and (
            event.last_name in ("format", "print") or _is_for_its_effect(event)
        ):
            yield event, event.arguments


def _is_for_its_effect(call: Call) -> bool:
    """Whether a call sends its arguments out of the program, as far as can be told."""
    if call.use == "kept":
        return False
    collects = isinstance(call.receiver, Seq | Map) or call.name == ".step"
    merges = call.name == ".update" and isinstance(call.arg(0), Map)  # Whatever takes this is a mapping too.
    return not collects and not merges


def printings(flow: Flow, mark: Event) -> list[Call]:
    """The calls that put into words what carries the mark."""
    calls = (each for each in showings(flow).get(mark, ()) if isinstance(each, Call))
    return [each for each in calls if each.last_name in ("print", "format", "info")]


def is_only_drawn(flow: Flow, mark: Event) -> bool:
    """Whether what carries the mark goes into a picture, as the end of a scale does, and into no text."""
    drawn = [isinstance(each, Call) and each.draws for each in showings(flow).get(mark, ())]
    nearby = (each for each in _drawings(flow) if each.site.block is mark.site.block)
    return all(drawn) and (bool(drawn) or any(each.site.statement == mark.site.statement for each in nearby))


@query
def _drawings(flow: Flow) -> list[Call]:
    return [each for each in flow.all(Call) if each.draws]


def is_handed_back(flow: Flow, mark: Event) -> bool:
    """Whether a function that nothing calls returns what carries the mark."""
    return any(each.name == "return" and mark in marks_in(*each.values) for each in flow.all(Escaped))


@query
def _may_save_a_model(flow: Flow) -> bool:
    """It saves something that is no table, or hands a model to a registry or the like."""
    saved = (each.value for each in flow.all(Saved))
    sent = (each for each in flow.all(Call) if each.last_name not in ("print", "append") and not each.draws)
    return any(not isinstance(value, Data) or value.kind is None for value in saved) or any(
        isinstance(value, Estimator) and value.fits for call in sent for value in call.arguments
    )


def judged_elsewhere(flow: Flow, event: Event) -> Basis:
    """The doubt that a program nearby casts on a finding at this event: it scores a model that it loads,
    and this one saves something, or it scores a test file, and this one loads none."""
    project: Project = flow.answers[Project]
    folder = flow.source.path.parent
    others = []
    if _may_save_a_model(flow):
        others += project.matching(folder.parent, JUDGES_A_MODEL)
    loaded = (each.value.table.rows for each in flow.all(Loaded) if isinstance(each.value, Data))
    roles = {dataset.role for rows in loaded for dataset in rows.datasets}
    if "train" in roles and "test" not in roles:
        others += project.matching(folder, JUDGES_TEST_ROWS)
    walked = {flow.source.path, *(each.saved.site.path for each in flow.all(Loaded) if each.saved)}
    walked.add(event.site.path)  # The helper that takes this very score is no other program.
    other = next((path for path in others if path not in walked), None)
    return (Guess(event.site, f"`{other.name}` is not the final test of this model", "low"),) if other else ()
