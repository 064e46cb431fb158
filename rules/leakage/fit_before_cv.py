from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Learned, Problem, Rule, called_from, exposures, story, triggers


class FitBeforeCv(Rule):
    name = "fit-before-cv"
    code = "MLM103"
    level = "warning"
    summary = "A step learns from all the rows that are then cross-validated."
    why = """
        Each fold's validation rows have already shaped the step, so no fold is unseen. With a step that
        reads the labels, such as feature selection, pure noise can score far above chance; that case is
        an error.
    """
    repair = """
        Put the step in a pipeline and cross-validate the pipeline, or fit it inside each fold.
    """
    ignore_when = """
        The step reads no labels, and the folds only choose settings for a model that a separate test set
        then judges.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.feature_selection import SelectKBest
        from sklearn.model_selection import cross_val_score
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        best = SelectKBest(k=4).fit_transform(X, y)
        print(cross_val_score(SVC(), best, y))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.feature_selection import SelectKBest
        from sklearn.model_selection import cross_val_score
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        print(cross_val_score(make_pipeline(SelectKBest(k=4), SVC()), X, y))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for exposure in exposures(flow):
            mark = exposure.mark
            if exposure.saw == "all folds" and isinstance(mark, Learned) and mark.learns:
                what = "rows and labels" if mark.supervised else "rows"
                purpose = " which columns to keep" if mark.family == "selector" else ""
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` learns{purpose} from all the {what} that are then "
                    "cross-validated, so no fold is unseen; cross-validate a pipeline that holds this step",
                    story(
                        mark.rows,
                        called_from(mark),
                        (mark, f"{mark.step} learns{purpose} from every fold"),
                        holdout=exposure.holdout,
                    ),
                    level="error" if mark.supervised else None,
                )
