from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Forward, Problem, Rule, modes

from .._repairs.network_parts import follow_the_mode


class DropoutAlwaysOn(Rule):
    name = "dropout-always-on"
    code = "MLM604"
    level = "warning"
    summary = "A dropout ignores `eval()` in a network that is evaluated."
    why = """
        The functional dropout is on unless it is told otherwise, and a `Dropout` that is made inside
        `forward` is new, and so in training mode, on every call. `eval()` reaches neither: the predictions
        are noisy, and worse than the network's.
    """
    repair = """
        Pass `training=self.training`, or make the layer in `__init__`.
    """
    ignore_when = """
        The noise is wanted, as in Monte Carlo dropout. Say so with `training=True`, which is not reported.
    """
    wrong = """
        import torch
        from torch import nn


        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.out = nn.Linear(4, 3)

            def forward(self, x):
                return self.out(nn.functional.dropout(x, 0.5))


        print(Net().eval()(torch.load("rows.pt")))
    """
    right = """
        import torch
        from torch import nn


        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.out = nn.Linear(4, 3)

            def forward(self, x):
                return self.out(nn.functional.dropout(x, 0.5, training=self.training))


        print(Net().eval()(torch.load("rows.pt")))
    """
    triggers = ("torch",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        passes = [each for each in flow.all(Forward) if each.training is False and not each.prediction.trains]
        sampled = {each.network for each in passes if modes.is_sampled(flow, each)}
        for forward in passes:
            for dropout in () if forward.network in sampled else forward.unswitched:
                is_function = dropout.last_name.islower()
                repair = "pass `training=self.training`" if is_function else "make it in `__init__`"
                yield Problem(
                    dropout.site,
                    f"`{dropout.site.brief}` stays on after `eval()`, so the predictions are noisy; {repair}",
                    [(forward.site, "the network runs in evaluation mode"), (dropout.site, "drops units")],
                    fix=follow_the_mode(flow, dropout),
                    witnesses=[forward, dropout],
                )
