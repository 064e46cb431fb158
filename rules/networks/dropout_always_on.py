from collections.abc import Iterator

from mlmistakes_lint.api import Call, Flow, Forward, Guess, Problem, Rule, modes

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
    local = (r"^(?=.*dropout)(?!.*train).*\b(?:F|functional)\.dropout(?:[123]d)?\(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        passes = [each for each in flow.all(Forward) if each.training is False and not each.prediction.trains]
        sampled = {each.network for each in passes if modes.is_sampled(flow, each)}
        for forward in passes:
            for dropout in () if forward.network in sampled else forward.unswitched:
                yield _problem(flow, dropout, forward)
        for dropout in flow.calls("torch.dropout", *(f"torch.dropout{rank}d" for rank in (1, 2, 3))):
            if modes.is_blind_to_the_mode(dropout):
                yield _problem(flow, dropout, None)


def _problem(flow: Flow, dropout: Call, forward: Forward | None) -> Problem:
    repair = "pass `training=self.training`" if dropout.last_name.islower() else "make it in `__init__`"
    passes = [forward] if forward else []
    return Problem(
        dropout.site,
        f"`{dropout.site.brief}` stays on after `eval()`, so the predictions are noisy; {repair}",
        [
            *((each.site, "the network runs in evaluation mode") for each in passes),
            (dropout.site, "drops units"),
        ],
        fix=follow_the_mode(flow, dropout),
        witnesses=[*passes, dropout],
        basis=() if forward else (Guess(dropout.site, "this network is evaluated, one pass at a time"),),
    )
