from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Mention,
    Prediction,
    Problem,
    Rule,
    holds_loaded,
    naming,
    story,
    trained_models,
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
        reported = set()
        for fit in trained_models(flow) if mentions else ():
            twins = [
                fit.features.rows,
                *[each.features.rows for each in flow.all(Prediction) if each.fit is fit],
            ]
            for mention in mentions:
                cause = (mention.name, fit.features.rows[0].dataset)
                if (
                    cause not in reported
                    and any(map(mention.rows.related, twins))
                    and holds_loaded(fit.features, mention.name)
                ):
                    reported.add(cause)
                    yield Problem(
                        fit.site,
                        f"the identifier `{mention.name}` is among the features of `{fit.site.brief}`, so "
                        "the model can learn the order of the file; drop it from the features",
                        story(
                            fit.features.rows,
                            (mention, f"this shows that `{mention.name}` exists"),
                            (fit, "it is among the features here"),
                        ),
                    )
