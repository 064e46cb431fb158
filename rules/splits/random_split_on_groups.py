from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Problem,
    Rule,
    called_from,
    story,
    triggers,
)

from .._shared.ignored import ignored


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
        for split, table, what, signs in ignored(flow):
            if what == "given groups":
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` is given `groups`, but its splitter discards them, so each group "
                    "lands on both sides; use `GroupKFold`",
                    story(table.rows, (split, "the groups are ignored here")),
                )
            for sign in signs if what == "groups" else ():
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` ignores that there are {sign.what}, so the model is tested on "
                    "groups that it already knows; keep each group on one side with `GroupKFold` or "
                    "`GroupShuffleSplit`",
                    story(
                        table.rows,
                        (sign.event, sign.what),
                        called_from(split),
                        (split, "rows of one group land on both sides here"),
                    ),
                    basis=sign.basis,
                )
