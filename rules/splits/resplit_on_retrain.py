from collections.abc import Iterator
from pathlib import PurePath

from mlmistakes_lint.api import (
    Const,
    Estimator,
    Flow,
    Holdout,
    Loaded,
    Problem,
    Rule,
    Saved,
    Site,
    contents,
    holdouts,
    story,
    triggers,
    was_saved,
)


class ResplitOnRetrain(Rule):
    name = "resplit-on-retrain"
    code = "MLM203"
    level = "warning"
    summary = "A saved model is compared with a new one on a fresh random split."
    why = """
        Once the data has grown, a new split puts rows that the old model trained on into the test set,
        even with the same seed. The old model's score is inflated, and a better new model loses.
    """
    repair = """
        Keep a fixed test set, or assign rows to sides by a hash of their identifier.
    """
    ignore_when = """
        The data, its order and the seed are exactly those that the saved model was trained with.
    """
    wrong = """
        import joblib
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("customers.csv")
        X, y = df[["age", "income"]], df["churn"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        new = RandomForestClassifier().fit(X_train, y_train)
        old = joblib.load("model.joblib")
        print(new.score(X_test, y_test) > old.score(X_test, y_test))
    """
    right = """
        import joblib
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        train, test = pd.read_csv("customers.csv"), pd.read_csv("fixed_test.csv")
        X_test, y_test = test[["age", "income"]], test["churn"]
        new = RandomForestClassifier().fit(train[["age", "income"]], train["churn"])
        old = joblib.load("model.joblib")
        print(new.score(X_test, y_test) > old.score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        scored = [each for each in holdouts(flow) if each.scores and (split := each.split) and split.random]
        for old in scored:
            loaded = old.prediction.model.loaded if old.prediction and old.fit is None else None
            score = old.scores[0]
            if loaded is None or score.metric == "unknown" or was_saved(flow, old.held.rows):
                continue
            if any(_is_a_rival(new, old) for new in scored) and not _may_be_this_runs(flow, loaded):
                yield Problem(
                    score.site,
                    f"`{score.site.brief}` scores a saved model on a fresh random split, which may hold "
                    "rows that it trained on, so it beats the new model unfairly; compare on a fixed "
                    "test set",
                    [(loaded, "the old model is loaded here"), *story(old.held.rows, holdout=old)],
                )


def _is_a_rival(new: Holdout, old: Holdout) -> bool:
    """A model that is trained here is scored on the same side of the same split."""
    return new.fit is not None and new.cut == old.cut and new.event.can_meet(old.event)


def _may_be_this_runs(flow: Flow, loaded: Site) -> bool:
    """This run has written a checkpoint of that name, or has saved a model and the walk lost a name."""
    load = next((each for each in flow.all(Loaded) if each.site == loaded), None)
    if load is None:
        return False
    for checkpoint in flow.calls("keras.ModelCheckpoint"):
        path = checkpoint.arg(0, "filepath")
        name = PurePath(path.value).stem if isinstance(path, Const) and isinstance(path.value, str) else None
        known = name is not None and "{" not in name and load.path is not None
        if checkpoint.time < load.time and (not known or PurePath(load.path or "").stem == name):
            return True
    return any(
        saved.path is None or load.path is None
        for saved in flow.all(Saved)
        if saved.time < load.time and any(isinstance(part, Estimator) for part in contents(saved.value))
    )
