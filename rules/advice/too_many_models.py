from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Estimator,
    Fit,
    Flow,
    Problem,
    Rule,
    hyperparameters,
    models_of_features,
    story,
    triggers,
)


class TooManyModels(Rule):
    name = "too-many-models"
    code = "MLM906"
    level = "note"
    summary = "Many model families are tried on one task, all on their default settings."
    why = """
        Such a ranking shows whose defaults happen to suit the data. Tuning one family usually moves the
        score further than the gaps between them.
    """
    repair = """
        Keep a simple baseline and one or two strong families, and tune those.
    """
    ignore_when = """
        It is a first survey, and the best few are tuned elsewhere.
    """
    wrong = """
        from sklearn import datasets, ensemble, linear_model, model_selection, naive_bayes, svm, tree

        X, y = datasets.load_iris(return_X_y=True)
        for model in [
            linear_model.LogisticRegression(),
            naive_bayes.GaussianNB(),
            svm.SVC(),
            tree.DecisionTreeClassifier(),
            ensemble.RandomForestClassifier(),
        ]:
            print(model_selection.cross_val_score(model, X, y).mean())
    """
    right = """
        from sklearn import datasets, linear_model, model_selection, svm

        X, y = datasets.load_iris(return_X_y=True)
        tuned = model_selection.GridSearchCV(svm.SVC(), {"C": [0.1, 1, 10, 100]})
        for model in [linear_model.LogisticRegression(), tuned]:
            print(model_selection.cross_val_score(model, X, y).mean())
    """
    triggers = triggers.MODELLING
    options = {"families": 5}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        fits = models_of_features(flow)
        tasks: dict[Hashable, list[Fit]] = {}
        for fit in fits:
            tasks.setdefault((*fit.features.rows.datasets[:1], fit.model.task), []).append(fit)
        if any(
            isinstance(each.receiver, Estimator) and each.receiver.role == "search"
            for each in flow.calls(".fit")
        ):
            return
        for tried in tasks.values():
            families: dict[str, Fit] = {}
            for fit in tried:
                if all(map(fit.can_meet, families.values())):
                    families.setdefault(fit.model.label, fit)
            if len(families) >= self.option["families"] and all(_on_defaults(fit.model) for fit in tried):
                first = tried[0]
                yield Problem(
                    first.site,
                    f"{len(families)} model families ({', '.join(f'`{name}`' for name in families)}) are "
                    "trained on their default settings, which ranks the defaults rather than the models; "
                    "pick one or two and tune them",
                    story(
                        first.features.rows, *[(fit, "a model on its defaults") for fit in families.values()]
                    ),
                )


def _on_defaults(model: Estimator) -> bool:
    made = model.made
    if made is None or not made.complete or made.args:
        return False
    return hyperparameters.HOUSEKEEPING.issuperset([*made.kwargs, *model.attributes])
