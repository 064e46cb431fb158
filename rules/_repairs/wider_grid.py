"""`narrow-grid`: search powers of ten, where the setting takes them all."""

from mlmistakes_lint.api import Axis, Fix, Flow, Use, hyperparameters, searches, uses_of
from mlmistakes_lint.sources.syntax import call_given, callee_name, child, name_of

from .changes.reading import is_shown
from .offering import present, repair, require

_TAKING_LISTS = frozenset(
    """GridSearchCV RandomizedSearchCV HalvingGridSearchCV HalvingRandomSearchCV suggest_categorical Choice
    RidgeCV RidgeClassifierCV LassoCV ElasticNetCV LogisticRegressionCV""".split()
)
_UNBOUNDED = {
    "alpha": ("Ridge", "Lasso", "ElasticNet", "SGD", "MLP", "NB", "Perceptron", "Huber", "Poisson"),
    "gamma": ("SVC", "SVR", "Kernel", "OneClassSVM"),
}
"""Settings that are a share or a quantile to other models, with parts of the names of those that take any."""
_RESULTS = ("cv_results_", "grid_scores_")


@repair
def widen(flow: Flow, axis: Axis, grid: str) -> Fix:
    uses, written = uses_of(flow), present(axis.written)
    require(axis.values is not None, written.statement == axis.site.statement)
    sharing = [(search, each) for search in searches(flow) for each in search.axes if each.written == written]
    for search, each in sharing:
        require(search.call.last_name in _TAKING_LISTS or each.drawn, each.parameter == axis.parameter)
        parts = _UNBOUNDED.get(each.parameter)
        require(parts is None or (each.model and any(part in each.model.label for part in parts)))
        require(each.parameter not in hyperparameters.LEARNING_RATES or (each.bounds or (0, 2))[1] <= 1)
        require(
            parts is None or uses.every_call_is_seen([search], since=each.model.made if each.model else None)
        )

    def judge(use: Use) -> list[Use]:
        call = call_given(use.site)
        if call and name_of(child(call, "func")) == "dict":
            return [use.at(call)]
        require(is_shown(use.site) or callee_name(call) in _TAKING_LISTS)
        require(
            not uses.has_word(use.site, *_RESULTS)
            or not uses.has_word(use.site, "reshape", "plot", "errorbar")
        )
        require(not uses.has_word(use.site, "best_index_"))
        return []

    uses.follow([Use(written)], judge)
    return Fix(f"Search {grid}", (written.replace(grid),))
