"""`narrow-grid`: search powers of ten, where the setting takes them all."""

from mlmistakes_lint.api import Axis, Fix, Flow, Site, Use, Uses, hyperparameters, searches, uses_of
from mlmistakes_lint.sources.syntax import (
    arguments,
    call_given,
    call_on,
    callee_name,
    child,
    is_field,
    keys_of,
    kind,
    name_of,
    tokens,
)

from .changes.reading import is_shown, strings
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
_TOY_FOREST = 20
"""So few trees are there to make an example quick, which a thousand would spoil."""
_RESULTS = "cv_results_"
_TABULATING = frozenset("DataFrame sort_values head keys max mean round".split())


@repair
def widen(flow: Flow, axis: Axis, grid: str) -> Fix:
    uses, written = uses_of(flow), present(axis.written)
    require(axis.values is not None, written.statement == axis.site.statement)
    require(axis.parameter not in hyperparameters.TREE_COUNTS or present(axis.bounds)[1] > _TOY_FOREST)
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
        _require_any_number_of_results(uses, use.site)
        return []

    uses.follow([Use(written)], judge)
    return Fix(f"Search {grid}", (written.replace(grid),))


def _require_any_number_of_results(uses: Uses, search: Site) -> None:
    """The scores of the candidates are not laid against a list or a shape that is written elsewhere."""

    def judge(use: Use) -> list[Use]:
        parent, call = present(use.site.parent), call_on(use.site) or call_given(use.site)
        if is_field(use.site, "Subscript", "value") and strings(uses, use.at(keys_of(parent)[0])):
            return [use.at(parent)]
        if call and callee_name(call) in _TABULATING and (call_on(use.site) or len(arguments(call)) == 1):
            return [use.at(call)]
        if call and callee_name(call) == "zip":
            sources = (source.site for each in arguments(call) for source in uses.sources(use.at(each)))
            require(all(kind(each) == "Subscript" and _RESULTS in tokens(each) for each in sources))
        else:
            require(is_shown(use.site))
        return []

    uses.follow(map(Use, uses.attributes(search, _RESULTS)), judge)
    require(not uses.has_word(search, "grid_scores_"))
