from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Const,
    Escaped,
    Estimator,
    Flow,
    Prediction,
    Problem,
    Rule,
    Score,
    Seq,
    largest_class_in_data,
    marks_in,
    networks,
    story,
    triggers,
)

_DISPLAYS = ("from_estimator", "from_predictions", "plot_confusion_matrix", "plot_roc_curve")


class AccuracyOnImbalance(Rule):
    name = "accuracy-on-imbalance"
    code = "MLM704"
    level = "warning"
    summary = "Accuracy is the only metric, and one class holds nearly all the rows."
    why = """
        Always answering with the common class gets a high accuracy and finds none of the rare cases,
        which are usually the ones that matter.
    """
    repair = """
        Report recall and precision for the rare class, balanced accuracy, or average precision.
    """
    ignore_when = """
        Every error costs the same, and the score is compared with the common class's share.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score

        df = pd.read_csv("payments.csv")  # One in twenty is a fraud.
        print(cross_val_score(LogisticRegression(), df[["amount", "hour"]], df["fraud"]))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score

        df = pd.read_csv("payments.csv")
        print(cross_val_score(LogisticRegression(), df[["amount", "hour"]], df["fraud"], scoring="recall"))
    """
    triggers = triggers.MODELLING
    options = {"share": 0.9}  # noqa: RUF012
    needs_data = True

    def check(self, flow: Flow) -> Iterator[Problem]:
        if _is_examined_further(flow):
            return
        truths = {each: each.truth for each in flow.all(Score) if each.by != "training" and each.truth}
        for score, truth in sorted(truths.items(), key=lambda each: each[0].by != "code"):
            alone = all(_is_accuracy(each) for each in truths if truths[each].rows.related(truth.rows))
            if alone and (found := largest_class_in_data(flow, truth, self.option["share"])):
                yield Problem(
                    score.site,
                    f"accuracy is the only metric, and {found}, so always guessing it scores as much; "
                    "report recall and precision, or balanced accuracy",
                    story(truth.rows, (score, "only accuracy is measured")),
                    cause=truth.rows[0].dataset,
                )


def _is_examined_further(flow: Flow) -> bool:
    """A cross-table, a display, or code that the walk did not follow may show the rare class."""
    lost = [each.values for each in flow.all(Escaped)]
    displayed = any(call.last_name in _DISPLAYS for call in flow.all(Call))
    crossed = [marks_in(*call.args) for call in flow.calls("pandas.crosstab")]
    return (
        any(isinstance(mark, Prediction) for marks in crossed for mark in marks)
        or displayed
        or any(any(isinstance(each, Estimator) for each in values) and len(values) > 1 for values in lost)
    )


def _is_accuracy(score: Score) -> bool:
    if score.metric == "by hand":
        return all(each.output == "labels" for each in score.predictions)
    if score.metric != "score" or score.call is None:
        return score.metric == "accuracy_score"
    call = score.call
    scoring = call.arg(None, "scoring")
    if isinstance(search := call.receiver, Estimator) and search.role == "search":
        scoring = search.param("scoring")
    if scoring is not None and not (isinstance(scoring, Const) and scoring.value is None):
        return isinstance(scoring, Const) and scoring.value == "accuracy"
    models = [prediction.model for prediction in score.predictions]
    return call.complete and bool(models) and all(map(_scores_accuracy, models))


def _scores_accuracy(model: Estimator) -> bool:
    compiled = model.param("metrics")
    names = compiled.constants() if isinstance(compiled, Seq) else None
    return model.task == "classifier" or bool(
        names and all(str(name).replace("_", "") in networks.ACCURACIES for name in names)
    )
