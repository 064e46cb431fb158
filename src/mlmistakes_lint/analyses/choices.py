"""What held-out scores choose, and where the same rows are then reported on."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlmistakes_lint.analyses.holdouts import Holdout, holdouts
from mlmistakes_lint.analyses.reports import is_only_drawn, lasting_showings, printings
from mlmistakes_lint.analyses.uses.results import is_a_check
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Named
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Choice, Fit, Prediction, Score
from mlmistakes_lint.heuristics.purposes import is_called_a_measure
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import Const, Number, Seq
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Rows

Chosen = Literal["model", "setting", "epoch", "threshold"]


class Selection(NamedTuple):
    """One of several tries on the same held-out rows was kept because of its score."""

    chosen: Chosen
    choice: Choice
    score: Score
    holdout: Holdout


@query
def _held(flow: Flow) -> dict[Score, Holdout]:
    return {score: each for each in holdouts(flow) for score in each.scores if score.by != "folds"}


@query
def selections(flow: Flow) -> list[Selection]:
    held = _held(flow)
    made = [(choice, score) for choice in flow.all(Choice) for score in choice.scores if score in held]
    return [
        Selection(_chosen(choice, score, held[score]), choice, score, held[score])
        for choice, score in [*made, *_sweeps(flow)]
        if _has_rivals(flow, choice, score, held[score])
        and not (is_only_drawn(flow, choice) or is_a_check(choice.site))
    ]


def _chosen(choice: Choice, score: Score, holdout: Holdout) -> Chosen:
    loops, fit = score.at.loops, holdout.fit
    if choice.how == "search":
        return "setting"
    around = (*loops[:1], *(each for each in loops if fit and each in fit.at.loops))
    epochs = {each for each in around if fit and fit.is_step and fit.model.born < each.born}
    rescored = loops and loops[-1] not in holdout.event.at.loops and holdout.held.grain != "row"
    # A loop that has ended before epochs are compared only gave each of them several figures.
    compared = choice.at.loops if choice.how == "comparison" else ()
    if score.is_curve or (rescored and (epochs.isdisjoint(compared) or loops[-1] in compared)):
        return "threshold"
    if score.by == "training" or epochs:
        return "epoch"
    return "setting" if fit and _swept(fit, score) else "model"


def _has_rivals(flow: Flow, choice: Choice, score: Score, holdout: Holdout) -> bool:
    """There are several tries on the same rows. Folds give each try other rows, unless it is within one."""
    if (score.metric == "unknown" and not _may_measure(score, holdout)) or _is_of_a_subgroup(score, holdout):
        return False
    if choice.how in ("early stopping", "checkpoint", "search"):
        return not holdout.is_fold
    if _is_of_a_history(choice, score):
        return choice.how == "best"
    if holdout.is_fold:
        return choice.how == "comparison" and len(choice.at.loops) > _loops_that_change_rows(holdout)
    if score.is_curve:  # Its best point counts once it has made predictions that are scored.
        return any(each.predicted and score in each.predicted.columns.marks for each in flow.all(Score))
    split = holdout.split
    if choice.how == "comparison" and split and split.method == "holdout" and split.random and split.at.loops:
        return split.at.loops[-1] in choice.at.loops  # The luckiest of many splits, or epochs on one.
    row_by_row = score.predicted is not None and score.predicted.grain == "row"
    repeated = len(score.at.loops) > _loops_that_change_rows(holdout) + row_by_row
    return repeated and (choice.how == "best" or bool(choice.at.loops))


def _is_of_a_history(choice: Choice, score: Score) -> bool:
    """The code itself weighs the figures that a fit has kept of its epochs."""
    return score.by == "training" and choice.how in ("best", "comparison")


def _may_measure(score: Score, holdout: Holdout) -> bool:
    """Unknown code that gets predictions and labels may as well check or reshape them."""
    return holdout.fit is not None and is_called_a_measure(score.site)


def _loops_that_change_rows(holdout: Holdout) -> int:
    """How many loops hold out other rows on each pass: those around the split, and the one over folds."""
    depths = (len(cut.split.at.loops) for cut in holdout.held.rows.cuts if cut.split.method != "item")
    return max(depths, default=0) + holdout.is_fold


def _is_of_a_subgroup(score: Score, holdout: Holdout) -> bool:
    """One set of predictions is scored part by part, as to compare regions."""
    cuts = score.truth.rows.cuts if score.truth else []
    made = holdout.event.at.loops
    return any(cut.split.method != "item" and len(cut.split.at.loops) > len(made) for cut in cuts)


def _swept(fit: Fit, score: Score) -> list[Number]:
    """The model's settings that change in a loop around its score."""
    settings = fit.model.made.arguments if fit.model.made else ()
    return [each for each in settings if isinstance(each, Number) and each.loop in score.at.loops]


def _sweeps(flow: Flow) -> Iterator[tuple[Choice, Score]]:
    """A loop tries a setting, and a person copies the winner into a later model of the same kind."""
    held = _held(flow)
    for score, holdout in held.items():
        swept = _swept(holdout.fit, score) if holdout.fit else []
        if not swept or _is_also_validated(flow, holdout, swept[0]):
            continue
        for later in held.values():
            final = later.fit
            if (
                not final
                or final.at.loops
                or final.time <= score.time
                or later.held.rows != holdout.held.rows
            ):
                continue
            if any(_takes_one_of(final.model.made, holdout, each) for each in swept):
                guess = Guess(final.site, "this model's setting was picked from the scores of that loop")
                yield Choice(final.at._replace(basis=(*final.at.basis, guess)), "best", [score]), score


def _is_also_validated(flow: Flow, holdout: Holdout, setting: Number) -> bool:
    """Cross-validation judges the same kind of model, in that loop or another, and may pick the winner."""
    kind = holdout.fit.model.name if holdout.fit else ""
    folds = (each for each in flow.all(Score) if each.by == "folds")
    return any(
        setting.loop in score.at.loops or (score.at.loops and each.model.name == kind)
        for score in folds
        for each in score.predictions
    )


def _takes_one_of(made: Call | None, holdout: Holdout, setting: Number) -> bool:
    """A model is made like the swept one, with a value written out that the loop may have tried."""
    tried = holdout.fit.model.made if holdout.fit else None
    if not (made and tried and made.name == tried.name and setting.loop):
        return False
    names = [name for name, value in tried.kwargs.items() if value is setting]
    value = made.arg(tried.args.index(setting) if setting in tried.args else 0, *names)
    if value is None and not names:
        value = next(iter(made.kwargs.values()), None)
    over = setting.loop.over
    listed = over.constants() if isinstance(over, Seq) and over.kind != "range" else None
    if not isinstance(value, Const) or not isinstance(value.value, int | float):
        return False
    return not listed or min(listed) <= value.value <= max(listed)


@query
def is_called_test(flow: Flow, rows: Rows) -> bool:
    named = any(each.role == "test" and each.table.rows == rows for each in flow.all(Named))
    return named or all(dataset.role == "test" for dataset in rows.datasets)


def report_of(flow: Flow, selection: Selection) -> Event | None:
    """A later score of the same rows, or the showing of the winning score once the tries are over."""
    _, choice, score, holdout = selection
    rows = holdout.held.rows
    if _is_of_a_history(choice, score):  # It changes no weights, so only its own figure is too good.
        return next(iter(printings(flow, choice)), None) if is_called_test(flow, rows) else None
    tries = [loop for loop in score.at.loops if loop in choice.at.loops][-1:] or score.at.loops[-1:]
    by_a_library = score.by == "training" or choice.how == "search"

    def afterwards(event: Event) -> bool:
        over = by_a_library or not any(loop in event.at.loops for loop in tries)
        return over and event.time >= choice.time and event.can_meet(choice)

    searched = [each for other in flow.all(Choice) if other.how == "search" for each in other.scores]
    for later, other in _held(flow).items():
        # A model that was trained before the watched one owes nothing to it.
        older = score.by == "training" and other.fit and holdout.fit and other.fit.time < holdout.fit.time
        again = later.by == "code" and later not in searched and other.held.rows == rows
        if again and not older and afterwards(later):
            return later
    # Whatever is shown of rows that the code calls its test set is a reported score.
    tested = is_called_test(flow, rows)
    if score.by == "training" or (choice.how == "search" and not tested):
        return None
    return next((each for each in lasting_showings(flow, score) if tested or afterwards(each)), None)


@query
def other_rows_are_scored(flow: Flow, holdout: Holdout) -> bool:
    """Whether the same kind of model is scored on rows that are not known to be from any training data."""
    used = Rows.union([holdout.held.rows, *(fit.features.rows for fit in flow.all(Fit))])
    kind = holdout.prediction.model.name if holdout.prediction else None
    return any(
        each.model.name == kind
        and not each.trains
        and each.features.rows
        and not each.features.rows.related(used)
        for score in flow.all(Score)
        if score.by == "code"
        for each in score.predictions
        if not each.fit or each.fit.can_meet(holdout.event)
        if not _is_a_lost_case(flow, each, used)
    )


@query
def _is_a_lost_case(flow: Flow, prediction: Prediction, rows: Rows) -> bool:
    """The walk gave up on its rows, but the same call gets some of these on another path."""
    place = prediction.site, prediction.at.callers
    return any(each.lost for each in prediction.features.rows.datasets) and any(
        (each.site, each.at.callers) == place and each.features.rows.related(rows)
        for each in flow.all(Prediction)
    )
