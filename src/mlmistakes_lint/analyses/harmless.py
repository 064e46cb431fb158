"""The steps and statistics that see held-out rows, and yet tell the model nothing about them."""

from collections.abc import Hashable

from mlmistakes_lint.analyses.holdouts import Holdout
from mlmistakes_lint.analyses.uses.nesting import function_of
from mlmistakes_lint.events.data import Mention
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.heuristics.naming import is_own_group, is_period
from mlmistakes_lint.values.columns import NO_MARKS
from mlmistakes_lint.values.marks import Adjusted, Statistic
from mlmistakes_lint.values.rows import Rows

_FOR_PICTURES = ("TSNE", "UMAP", "MDS")
_SIZES = ("count", "size", "len")


def seen_by(mark: Learned | Adjusted | Statistic) -> Rows:
    return mark.statistic.rows if isinstance(mark, Adjusted) else mark.rows


def carries_nothing_over(flow: Flow, mark: Learned | Adjusted | Statistic, holdout: Holdout) -> bool:
    if isinstance(mark, Learned):
        return _prepares_no_feature(mark, holdout) or _is_of_own_group(flow, mark, holdout)
    by, cut = _grouping(mark), holdout.cut
    if _simulates(mark, holdout):
        return True
    if cut and any(map(cut.is_by, by)):
        return True  # A statistic by year carries nothing across a split by year.
    if isinstance(mark, Statistic) or mark.statistic.name == "counts":  # Those are of all the groups.
        return False
    whole_groups = cut is not None and cut.split.respects == "groups"
    own_size = mark.how == "scales" and mark.statistic.name in _SIZES
    return (
        mark.how == "shifts"
        or bool(by and (whole_groups or own_size))
        or _is_of_own_group(flow, mark, holdout)
    )


def _simulates(mark: Adjusted | Statistic, holdout: Holdout) -> bool:
    """A function that draws rows at random, for its callers to split, is still shaping them."""
    datasets = seen_by(mark).datasets
    if not (mark.at.callers and datasets and all(each.generated for each in datasets)):
        return False
    split = holdout.split or holdout.event
    drawn_here = all(function_of(each.site) == function_of(mark.site) for each in datasets)
    return drawn_here and mark.at.callers[-1] not in split.at.callers


def _prepares_no_feature(mark: Learned, holdout: Holdout) -> bool:
    """It draws a picture, or only says how the rows are to be parted."""
    if holdout.fit is None and (mark.step in _FOR_PICTURES or mark.family == "clusterer"):
        return True
    cut, split, trained = holdout.cut, holdout.split, holdout.trained
    if not (cut and split and trained):
        return False
    tested = (column.marks for name, column in trained.columns.named.items() if cut.is_by(name))
    parting = (split.groups.columns.marks if split.groups else NO_MARKS).union(*tested)
    features = holdout.fit.features.columns.each() if holdout.fit else ()
    return mark in parting and not any(column.sure and mark in column.marks for column in features)


def _grouping(mark: Learned | Adjusted | Statistic) -> tuple[Hashable, ...]:
    if isinstance(mark, Learned):
        return mark.rows.one_group(mark.at)
    return mark.statistic.by if isinstance(mark, Adjusted) else mark.by


def _is_of_own_group(flow: Flow, mark: Learned | Adjusted, holdout: Holdout) -> bool:
    """Each row is prepared within its own date or patient, as the training rows are. A key that the walk
    cannot read, such as a level of the index, is given the benefit of the doubt."""
    by, trained = _grouping(mark), holdout.trained
    keys = by and set(by).difference(holdout.held.rows.one_group(holdout.event.at))
    if not keys or (trained and all(_grouping(each) != by for each in trained.marks(type(mark)))):
        return False
    apart = holdout.cut is None or holdout.cut.split.respects == "time"
    return any(
        key is None or key in _dates(flow) or is_own_group(key) or (apart and is_period(key)) for key in keys
    )


@query
def _dates(flow: Flow) -> set[Hashable]:
    return {each.name for each in flow.all(Mention) if each.how == "groupby dates"}
