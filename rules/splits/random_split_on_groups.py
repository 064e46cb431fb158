from collections.abc import Iterator, Sequence

from mlmistakes_lint.api import (
    Event,
    Flow,
    Gathered,
    Mention,
    Problem,
    Rule,
    Split,
    Table,
    Thinned,
    blind_splits,
    called_from,
    naming,
    query,
    repeated_entity_in_data,
    story,
    triggers,
)

_RECOMMENDED = frozenset(["rating", "ratings", "movie", "item", "song", "book", "isbn", "anime"])
"""A recommender is meant to be tested on users that it knows."""

_OFTEN_ONE_ROW_EACH = ("customer", "client", "user", "account", "member", "student", "person", "player")
"""Counting the values of these is as often a check that none repeats."""


class RandomSplitOnGroups(Rule):
    name = "random-split-on-groups"
    code = "MLM202"
    level = "warning"
    summary = "There are several rows for each patient, user or match, and the split ignores it."
    why = """
        Rows of one entity resemble each other. With some on each side the model is rewarded for
        recognising the entity, which is no help on a new one.
    """
    repair = """
        Keep each entity on one side, with `GroupKFold` or `GroupShuffleSplit` and `groups=`.
    """
    ignore_when = """
        The model will only ever be used on the entities that it was trained on.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score

        df = pd.read_csv("scans.csv")
        print(df.groupby("patient_id").size().describe())
        X, y = df[["area", "density"]], df["sick"]
        print(cross_val_score(RandomForestClassifier(), X, y))
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import GroupKFold, cross_val_score

        df = pd.read_csv("scans.csv")
        print(df.groupby("patient_id").size().describe())
        X, y = df[["area", "density"]], df["sick"]
        print(cross_val_score(RandomForestClassifier(), X, y, groups=df["patient_id"], cv=GroupKFold()))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for split, tables in blind_splits(flow).items():
            if split.groups is not None and not _may_be_none(split.groups):
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` is given `groups`, but its splitter discards them, so each group "
                    "lands on both sides; use `GroupKFold`",
                    story(split.groups.rows, (split, "the groups are ignored here")),
                )
            elif found := next(_evidence(flow, split, tables), None):
                event, repeats = found
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` ignores that there are {repeats}, so the model is tested on ones "
                    "that it already knows; keep each on one side with `GroupKFold` or `GroupShuffleSplit`",
                    story(
                        tables[0].rows,
                        (event, repeats),
                        called_from(split),
                        (split, "they land on both sides"),
                    ),
                )


def _evidence(flow: Flow, split: Split, tables: Sequence[Table]) -> Iterator[tuple[Event | None, str]]:
    unique = {name for table in tables for fact in table.marks(Thinned) for name in fact.unique}
    for mention in _repeated_columns(flow):
        if (
            mention.name not in unique
            and mention.can_meet(split)
            and any(_repeats_in(mention, table) for table in tables)
        ):
            yield mention, f"several rows for each `{mention.name}`"
    for table in tables:
        for fact in table.marks(Gathered):
            if not table.made_of("aggregate"):
                yield fact, f"several rows for each {fact.entity}"
    if measured := repeated_entity_in_data(flow, tables[0]):
        yield None, f"several rows for each entity ({measured})"


@query
def _repeated_columns(flow: Flow) -> list[Mention]:
    mentions = flow.all(Mention)
    found = [
        each
        for each in mentions
        if each.how == "groups" or (naming.is_entity(each.name) and _shows_repeats(each))
    ]
    if found and any(not _RECOMMENDED.isdisjoint(naming.words(each.name)) for each in mentions):
        return [each for each in found if not str(each.name).lower().startswith(("user", "customer"))]
    return found


def _shows_repeats(mention: Mention) -> bool:
    if mention.how == "value_counts":
        return not naming.words(mention.name)[0].startswith(_OFTEN_ONE_ROW_EACH)
    return mention.how == "groupby" or (mention.how == "==" and bool(mention.at.loops))


def _repeats_in(mention: Mention, table: Table) -> bool:
    """The table has the grouped rows, and has not been narrowed to one entity."""
    narrowed = any(cut.is_by(mention.name) for cut in table.rows.cuts)
    within_a_group_split = any(cut.split.respects == "groups" for cut in table.rows.cuts)
    credible = naming.is_entity(mention.name) or within_a_group_split
    return mention.rows.reaches(table.rows) and credible and not narrowed


def _may_be_none(groups: Table) -> bool:
    """Nothing is known of it: it may be an optional argument that is only passed on."""
    return groups.made_of("opaque") and not groups.columns.named
