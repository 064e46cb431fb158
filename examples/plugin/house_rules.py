from mlmistakes_lint.api import Problem, Rule, holdouts, story, triggers


class TinyTestSet(Rule):
    name = "tiny-test-set"
    code = "HOUSE101"
    level = "warning"
    summary = "A model is scored on a very small share of the rows."
    why = "A score on few rows changes more from one split to the next than from one model to the next."
    repair = "Hold out more rows, or cross-validate."
    ignore_when = "The table is so large that a small share is still many rows."
    wrong = """
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.02)
        print(SVC().fit(X_train, y_train).score(X_test, y_test))
    """
    right = wrong.replace("0.02", "0.2")
    triggers = triggers.MODELLING
    options = {"least-share": 0.1}  # noqa: RUF012

    def check(self, flow):
        for holdout in holdouts(flow):
            split = holdout.split
            if holdout.scores and split and split.share and split.share < self.option["least-share"]:
                yield Problem(
                    split.site,
                    f"`{split.site.brief}` holds out {split.share:.0%} of the rows, so the score is mostly "
                    "chance; hold out more",
                    story(holdout.held.rows, holdout=holdout),
                )
