from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Problem, Rule, searches


class OversizedGrid(Rule):
    name = "oversized-grid"
    code = "MLM402"
    level = "warning"
    summary = "An exhaustive search has more candidates than it can usefully compare."
    why = """
        A grid grows with the product of its lists, and nearly all of its fits repeat the same few values of
        the settings that matter. It runs for hours, and the best of thousands of scores is partly the
        luckiest.
    """
    repair = """
        Draw a few dozen candidates from the same space with `RandomizedSearchCV`, or start with a coarse
        grid and refine it.
    """
    ignore_when = """
        Each fit takes milliseconds, and a separate test set checks the winner.
    """
    wrong = """
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import GridSearchCV

        space = {"max_depth": range(2, 30), "min_samples_leaf": range(1, 20), "max_features": [2, 4, 8]}
        search = GridSearchCV(RandomForestClassifier(), space)
    """
    right = """
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import RandomizedSearchCV

        space = {"max_depth": range(2, 30), "min_samples_leaf": range(1, 20), "max_features": [2, 4, 8]}
        search = RandomizedSearchCV(RandomForestClassifier(), space, n_iter=60)
    """
    triggers = ("GridSearchCV", "ParameterGrid", "ParamGridBuilder")
    options = {"candidates": 1000}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for search in searches(flow):
            count, folds = search.candidates, search.folds
            if search.exhaustive and count > self.option["candidates"]:
                counted = search.complete and all(axis.count for axis in search.axes)
                fits = (
                    f", which is {count * folds:,} fits with {folds} folds"
                    if folds
                    else ", each a fit or more"
                )
                longest = sorted(search.axes, key=lambda axis: -(axis.count or 1))[:3]
                yield Problem(
                    search.site,
                    f"`{search.site.brief}` tries {'all' if counted else 'at least'} {count:,} candidates"
                    f"{fits}, so it is slow and its winner is partly luck; sample the space with "
                    "`RandomizedSearchCV`, or start with a coarse grid",
                    [
                        (axis.site, f"{axis.count:,} values of `{axis.name}`")
                        for axis in longest
                        if axis.count
                    ],
                    witnesses=[search],
                )
