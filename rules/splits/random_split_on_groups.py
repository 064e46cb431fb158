from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Mention,
    Problem,
    Rule,
    Table,
    Thinned,
    blind_splits,
    called_from,
    naming,
    story,
    triggers,
)

_RECOMMENDED = frozenset(["rating", "ratings", "movie", "item", "song", "book", "isbn", "anime"])
"""A recommender is meant to be tested on users that it knows."""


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
        mentions = flow.all(Mention)
        evidence = [each for each in mentions if naming.is_entity(each.name) and _shows_repeats(each)]
        if any(not _RECOMMENDED.isdisjoint(naming.words(each.name)) for each in mentions):
            evidence = [each for each in evidence if naming.words(each.name)[0][:4] not in ("user", "cust")]
        for split, tables in blind_splits(flow).items():
            if split.groups is not None:
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` is given `groups`, but its splitter "
                    "discards them, so each group lands on both sides; use `GroupKFold`",
                    story(split.groups.rows, (split, "the groups are ignored here")),
                )
                continue
            unique = {name for table in tables for fact in table.marks(Thinned) for name in fact.unique}
            for mention in evidence:
                if (
                    mention.name not in unique
                    and mention.can_meet(split)
                    and any(_repeats_in(mention, table) for table in tables)
                ):
                    yield Problem(
                        split.site,
                        f"`{split.site.brief}` ignores that each `{mention.name}` has several rows, so the "
                        "model is tested on ones that it already knows; split with `groups=` on "
                        f"`{mention.name}`",
                        story(
                            mention.rows,
                            (mention, f"several rows for each `{mention.name}`"),
                            called_from(split),
                            (split, "they land on both sides"),
                        ),
                    )
                    break


def _shows_repeats(mention: Mention) -> bool:
    return mention.how == "groupby" or (mention.how == "==" and bool(mention.at.loops))


def _repeats_in(mention: Mention, table: Table) -> bool:
    """The table has the grouped rows, and has not been narrowed to one entity."""
    narrowed = any(
        cut.key[0] == ("column", mention.name) for cut in table.rows.cuts if isinstance(cut.key, tuple)
    )
    return mention.rows.related(table.rows) and not narrowed
