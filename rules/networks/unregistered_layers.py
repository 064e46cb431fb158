from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Call,
    Flow,
    Guess,
    Handed,
    Kept,
    Map,
    Problem,
    Rule,
    Seq,
    Thing,
    Value,
    contents,
    networks,
)

from .._repairs.network_parts import register_layers

_REGISTERING = (
    *(f"torch.{kind}{container}" for kind in ("Module", "Parameter") for container in ("List", "Dict")),
    "torch.Sequential",
    *(".add_module", ".register_module", ".register_parameter", ".__setattr__", "builtins.setattr"),
)


class UnregisteredLayers(Rule):
    name = "unregistered-layers"
    code = "MLM608"
    level = "error"
    summary = "A module keeps layers with weights only in a plain list or dict."
    why = """
        PyTorch finds a module's layers among its attributes, and does not look into Python's containers. The
        layers still run, but `parameters()` leaves them out, so they are never trained; nor are they saved,
        moved to a device or switched by `eval()`.
    """
    repair = """
        Use `nn.ModuleList`, `nn.ModuleDict` or `nn.ParameterList`.
    """
    ignore_when = """
        The layers are hidden on purpose, as a frozen teacher may be.
    """
    wrong = """
        from torch import nn


        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = [nn.Linear(4, 8), nn.Linear(8, 3)]

            def forward(self, x):
                return self.layers[1](self.layers[0](x).relu())
    """
    right = """
        from torch import nn


        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = nn.ModuleList([nn.Linear(4, 8), nn.Linear(8, 3)])

            def forward(self, x):
                return self.layers[1](self.layers[0](x).relu())
    """
    triggers = ("torch",)
    local = (r"(?s)__init__\(.*(?:\w ?= ?[\[{]|self\.\w+(?:\.append\(|\[.{1,40}\] ?=))[^\n]*\b[A-Z]\w*\(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        kept = [each for each in flow.all(Kept) if each.layers]
        reached = _reached(flow) if kept else set()
        for each in kept:
            if not each.hides and reached.isdisjoint((each.container, *each.layers)):
                wrapper = "nn.ModuleList" if isinstance(each.container, Seq) else "nn.ModuleDict"
                yield Problem(
                    each.site,
                    f"the layers in `{each.site.brief}` are not registered, so they are never trained or "
                    f"saved; keep them in an `{wrapper}`",
                    fix=register_layers(flow, each),
                    witnesses=[each],
                    basis=_doubt_of_bare_weights(each),
                )


def _doubt_of_bare_weights(kept: Kept) -> Basis:
    """Meta-learning keeps the weights of an inner model in a list, and updates them by hand."""
    bare = all(isinstance(each, Thing) and each.name == "torch.Parameter" for each in kept.layers)
    return (Guess(kept.site, "an optimiser is meant to train these weights"),) if bare else ()


def _reached(flow: Flow) -> set[Value]:
    """What is registered in some other way, has its weights asked for, or goes to unknown code."""
    given = [each for call in flow.calls(*_REGISTERING) for each in (*call.arguments, call.result)]
    given += [call.receiver for call in flow.calls(".parameters", ".named_parameters")]
    given += [each for call in flow.all(Call) if call.last_name in networks.OPTIMISERS for each in call.args]
    inner = (part for each in given if isinstance(each, Seq | Map | Thing) for part in contents(each))
    return {*filter(None, given), *inner}.union(*[each.values for each in flow.all(Handed)])
