"""What shows that the rows of a split depend on each other: as a series in time, or in groups."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mlmistakes_lint.analyses.holdouts import holdouts
from mlmistakes_lint.analyses.targets import targets
from mlmistakes_lint.events.data import Mention, Split
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.heuristics import naming
from mlmistakes_lint.values.confidence import Basis
from mlmistakes_lint.values.kinds import Seq, Span
from mlmistakes_lint.values.marks import Folded, Gathered, Ordered, Thinned
from mlmistakes_lint.values.moment import Event, Loop
from mlmistakes_lint.values.table import Table


class Sign(NamedTuple):
    """One piece of evidence about the rows of a split."""

    event: Event | None
    """None if the data shows it, rather than the code."""
    what: str
    basis: Basis = ()


def signs_of_time(flow: Flow, split: Split, tables: Sequence[Table]) -> list[Sign]:
    """What shows that the rows were a series before the split, the most telling first. A name
    says too little of rows that unknown code has since made anew."""
    facts = [fact for table in tables for fact in table.marks(Ordered)]
    before = [fact for fact in facts if fact.time < split.time or _is_of_both_sides(fact, split)]
    before += _trends(flow, split)
    before.sort(key=lambda fact: (not fact.in_order, fact.time))
    return [
        Sign(fact, fact.why, fact.at.basis)
        for fact in before
        if fact.can_meet(split) and not (fact.at.basis and tables[0].rows.doubts(fact.time))
    ]


def _is_of_both_sides(fact: Ordered, split: Split) -> bool:
    return any(fact.rows.same(table.rows) for table in split.inputs) and not fact.at.basis


def _trends(flow: Flow, split: Split) -> Iterator[Ordered]:
    """The code follows the target from date to date, and gives the model parts of the date."""
    for holdout in holdouts(flow):
        fit = holdout.fit
        if fit and holdout.split is split and any(column.dated for column in fit.features.columns.each()):
            trends = [f"groups of {name}" for name, _ in targets(fit)]
            for each in flow.all(Mention):
                if each.how in trends and naming.is_date(each.name) and each.rows.related(fit.features.rows):
                    at = each.at.assuming(naming.taken(each.site, each.name, "places each row in time"))
                    yield Ordered(at, f"followed from one `{each.name}` to the next", each.rows)


def parts_whole_series(flow: Flow, split: Split) -> bool:
    """Whether each sample is a whole series, with a label for each of its steps."""
    fits = (holdout.fit for holdout in holdouts(flow) if holdout.split is split)
    return any(fit and fit.labels and fit.labels.marks(Folded) for fit in fits)


def signs_of_groups(flow: Flow, split: Split, tables: Sequence[Table]) -> list[Sign]:
    """What shows that the split parts the rows of each of several entities."""
    signs = [
        sign
        for table in tables
        for sign in (*_grouped_columns(flow, split, table), *_gathering_loops(split, table))
    ]
    return [sign for sign in signs if sign.event and sign.event.can_meet(split)]


def _grouped_columns(flow: Flow, split: Split, table: Table) -> Iterator[Sign]:
    unique = {name for fact in table.marks(Thinned) for name in fact.unique}
    if _is_picked_for_each_pass(split, table):
        return
    single = {name for cut in table.rows.cuts for name in cut.singles_out(split.at)}
    for mention in _repeated_columns(flow):
        name = mention.name
        if name in unique or name in single or not mention.rows.reaches(table.rows):
            continue
        if not table.facts.issuperset(mention.joins):
            continue  # The repeats may be those of a table that these rows were not joined with.
        what = f"several rows for each `{name}`"
        if mention.how == "groups" and any(cut.split.respects == "groups" for cut in table.rows.cuts):
            yield Sign(mention, what)
        elif naming.is_entity(name):
            yield Sign(
                mention,
                what,
                (naming.taken(mention.site, name, "says which person or thing a row belongs to"),),
            )


@query
def _repeated_columns(flow: Flow) -> list[Mention]:
    """The mentions that treat a column as one whose values repeat."""
    mentions = flow.all(Mention)
    found = [each for each in mentions if _shows_repeats(each)]
    if found and any(naming.is_recommended(each.name) for each in mentions):
        return [each for each in found if not naming.is_consumer(each.name)]
    return found


def _shows_repeats(mention: Mention) -> bool:
    if mention.how == "value_counts":
        return not naming.is_often_unique(mention.name)
    return mention.how in ("groups", "groupby") or (mention.how == "==" and bool(mention.at.loops))


def _gathering_loops(split: Split, table: Table) -> Iterator[Sign]:
    for fact in () if table.made_of("aggregate") else table.marks(Gathered):
        if not _takes_one_at_a_time(split, table, fact):
            yield Sign(fact, f"several rows for each {fact.entity}", fact.at.basis)


def _takes_one_at_a_time(split: Split, table: Table, fact: Gathered) -> bool:
    """A loop around the split picks its rows, or has them gathered anew for each pass."""
    around = takewhile(lambda loop: loop.site != fact.site, split.at.loops)
    anew = any(loop in fact.at.loops and not _is_of_settings(loop) for loop in around)
    return anew or _is_picked_for_each_pass(split, table)


def _is_picked_for_each_pass(split: Split, table: Table) -> bool:
    picks = [
        cut.split
        for cut in table.rows.cuts
        if cut.split.method in ("filter", "mask") and not cut.split.random
    ]
    return any(
        loop in pick.at.loops and not _is_of_settings(loop) for loop in split.at.loops for pick in picks
    )


def _is_of_settings(loop: Loop) -> bool:
    """It counts, or goes through models or a list that is written out, and its names speak of no one."""
    written = isinstance(loop.over, Span) or (isinstance(loop.over, Seq) and loop.over.items.exact)
    return (written or naming.loops_over_settings(loop.site)) and not naming.looped_entity(loop.site)
