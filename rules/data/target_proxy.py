from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Fit,
    Flow,
    Problem,
    Rule,
    evidence,
    names_identifier,
    story,
    trained_models,
    triggers,
)


class TargetProxy(Rule):
    name = "target-proxy"
    code = "MLM701"
    level = "warning"
    summary = "One feature alone predicts the target almost perfectly."
    why = """
        Such a column is usually the target in disguise, or was filled in after the outcome: a refund
        date for churn, a total for one of its parts. It will not be there when a prediction is needed.
    """
    repair = """
        Find out when the column gets its value. Unless that is before the prediction, drop it.
    """
    ignore_when = """
        The column is known in time, and the task is just that easy.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        df = pd.read_csv("customers.csv")  # Only those who left have a refund.
        model = RandomForestClassifier().fit(df.drop(columns="churn"), df["churn"])
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        df = pd.read_csv("customers.csv")
        model = RandomForestClassifier().fit(df.drop(columns=["churn", "refund"]), df["churn"])
    """
    triggers = triggers.MODELLING
    options = {"balanced-accuracy": 0.97, "explained": 0.99}  # noqa: RUF012
    needs_data = True

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in trained_models(flow):
            if proxies := list(self._proxies(flow, fit)):
                (feature, measurement), *others = proxies
                more = f" (so does {', '.join(f'`{name}`' for name, _ in others[:3])})" if others else ""
                yield Problem(
                    fit.site,
                    f"the feature `{feature}` alone predicts {measurement}{more}, so it is probably "
                    "the target in disguise and the score is too good; drop it unless it is known beforehand",
                    story(fit.features.rows, (fit, f"`{feature}` is among the features here")),
                    cause=(fit.features.rows[0].dataset, feature),
                )

    def _proxies(self, flow: Flow, fit: Fit) -> Iterator[tuple[Hashable, str]]:
        if fit.labels is None or not fit.labels.columns.single or not fit.labels.rows.same(fit.features.rows):
            return
        data, labels = evidence(flow, fit.features), evidence(flow, fit.labels)
        if not data or not labels or not data.enough or len(labels.held) != 1 or fit.features.columns.single:
            return
        [target] = labels.held
        # The head of a file that is sorted by its target shows only some of the cases.
        if not data.whole and not data.is_mixed(target):
            return
        classes = data.has_classes(target) and not (fit.model.task == "regressor" and data.spread(target))
        for feature in data.held:
            if feature == target or names_identifier(feature):
                continue  # The target itself, and an identifier, have rules of their own.
            if (
                classes
                and (score := data.balanced_accuracy(feature, target)) >= self.option["balanced-accuracy"]
            ):
                yield feature, f"`{target}` with a balanced accuracy of {score:.0%} in the {data.extent}"
            elif not classes and (score := data.explained(feature, target)) >= self.option["explained"]:
                yield feature, f"{score:.1%} of the variation of `{target}` in the {data.extent}"
