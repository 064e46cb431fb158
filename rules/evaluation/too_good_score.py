from collections.abc import Iterator, Mapping
from typing import ClassVar

from mlmistakes_lint.api import SUSPICIOUS_SCORE, Flow, Problem, Rule, holdouts, reported, story, triggers

_NOTEBOOK = """
    # %%
    from sklearn.datasets import load_wine
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import train_test_split

    X, y = load_wine(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test)
"""


class TooGoodScore(Rule):
    name = "too-good-score"
    code = "MLM504"
    level = "note"
    summary = "A notebook's stored output shows a held-out score of 0.99 or more."
    why = """
        Few real problems can be solved almost perfectly. Such a score more often comes from a feature that
        gives the target away, from rows that stand on both sides of the split, or from one dominant class.
    """
    repair = """
        Look at the most important features, check for repeated rows, and compare with a model that always
        predicts the commonest class.
    """
    ignore_when = """
        You have checked, and the problem really is that easy.
    """
    wrong = _NOTEBOOK + "    # Out: 0.998\n"
    right = _NOTEBOOK + "    # Out: 0.911\n"
    triggers = triggers.MODELLING
    options: ClassVar[Mapping[str, float]] = {"score": SUSPICIOUS_SCORE}

    def check(self, flow: Flow) -> Iterator[Problem]:
        for holdout in holdouts(flow):
            for score in holdout.scores:
                if (shown := reported(score)) and shown.value >= self.option["score"]:
                    yield Problem(
                        score.site,
                        f"this cell reported {shown.text} for `{score.site.brief}` on held-out rows, which "
                        "is often the sign of a leak; check the features and the split",
                        story(holdout.held.rows, holdout=holdout),
                    )
