from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Fit,
    Flow,
    Mention,
    Prediction,
    Problem,
    Rule,
    holds_loaded,
    identifiers_in_data,
    models_of_features,
    naming,
    story,
    triggers,
)


class IdAsFeature(Rule):
    name = "id-as-feature"
    code = "MLM112"
    level = "warning"
    summary = "A row identifier is among the features."
    why = """
        An identifier says nothing about a new row. Where the file was sorted or collected class by class
        it predicts the target all the same, and the model leans on it.
    """
    repair = """
        Drop the identifier from the features, or make it the index.
    """
    ignore_when = """
        The number really measures something, such as the order of arrival.
    """
    wrong = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        model = RandomForestClassifier().fit(train.drop(columns="churn"), train["churn"])
        guess = model.predict(test)
        pd.DataFrame({"Id": test["Id"], "churn": guess}).to_csv("submission.csv")
    """
    right = """
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        model = RandomForestClassifier().fit(train.drop(columns=["Id", "churn"]), train["churn"])
        guess = model.predict(test.drop(columns="Id"))
        pd.DataFrame({"Id": test["Id"], "churn": guess}).to_csv("submission.csv")
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        mentions = [each for each in flow.all(Mention) if naming.is_row_identifier(each.name)]
        repeated = {each.name for each in mentions if each.how == "groupby"}
        for fit in models_of_features(flow):
            for name, measurement in identifiers_in_data(flow, fit.features).items():
                yield _problem(fit, name, f" ({measurement})")
            for mention in (each for each in mentions if each.name not in repeated):
                if holds_loaded(fit.features, mention.name) and _is_of_its_rows(flow, mention, fit):
                    yield _problem(fit, mention.name, mention=mention)


def _is_of_its_rows(flow: Flow, mention: Mention, fit: Fit) -> bool:
    """The column is named in the rows that the model trains or predicts on."""
    if "network" in fit.model.traits and len(mention.at.callers) > len(fit.at.callers):
        return False  # A dataset object reads the identifier to find its sample's file.
    twins = [fit.features, *[each.features for each in flow.all(Prediction) if each.fit is fit]]
    return any(mention.rows.related(twin.rows) and holds_loaded(twin, mention.name) for twin in twins)


def _problem(fit: Fit, name: Hashable, measurement: str = "", mention: Mention | None = None) -> Problem:
    return Problem(
        fit.site,
        f"the identifier `{name}`{measurement} is among the features of `{fit.site.brief}`, "
        "so the model can learn the order of the file; drop it from the features",
        story(
            fit.features.rows,
            (mention, f"this shows that `{name}` exists"),
            (fit, "it is among the features here"),
        ),
        cause=(name, fit.features.rows[0].dataset),
        basis=(naming.taken(mention.site, name, "only numbers the rows"),) if mention else (),
    )
