from collections.abc import Iterator

from mlmistakes_lint.api import Fit, Flow, Problem, Rule, evidence, story, trained_models, triggers

_MOST_LISTED = 5


class UselessFeature(Rule):
    name = "useless-feature"
    code = "MLM703"
    level = "note"
    summary = "A feature is constant, or a copy of another."
    why = """
        It tells the model nothing, and often means that an export or a join went wrong. Copies also share
        out their importance, and make a linear model's coefficients arbitrary.
    """
    repair = """
        Check where the column comes from, and drop it.
    """
    ignore_when = """
        The column will vary in later data, or it is an intercept.
    """
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge

        df = pd.read_csv("houses.csv")  # Every house has the same `country`.
        model = Ridge().fit(df[["area", "rooms", "country"]], df["price"])
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import Ridge

        df = pd.read_csv("houses.csv")
        model = Ridge().fit(df[["area", "rooms"]], df["price"])
    """
    triggers = triggers.MODELLING
    needs_data = True

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in trained_models(flow):
            if faults := list(_faults(flow, fit)):
                more = [f"and {len(faults) - _MOST_LISTED:,} more"] if len(faults) > _MOST_LISTED else []
                listed = ", ".join([*[fault for fault, _ in faults[:_MOST_LISTED]], *more])
                yield Problem(
                    fit.site,
                    f"`{fit.site.brief}` gets features that add nothing: in the {faults[0][1]}, {listed}; "
                    "check how they were made, and drop them",
                    story(fit.features.rows, (fit, "they are among the features here")),
                    cause=faults[0],
                )


def _faults(flow: Flow, fit: Fit) -> Iterator[tuple[str, str]]:
    columns, data = fit.features.columns, evidence(flow, fit.features)
    if data is None or not data.whole or not data.enough:
        return
    # The code may have given new values to a column that it names and has changed.
    kept = [name for name, column in data.held.items() if column.form is not None or column is columns.rest]
    constant = [name for name in kept if data.distinct(name) == 1]
    faults = {name: "is constant" if data.filled(name) else "is empty" for name in constant}
    for copy, original in data.copies([name for name in kept if name not in faults]).items():
        if data.held[copy].form == data.held[original].form:
            faults[copy] = f"is a copy of `{original}`"
    yield from ((f"`{name}` {fault}", data.extent) for name, fault in faults.items())
