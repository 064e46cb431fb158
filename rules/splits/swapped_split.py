from collections.abc import Iterator

from mlmistakes_lint.api import (
    Cut,
    Fit,
    Flow,
    Prediction,
    Problem,
    Rule,
    Split,
    crossed_splits,
    holdouts,
    scores_of,
    split_of,
    story,
    trained_models,
    triggers,
    why_called_test,
)

from .._repairs.split_order import reorder_results


class SwappedSplit(Rule):
    name = "swapped-split"
    code = "MLM204"
    level = "error"
    summary = "The results of a split are unpacked in an order that their use contradicts."
    why = """
        `train_test_split(X, y)` returns `X_train, X_test, y_train, y_test`. In any other order the model
        gets features as labels, or trains on the small part and is tested on the large one.
    """
    repair = """
        Unpack each input's training side and then its test side.
    """
    ignore_when = """
        Training on the smaller side is intended; say so with `train_size` instead.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, y_train, X_test, y_test = train_test_split(X, y, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for split, fit in crossed_splits(flow).items():
            yield _problem(flow, split, fit, "gets its features and its labels from different sides")
        for fit in trained_models(flow):
            if inverted := _gave_labels_first(fit):
                yield Problem(
                    inverted.site,
                    f"`{inverted.site.brief}` is given the labels first, so `{fit.site.brief}` gets them as "
                    "its features; the results come in the order of the inputs",
                    story(
                        fit.features.rows,
                        (inverted, "the labels come first"),
                        (fit, "and are used as features"),
                    ),
                )
        for holdout in holdouts(flow):
            cut, model = holdout.cut, holdout.fit
            if not (cut and model and holdout.scores and _is_large_training_side(cut)):
                continue
            stacked = model.features.marks(Prediction)
            if not stacked and not _is_trained_on(flow, cut) and not _is_fitted_on_test(flow, model):
                yield _problem(
                    flow, split_of(cut), model, f"trains on the {cut.split.share:.0%} meant for testing"
                )


def _gave_labels_first(fit: Fit) -> Split | None:
    """The split whose first input, one untouched column, is fitted against a table."""
    features, labels = fit.features, fit.labels
    split = split_of(features.rows.cuts[-1]) if features.rows.cuts else None
    if not (split and labels and split.name == "train_test_split" and len(split.inputs) == 2):
        return None
    as_split = features.columns is split.inputs[0].columns and labels.columns is split.inputs[1].columns
    loaded = features.rows == labels.rows and labels.made_of("file", "bundled") and not labels.rows.doubts()
    one_series = loaded and features.columns.single is not None
    return (
        split
        if as_split and one_series and fit.model.task == "classifier" and not labels.columns.single
        else None
    )


def _is_large_training_side(cut: Cut) -> bool:
    split = cut.split
    test_side_is_small = split.share is not None and split.share < 0.5
    return split.name == "train_test_split" and cut.side == 0 and test_side_is_small


def _is_trained_on(flow: Flow, cut: Cut) -> bool:
    return any(cut in fit.features.rows.cuts for fit in trained_models(flow))


def _is_fitted_on_test(flow: Flow, fit: Fit) -> bool:
    """The names are in the right order, and the model is fitted and scored on those of the test side."""
    rows = fit.features.rows
    scored = any(each.fit is fit and each.features.rows == rows for each in scores_of(flow))
    return scored and why_called_test(flow, rows, fit) is not None


def _problem(flow: Flow, split: Split, fit: Fit, effect: str) -> Problem:
    return Problem(
        split.site,
        f"the results of `{split.site.brief}` are unpacked in the wrong order, so `{fit.site.brief}` "
        f"{effect}; the order is train, then test, for each input",
        story(fit.features.rows, (split, "returns train, then test, for each input"), (fit, effect)),
        fix=reorder_results(flow, split, fit),
    )
