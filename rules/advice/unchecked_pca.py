from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Fit,
    Flow,
    Learned,
    Map,
    Problem,
    Rule,
    Table,
    contents,
    story,
    trained_models,
)

from .._shared.raw import holds_pixels

_REDUCTIONS = ("PCA", "IncrementalPCA", "KernelPCA", "RandomizedPCA")
_PICTURES = ("contourf", "scatter", "scatterplot", "plot_decision_regions")
"""With two components, these show that the reduction is there to draw the model."""


class UncheckedPca(Rule):
    name = "unchecked-pca"
    code = "MLM904"
    level = "note"
    summary = "Components are dropped before a supervised model, and nothing checks what that costs."
    why = """
        PCA keeps the directions in which the features vary most, and never looks at the target. A
        direction with little variance can be the one that separates the classes.
    """
    repair = """
        Search over `n_components` in a pipeline, or compare with the same model on all the features.
    """
    ignore_when = """
        The reduction is forced by memory or time, or was checked elsewhere.
    """
    wrong = """
        from sklearn import datasets, decomposition, model_selection, pipeline, preprocessing, svm

        X, y = datasets.load_wine(return_X_y=True)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(3), svm.SVC())
        print(model_selection.cross_val_score(model, X, y))
    """
    right = """
        from sklearn import datasets, decomposition, model_selection, pipeline, preprocessing, svm

        X, y = datasets.load_wine(return_X_y=True)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(), svm.SVC())
        search = model_selection.GridSearchCV(model, {"pca__n_components": [3, 6, 13]})
        print(model_selection.cross_val_score(search, X, y))
    """
    triggers = ("PCA",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        if _is_searched(flow):
            return
        for fit in trained_models(flow):
            step, kept = _reduction(fit)
            made = step.estimator.made if step and step.estimator else None
            rivals = (each for each in trained_models(flow) if each.features.rows.related(fit.features.rows))
            if not made or not isinstance(kept, int | float) or _needs_no_check(flow, fit.features, kept):
                continue
            if all(_reduction(each)[1] == kept for each in rivals):
                yield Problem(
                    made.site,
                    f"`{made.site.brief}` drops components before `{fit.model.label}` without looking at the "
                    "target, and nothing shows what that costs; search over `n_components`, or compare with "
                    "a model on all the features",
                    story(
                        fit.features.rows,
                        (step, "components are dropped here"),
                        (fit, "the model gets the rest"),
                    ),
                    cause=fit.features.rows[0].dataset,
                )


def _reduction(fit: Fit) -> tuple[Learned | None, object]:
    """The step that reduced all of a model's features, and how much it kept."""
    for step in fit.features.marks(Learned):
        made = step.estimator.made if step.step in _REDUCTIONS and step.estimator else None
        if made and all(step in column.marks for column in fit.features.columns.each()):
            return step, made.constant(0, "n_components")
    return None, None


def _needs_no_check(flow: Flow, features: Table, kept: float) -> bool:
    """Nearly all the variance is kept, pixels are reduced for speed, or two components make a picture."""
    if 0.99 <= kept < 1 or holds_pixels(flow, features):
        return True
    return kept == 2 and any(call.last_name in _PICTURES for call in flow.all(Call))


def _is_searched(flow: Flow) -> bool:
    """A validation curve is drawn, or a grid or `set_params` names the number of components."""
    for call in flow.all(Call):
        sets_parameters = call.last_name == "set_params" or "Search" in call.last_name
        if call.last_name == "validation_curve" or (sets_parameters and _names_components(call)):
            return True
    return False


def _names_components(call: Call) -> bool:
    parts = [part for each in call.arguments for part in contents(each)]
    keys = [*call.kwargs, *[key for grid in parts if isinstance(grid, Map) for key in grid.entries]]
    return any(str(key).endswith("n_components") for key in keys)
