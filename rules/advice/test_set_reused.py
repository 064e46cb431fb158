from collections.abc import Iterator

from mlmistakes_lint.api import (
    Choice,
    Fit,
    Flow,
    Holdout,
    Number,
    Problem,
    Rows,
    Rule,
    holdouts,
    load_of,
    story,
    triggers,
    untouched_rows_exist,
)

from .._shared.series import is_lesson


class TestSetReused(Rule):
    name = "test-set-reused"
    code = "MLM909"
    level = "note"
    summary = "Several models are compared on one held-out set, and no other set is left."
    why = """
        Whoever reads the scores picks the best, and the best of several is partly the luckiest on those
        rows. Its score is then too good, and no untouched rows can show by how much.
    """
    repair = """
        Compare the models by cross-validation on the training rows, and score only the winner on the
        test set.
    """
    ignore_when = """
        The comparison is the result, and no model is picked by it. The chapters of a course, such as
        `ch04.ipynb`, are not reported.
    """
    wrong = """
        from sklearn import datasets, ensemble, model_selection, naive_bayes, tree

        X, y = datasets.load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        models = [naive_bayes.GaussianNB(), tree.DecisionTreeClassifier(), ensemble.ExtraTreesClassifier()]
        for model in models:
            print(model.fit(X_train, y_train).score(X_test, y_test))
    """
    right = """
        from sklearn import datasets, ensemble, model_selection, naive_bayes, tree

        X, y = datasets.load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)
        models = [naive_bayes.GaussianNB(), tree.DecisionTreeClassifier(), ensemble.ExtraTreesClassifier()]
        for model in models:
            print(model_selection.cross_val_score(model, X_train, y_train).mean())
        print(models[2].fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING
    options = {"models": 3}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        if is_lesson(flow):
            return
        chosen_by = {score for choice in flow.all(Choice) for score in choice.scores}
        sets: dict[Rows, list[tuple[Fit, Holdout]]] = {}
        folded = set()
        for holdout in holdouts(flow):
            if holdout.fit and holdout.scores and "baseline" not in holdout.fit.model.traits:
                if holdout.is_fold:
                    folded.add(holdout.fit.model.name)
                elif not holdout.only_watched:
                    sets.setdefault(holdout.held.rows, []).append((holdout.fit, holdout))
        for rows, uses in sets.items():
            # Where the code itself picks the winner, `tuned-on-test` says so.
            if any(_swept(fit) or not chosen_by.isdisjoint(each.scores) for fit, each in uses):
                continue
            models = _rivals(uses, folded)
            if len(models) < self.option["models"] or all(map(_is_toy, uses)):
                continue
            *others, last = models.values()
            if not untouched_rows_exist(flow, last):
                yield Problem(
                    last.scores[0].site,
                    f"{len(models)} kinds of model are compared on the same held-out rows and no other set "
                    "is left, so the winner's score is too good; compare them by cross-validation, and test "
                    "only the winner",
                    story(
                        rows, *[(each.scores[0], "another model is scored") for each in others], holdout=last
                    ),
                )


def _rivals(uses: list[tuple[Fit, Holdout]], folded: set[str]) -> dict[str, Holdout]:
    """The first use of the rows by each kind of model that is not also cross-validated."""
    models: dict[str, Holdout] = {}
    for fit, holdout in uses:
        # Variants of a linear model, and one's own rewrite of it, hardly compete.
        rival = fit.model.name not in folded and fit.model.made is not None
        if rival and all(fit.can_meet(each.event) for each in models.values()):
            models.setdefault("linear" if "linear" in fit.model.traits else fit.model.name, holdout)
    return models


def _swept(fit: Fit) -> bool:
    made = fit.model.made
    return bool(made and any(isinstance(each, Number) and each.loop for each in made.arguments))


def _is_toy(use: tuple[Fit, Holdout]) -> bool:
    """Generated rows illustrate the models; nobody goes on to use the winner."""
    datasets = use[0].features.rows.datasets
    return all(
        each.kind == "made" or ((read := load_of(each)) and ".make_" in read.name) for each in datasets
    )
