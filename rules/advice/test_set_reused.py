from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Call,
    Fit,
    Flow,
    Holdout,
    Learned,
    Number,
    Problem,
    Rows,
    Rule,
    Value,
    holdouts,
    hyperparameters,
    in_own_file,
    other_rows_are_scored,
    report_of,
    selections,
    story,
    triggers,
    untouched_rows_exist,
)


class TestSetReused(Rule):
    name = "test-set-reused"
    code = "MLM909"
    level = "note"
    summary = "Two or more models or settings are scored on one held-out set, and no other set is left."
    why = """
        Whoever reads the scores picks the best, and the best of several is partly the luckiest on those
        rows. Its score is then too good, and no untouched rows can show by how much.
    """
    repair = """
        Compare the models by cross-validation on the training rows, and score only the winner on the
        test set.
    """
    ignore_when = """
        The comparison is the result, and no model is picked by it.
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
    options = {"models": 2}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        # Where the code itself picks the winner and reports its score, `tuned-on-test` says so.
        tuned = {each.holdout.held.rows for each in selections(flow) if report_of(flow, each)}
        sets: dict[Rows, dict[Hashable, Holdout]] = {}
        for holdout in holdouts(flow):
            if holdout.fit and _is_a_try(holdout, holdout.fit) and holdout.held.rows not in tuned:
                tries = sets.setdefault(holdout.held.rows, {})
                if all(holdout.event.can_meet(each.event) for each in tries.values()):
                    tries.setdefault(_candidate(flow, holdout.fit), holdout)
        for rows, tries in sets.items():
            *others, last = tries.values()
            several = len(tries) >= self.option["models"]
            if (several or any(map(_sweeps, tries.values()))) and not _is_other_set_left(flow, last):
                yield Problem(
                    in_own_file(flow, last.scores[0]),
                    f"{f'{len(tries)} models' if several else 'several settings'} are compared on the same "
                    "held-out rows and no other set is left, so the winner's score is too good; compare them "
                    "by cross-validation, and test only the winner",
                    story(
                        rows, *[(each.scores[0], "another model is scored") for each in others], holdout=last
                    ),
                    cause=rows[0].dataset,
                    moved_from=last.scores[0].site,
                )


def _is_a_try(holdout: Holdout, fit: Fit) -> bool:
    """A dummy is no candidate, nor is a model written out by hand; generated rows only illustrate."""
    real = not all(each.generated or each.kind == "made" for each in fit.features.rows.datasets)
    scored = (
        any(each.metric != "unknown" for each in holdout.scores)
        and not holdout.is_fold
        and not holdout.only_watched
    )
    is_own = fit.model.name != "model" or bool(fit.at.basis)  # An unknown model has no other name.
    by_hand = fit.model.made is None and is_own and not fit.is_step
    return scored and real and not by_hand and "baseline" not in fit.model.traits


def _is_other_set_left(flow: Flow, holdout: Holdout) -> bool:
    return untouched_rows_exist(flow, holdout) or other_rows_are_scored(flow, holdout)


def _candidate(flow: Flow, fit: Fit) -> Hashable:
    """Equal for one model that is trained again, or further: it is made alike and gets the same columns."""
    made, columns = fit.model.made, fit.features.columns
    changes = [call for call in flow.calls(".set_params") if call.time < fit.time]
    calls = [made, *[call for call in changes if call.receiver is fit.model]] if made else []
    settings = {name: getattr(value, "value", None) for call in calls for name, value in _settings(call)}
    model = made.site if made else fit.model.name, *settings.items()
    steps = frozenset(mark.site for mark in fit.features.marks(Learned))
    return model if fit.is_step else (model, steps, tuple(columns.named), columns.dropped)


def _settings(made: Call) -> Iterator[tuple[Hashable, Value]]:
    given = (*enumerate(made.args), *made.kwargs.items())
    return ((name, value) for name, value in given if name not in hyperparameters.HOUSEKEEPING)


def _sweeps(holdout: Holdout) -> bool:
    """A loop that keeps the held-out rows gives the model another setting on each pass."""
    made = holdout.fit.model.made if holdout.fit else None
    loops = {each.loop for _, each in _settings(made) if isinstance(each, Number)} if made else set()
    loops.difference_update(*[cut.split.at.loops for cut in holdout.held.rows.cuts])
    return not loops.isdisjoint(holdout.scores[0].at.loops)
