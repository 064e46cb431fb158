from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Problem, Rule, trainings, triggers


class UntracedModel(Rule):
    """The runner drops those of its findings whose model another file's walk has traced."""

    name = "untraced-model"
    code = "MLM003"
    level = "note"
    summary = "The linter cannot tell how the rows that judge a model relate to those that trained it."
    why = """
        Most mistakes lie between the training rows and the held-out ones. Where the trail of either ends
        in code that the linter cannot read, a clean result says little about this model. These are the
        models that "Traced M of N models" leaves out. The code may well be right.
    """
    repair = """
        Where a setting can describe the call at which the trail ends, the message spells it out: put that
        line under `[tool.mlmistakes-lint]`, if what it says of the call is true. The next run may name a
        further place. Where no setting can, the message says so: review that model's split by eye.
    """
    ignore_when = "You have reviewed the split, or the model is not meant to be scored."
    wrong = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from warehouse import partition

        train, test = partition(pd.read_csv("houses.csv"))
        model = Ridge().fit(train[["area"]], train["price"])
        print(model.score(test[["area"]], test["price"]))
    """
    right = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import train_test_split

        train, test = train_test_split(pd.read_csv("houses.csv"), random_state=0)
        model = Ridge().fit(train[["area"]], train["price"])
        print(model.score(test[["area"]], test["price"]))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for training in trainings(flow):
            if end := training.end:
                yield Problem(
                    training.site,
                    f"the model of `{training.site.brief}` is not traced, so a leak may go unseen: "
                    + end.in_words,
                    [(end.site, "the trail ends here")],
                )
