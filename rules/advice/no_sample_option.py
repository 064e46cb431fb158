from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Fit,
    Flow,
    Problem,
    Rule,
    Search,
    load_of,
    meanings,
    searches,
    story,
    text_of,
)

_OPTIONS = (".add_argument", ".add_option", "click.option", "typer.Option")
_THINNING = (".sample", ".head", ".tail", ".limit", "sklearn.resample")


class NoSampleOption(Rule):
    name = "no-sample-option"
    code = "MLM914"
    level = "note"
    summary = "A script with a command line searches on a whole file, with no way to run on fewer rows."
    why = """
        A search multiplies the cost of one fit by hundreds. With no quick way through the script, a typo in
        its last lines is found hours later, and every change costs a full run.
    """
    repair = """
        Add an option such as `--sample N` that keeps a random part of the rows, and develop with it.
    """
    ignore_when = """
        The file is small, and the whole run takes seconds.
    """
    wrong = """
        import argparse
        import pandas as pd
        from sklearn.model_selection import GridSearchCV
        from sklearn.svm import SVC

        parser = argparse.ArgumentParser()
        parser.add_argument("--folds", type=int, default=5)
        args = parser.parse_args()
        df = pd.read_csv("clicks.csv")
        GridSearchCV(SVC(), {"C": [0.1, 1, 10]}, cv=args.folds).fit(df.drop(columns="y"), df["y"])
    """
    right = """
        import argparse
        import pandas as pd
        from sklearn.model_selection import GridSearchCV
        from sklearn.svm import SVC

        parser = argparse.ArgumentParser()
        parser.add_argument("--sample", type=float, default=1.0)
        args = parser.parse_args()
        df = pd.read_csv("clicks.csv").sample(frac=args.sample)
        GridSearchCV(SVC(), {"C": [0.1, 1, 10]}).fit(df.drop(columns="y"), df["y"])
    """
    triggers = ("argparse", "optparse", "click", "typer")

    def check(self, flow: Flow) -> Iterator[Problem]:
        options = [text_of(arg) for call in flow.calls(*_OPTIONS) for arg in call.args]
        if flow.source.is_notebook or not options or any(map(meanings.asks_for_fewer_rows, options)):
            return
        if any(map(_thins, flow.calls(*_THINNING))):
            return
        for search in searches(flow):
            if fit := next(
                (fit for fit in flow.all(Fit) if _runs(search, fit) and _is_whole_file(fit)), None
            ):
                yield Problem(
                    search.site,
                    f"`{search.site.brief}` always runs on the whole file, so trying any change takes a full "
                    "search; add an option such as `--sample N`",
                    story(
                        fit.features.rows,
                        (search, "the search is set up here"),
                        (fit, "it fits on all the rows"),
                    ),
                )
                return  # One option serves every search, on whichever branch.


def _thins(call: Call) -> bool:
    """A bare `head()` is a preview, and `frac=1` a shuffle."""
    return call.use == "kept" and bool(call.arguments) and call.constant(None, "frac") != 1


def _runs(search: Search, fit: Fit) -> bool:
    if search.searcher is None:
        return search.site in fit.at.callers
    return search.searcher.role == "search" and fit.call is not None and fit.call.receiver is search.searcher


def _is_whole_file(fit: Fit) -> bool:
    loads = [load_of(dataset) for dataset in fit.features.rows.datasets]
    limited = any(
        load and (not load.complete or {"nrows", "n_rows", "max_rows"} & set(load.kwargs)) for load in loads
    )
    return fit.features.made_of("file") and not limited
