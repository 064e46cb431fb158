from collections.abc import Iterator

from mlmistakes_lint.api import (
    Alternative,
    Escaped,
    Estimator,
    Fit,
    Flow,
    Problem,
    Rule,
    Saved,
    Score,
    contents,
    looks_held_out,
    scores_of,
    story,
    triggers,
)


class ScoredOnTrain(Rule):
    name = "scored-on-train"
    code = "MLM501"
    level = "warning"
    summary = "A supervised model's only score is on its training rows."
    why = """
        A training score shows how well the model memorised. A deep tree reaches 1.0 on pure noise, and
        ranking models by it picks the one that overfits most.
    """
    repair = """
        Score on held-out rows, or cross-validate. A training score beside those is useful.
    """
    ignore_when = """
        The fit only describes the data at hand, and nothing will be predicted with it.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.metrics import accuracy_score

        X, y = load_wine(return_X_y=True)
        model = RandomForestClassifier().fit(X, y)
        print(accuracy_score(y, model.predict(X)))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.metrics import accuracy_score
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        model = RandomForestClassifier().fit(X_train, y_train)
        print(accuracy_score(y_test, model.predict(X_test)))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        on_train: dict[Fit, Score] = {}
        judged = set()
        for prediction, scores in scores_of(flow).items():
            fit, features = prediction.fit, prediction.features
            if (
                fit
                and fit.features.rows == features.rows
                and "row" not in (features.grain, fit.features.grain)
            ):
                for score in scores:
                    if (
                        score.by == "code"
                        and not (score.metric == "by hand" and score.at.loops)
                        and score.metric != "unknown"
                        and not score.at.loops[len(fit.at.loops) :]
                    ):
                        on_train.setdefault(fit, score)
            else:
                judged.add(prediction.model.name)
        lost = {
            value.name
            for event in flow.all(Escaped)
            if event.name == "return" or len(event.values) > 1
            for part in event.values
            for value in contents(part)
            if isinstance(value, Estimator)
        }
        reported = set()
        for fit, score in on_train.items():
            model = fit.model
            if (
                model.name in judged
                or model.name in lost
                or model.root in reported
                or not _is_a_predictor(fit)
            ):
                continue
            if not any(
                isinstance(saved.value, Estimator) and not saved.site.block.source.is_notebook
                for saved in flow.all(Saved)
            ):
                reported.add(model.root)
                yield Problem(
                    score.site,
                    f"`{score.site.brief}` is the only score of this {model.label}, and it is on the "
                    "training rows, so it shows memory rather than skill; score held-out rows, or "
                    "cross-validate",
                    story(
                        fit.features.rows,
                        (fit, "the model is trained here"),
                        (score, "and scored on the same rows"),
                    ),
                )


def _is_a_predictor(fit: Fit) -> bool:
    model = fit.model
    estimates_itself = model.label.endswith("CV") or model.param("oob_score") is not None
    known = model.made is not None and model.task != "unsupervised" and "baseline" not in model.traits
    honest_rows = not looks_held_out(fit.features.rows) and not fit.features.marks(Alternative)
    return (
        fit.labels is not None
        and known
        and honest_rows
        and not estimates_itself
        and not fit.features.made_of("made")
    )
