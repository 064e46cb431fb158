"""Decides whether it is time or groups that a split ignores, so that it is reported once."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mlmistakes_lint.api import (
    Flow,
    Sign,
    Split,
    Table,
    blind_splits,
    parts_whole_series,
    query,
    repeated_entity_in_data,
    signs_of_groups,
    signs_of_time,
    time_order_in_data,
)


class Ignored(NamedTuple):
    split: Split
    table: Table
    what: Literal["time", "groups", "given groups"]
    signs: Sequence[Sign] = ()


@query
def ignored(flow: Flow) -> list[Ignored]:
    return [_ignored(flow, split, tables) for split, tables in blind_splits(flow).items()]


def _ignored(flow: Flow, split: Split, tables: Sequence[Table]) -> Ignored:
    """Groups that the code itself gives come first, and then whichever is surer; time wins a tie."""
    groups = split.groups
    if groups and _surely_given(groups):
        return Ignored(split, groups, "given groups")
    in_time, in_groups = signs_of_time(flow, split, tables), signs_of_groups(flow, split, tables)
    if measured := time_order_in_data(flow, tables[0]):
        in_time.append(Sign(None, measured))
    if measured := repeated_entity_in_data(flow, tables[0]):
        in_groups.append(Sign(None, f"several rows for each entity ({measured})"))
    if parts_whole_series(flow, split) or _weight(in_groups) > _weight(in_time):
        return Ignored(split, tables[0], "groups", in_groups)
    return Ignored(split, tables[0], "time", in_time)


def _surely_given(groups: Table) -> bool:
    """An unknown argument, or an item of what unknown code returns, may be a `None` that is passed on."""
    named = any(isinstance(name, str) for name in groups.columns.named)
    return named or not (groups.made_of("opaque") or groups.rows.doubts())


def _weight(signs: Sequence[Sign]) -> tuple[bool, bool, bool]:
    """Whether any of them is certain, whether any is likely, and whether there are any."""
    doubts = [{guess.confidence for guess in sign.basis} for sign in signs]
    return not all(doubts), any("low" not in each for each in doubts), bool(doubts)
