from collections.abc import Iterator

from mlmistakes_lint.api import (
    Const,
    Data,
    Event,
    Fit,
    Flow,
    Problem,
    Resampled,
    Rule,
    Split,
    Thinned,
    Value,
    largest_class_in_data,
    split_of,
    story,
    trained_models,
    triggers,
)

_WEIGHTS = ("class_weight", "class_weights", "auto_class_weights", "scale_pos_weight", "is_unbalance")
_NEUTRAL = (None, False, 1)


class UnstratifiedSplit(Rule):
    name = "unstratified-split"
    code = "MLM910"
    level = "note"
    summary = "The classes are imbalanced, and the split does not stratify."
    why = """
        A plain random split gives each side a different share of a rare class, and may give a fold none.
        The score then swings with the seed.
    """
    repair = """
        Pass `stratify=y` to `train_test_split`, or use `StratifiedKFold`.
    """
    ignore_when = """
        Even the rarest class has thousands of rows.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("payments.csv")
        X, y = df.drop(columns="fraud"), df["fraud"]
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        model = LogisticRegression(class_weight="balanced").fit(X_train, y_train)
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("payments.csv")
        X, y = df.drop(columns="fraud"), df["fraud"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
        model = LogisticRegression(class_weight="balanced").fit(X_train, y_train)
    """
    triggers = triggers.MODELLING
    options = {"share": 0.9}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in trained_models(flow):
            rows = fit.features.rows
            split = next(filter(_is_plain, map(split_of, rows.cuts)), None)
            if (
                split
                and fit.model.task != "regressor"
                and (found := _imbalance(flow, fit, self.option["share"]))
            ):
                repair = (
                    "pass `stratify=`" if split.name == "train_test_split" else "use a stratified splitter"
                )
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` does not stratify although {found[1]}, so the rare class's share, "
                    f"and the score, vary by chance; {repair}",
                    story(rows, (split, "the rows are split here"), found),
                    cause=rows[0].dataset,
                )


def _is_plain(split: Split) -> bool:
    """It could stratify and does not. A number of folds stratifies by itself, and balanced rows need not."""
    could = split.name in ("KFold", "RepeatedKFold", "ShuffleSplit") or (
        split.name == "train_test_split" and split.random
    )
    balanced = any(table.marks(Resampled) or table.marks(Thinned) for table in split.inputs)
    known = split.call is not None and split.call.complete and split.respects is None
    return could and known and not split.stratified and not balanced


def _imbalance(flow: Flow, fit: Fit, share: float) -> tuple[Event, str] | None:
    for call in filter(None, [fit.model.made, fit.call]):
        for name in _WEIGHTS:
            value = call.arg(None, name)
            if value and _weighs(value):
                return call, f"`{name}` treats the classes as imbalanced"
    samplings = {call.site for call in flow.calls(".fit_resample", ".fit_sample")}
    facts = [each for each in fit.features.marks(Resampled) if each.how == "oversampled"]
    for fact in (*facts, *[each for each in fit.features.marks(Thinned) if each.site in samplings]):
        return fact, "the training rows are resampled to balance the classes"
    measured = fit.labels and largest_class_in_data(flow, fit.labels, share)
    return (fit, measured) if measured else None


def _weighs(value: Value) -> bool:
    """What a library's wrapper merely hands on may well be None."""
    if isinstance(value, Const):
        return value.value not in _NEUTRAL
    return not (isinstance(value, Data) and value.unknown)
