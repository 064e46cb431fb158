from collections.abc import Iterator

from mlmistakes_lint.api import Call, Const, Flow, Map, Problem, Rule, Seq, Thing, Value, contents, networks

_OPTIMISERS = (
    *(f"{package}.{name}" for package in ("torch", "keras") for name in networks.ADAPTIVE_OPTIMISERS),
    *(f"tensorflow.{name}" for name in ("Adam", "RMSprop", "AdamOptimizer", "RMSPropOptimizer")),
    *("keras.adam", "keras.rmsprop", "transformers.AdamW"),
)
_PERCEPTRONS = ("sklearn.MLPClassifier", "sklearn.MLPRegressor")
_REPLACING = ("LambdaLR", "OneCycleLR", "CyclicLR", "LinearLR", "ConstantLR", "SequentialLR")
"""Schedulers under which the optimiser's own rate is only a factor, or is ignored."""


class HighLearningRate(Rule):
    name = "high-learning-rate"
    code = "MLM404"
    level = "warning"
    summary = "An adaptive optimiser starts with a rate that suits plain gradient descent."
    why = """
        Adam and its kin move each weight by about the learning rate on every step, whatever the gradient.
        A network's weights are themselves about 0.1 or less, so such steps overwrite them: the loss jumps
        about or stalls, and units die.
    """
    repair = """
        Start from the default of 0.001, and search from 0.00001 to 0.01 on a logarithmic scale.
    """
    ignore_when = """
        What is optimised is a handful of large values rather than a network's weights.
    """
    wrong = """
        import torch

        net = torch.nn.LSTM(4, 8)
        optimiser = torch.optim.Adam(net.parameters(), lr=0.5)
    """
    right = """
        import torch

        net = torch.nn.LSTM(4, 8)
        optimiser = torch.optim.Adam(net.parameters(), lr=0.001)
    """
    triggers = ("Adam", "adam", "RMS", "rmsprop", "Adagrad", "Lion", "learning_rate_init")
    options = {"rate": 0.1}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call in flow.calls(*_OPTIMISERS, *_PERCEPTRONS):
            rate, limit = _rate(call), self.option["rate"]
            # Adagrad's steps shrink from the first, and the limit itself is a usual start for it.
            high = rate > limit or (rate == limit and call.last_name != "Adagrad")
            if high and not _is_replaced(flow, call) and not _has_no_network(flow, call):
                yield Problem(
                    call.site,
                    f"`{call.site.brief}` starts at a learning rate of {rate:g}, so each step overwrites the "
                    "weights and training jumps about or stalls; start near 0.001",
                )


def _number(value: Value | None) -> float:
    if isinstance(value, Thing) and value.made and value.name.endswith("Decay"):
        warms_up = "warmup_target" in value.made.kwargs
        return 0 if warms_up else _number(value.made.arg(0, "initial_learning_rate"))
    number = value.value if isinstance(value, Const) else None
    return number if isinstance(number, int | float) and number < 1e300 else 0


def _rate(call: Call) -> float:
    if call.name in _PERCEPTRONS:
        adaptive = call.constant(None, "solver", default="adam") == "adam"
        return _number(call.arg(None, "learning_rate_init")) if adaptive else 0
    if not call.name.startswith(("torch.", "transformers.")):
        return _number(call.arg(0, "learning_rate", "lr"))
    rate, weights = call.arg(1, "lr"), call.arg(0, "params")
    groups = [each for each in weights.parts() if isinstance(each, Map)] if isinstance(weights, Seq) else []
    return max((_number(group.entries.get("lr", rate)) for group in groups), default=_number(rate))


def _is_replaced(flow: Flow, optimiser: Call) -> bool:
    if not optimiser.name.startswith("torch."):
        return bool(flow.calls("keras.LearningRateScheduler"))
    return any(
        (call.last_name in _REPLACING or "warmup" in call.last_name.lower())
        and call.arg(0, "optimizer") is optimiser.result
        for call in flow.all(Call)
    ) or _is_wrapped(optimiser)


def _is_wrapped(optimiser: Call) -> bool:
    """The code writes the rate itself, as a warm-up by hand does."""
    return (
        "param_groups" in optimiser.site.block.source.code
        and "warm" in optimiser.site.block.source.code.lower()
    )


def _has_no_network(flow: Flow, optimiser: Call) -> bool:
    """Single tensors, and the few settings of a Gaussian process, take large steps well."""
    weights = optimiser.arg(0, "params") if optimiser.name.startswith("torch.") else None
    if isinstance(weights, Seq) and weights.items.exact:
        return not any(isinstance(each, Thing) and each.name == "torch.weights" for each in contents(weights))
    return any(call.name.startswith(("gpytorch.", "pyro.", "botorch.", "gpflow.")) for call in flow.all(Call))
