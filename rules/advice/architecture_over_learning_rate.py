from collections.abc import Iterator

from mlmistakes_lint.api import (
    Axis,
    Call,
    Flow,
    Problem,
    Rule,
    Search,
    hyperparameters,
    meanings,
    naming,
    searches,
)

_DENSE = ("keras.Dense", "torch.Linear", "torch.LazyLinear")
_OTHER_LAYERS = ("Conv", "LSTM", "GRU", "RNN", "SimpleRNN", "Transformer")


class ArchitectureOverLearningRate(Rule):
    name = "architecture-over-learning-rate"
    code = "MLM912"
    level = "note"
    summary = "A search varies a dense network's width or depth, and not its learning rate."
    why = """
        The learning rate usually moves a dense network's score more than its shape does, and each shape has
        its own best rate. At one fixed rate, the search finds the shape that happens to suit that rate.
    """
    repair = """
        Search the learning rate first, or with the shape, on a logarithmic scale.
    """
    ignore_when = """
        The rate was tuned elsewhere, or the point is to show what the shape does.
    """
    wrong = """
        from sklearn.model_selection import GridSearchCV
        from sklearn.neural_network import MLPClassifier

        search = GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [(32,), (128,), (128, 128)]})
    """
    right = """
        from sklearn.model_selection import GridSearchCV
        from sklearn.neural_network import MLPClassifier

        space = {"hidden_layer_sizes": [(32,), (128, 128)], "learning_rate_init": [0.0001, 0.001, 0.01]}
        search = GridSearchCV(MLPClassifier(), space)
    """
    triggers = hyperparameters.TRIGGERS

    def check(self, flow: Flow) -> Iterator[Problem]:
        found = searches(flow)
        if any(_is_rate(axis) for search in found for axis in search.axes):
            return
        for search in found:
            shape = next((axis for axis in search.axes if _is_size(axis) and _is_dense(flow, axis)), None)
            if shape and search.complete and not _needs_no_rate(search, shape):
                name, known = shape.name or shape.parameter, shape.model is not None
                yield Problem(
                    shape.site,
                    f"the search varies `{name}` at one fixed learning rate, which usually matters more than "
                    "the network's shape; search the rate too, on a logarithmic scale",
                    witnesses=[search],
                    basis=() if known else (naming.taken(shape.site, name, "sets the network's size"),),
                )


def _names(axis: Axis) -> tuple[str, str]:
    return axis.name.rpartition("__")[2], axis.parameter


def _is_rate(axis: Axis) -> bool:
    """In scikit-learn's networks, `learning_rate` names a schedule. A tree's rate is another matter."""
    named = axis.parameter in hyperparameters.LEARNING_RATES or any(
        map(meanings.is_learning_rate, _names(axis))
    )
    schedule = any(isinstance(value, str) for value in axis.constants())
    return named and axis.varies and not schedule and not (axis.model and "tree" in axis.model.traits)


def _is_size(axis: Axis) -> bool:
    return axis.varies and any(map(meanings.is_layer_size, _names(axis)))


def _is_dense(flow: Flow, axis: Axis) -> bool:
    if axis.model and axis.model.name.startswith("sklearn."):
        return "network" in axis.model.traits
    others = any(call.last_name.startswith(_OTHER_LAYERS) for call in flow.all(Call))
    return bool(flow.calls(*_DENSE)) and not others


def _needs_no_rate(search: Search, shape: Axis) -> bool:
    """L-BFGS finds its own step."""
    solvers = [value for axis in search.axes if axis.parameter == "solver" for value in axis.constants()]
    fixed = shape.model.made.constant(None, "solver") if shape.model and shape.model.made else None
    return set(solvers or [fixed]) == {"lbfgs"}
