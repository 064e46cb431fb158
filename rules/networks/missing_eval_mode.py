from collections.abc import Iterator

from mlmistakes_lint.api import Event, Flow, Forward, Problem, Rule, modes, story


class MissingEvalMode(Rule):
    name = "missing-eval-mode"
    code = "MLM602"
    level = "warning"
    summary = "A network with dropout or batch norm is evaluated in training mode."
    why = """
        In training mode, dropout zeroes units at random and batch norm uses the statistics of the current
        batch, which it also remembers. Predictions then change from run to run and with the batch, and
        evaluation rows seep into the network. `torch.no_grad()` changes none of this.
    """
    repair = """
        Call `model.eval()` before evaluating, and `model.train()` before training goes on. In Keras,
        pass `training=False`.
    """
    ignore_when = """
        The noise is wanted, as in Monte Carlo dropout.
    """
    wrong = """
        import torch
        from torch import nn

        net = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.5), nn.Linear(8, 1))
        net.load_state_dict(torch.load("weights.pt"))
        with torch.no_grad():
            print(net(torch.ones(1, 4)))
    """
    right = """
        import torch
        from torch import nn

        net = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.5), nn.Linear(8, 1))
        net.load_state_dict(torch.load("weights.pt"))
        net.eval()
        with torch.no_grad():
            print(net(torch.ones(1, 4)))
    """
    triggers = ("torch", "training=True")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for forward in modes.evaluations(flow):
            ready = modes.weights_given(flow, forward) if forward.noisy else None
            if ready and _mode_is_an_oversight(flow, forward, ready):
                layer, model = forward.noisy[0], forward.prediction.model
                effect = "depend on the batch" if "Norm" in layer.name else "are noisy"
                repair = "call `.eval()` first" if "torch" in model.traits else "pass `training=False`"
                yield Problem(
                    forward.site,
                    f"`{forward.site.brief}` evaluates the network in training mode, with "
                    f"`{layer.site.brief}` active, so its predictions {effect}; {repair}",
                    story(
                        forward.prediction.features.rows,
                        (layer, "works differently in training mode"),
                        (ready, "the network gets its weights here"),
                        (forward, "it is evaluated, still in training mode"),
                    ),
                    cause=model,
                )


def _mode_is_an_oversight(flow: Flow, forward: Forward, ready: Event) -> bool:
    """Nothing may have switched the network unseen, and training mode was not asked for to draw samples."""
    elsewhere = (each for each in modes.switches(flow, forward) if not each.can_meet(forward))
    if modes.has_no_caller(forward) and any(not each.training for each in elsewhere):
        return False
    last = modes.last_switch(flow, forward)
    if last is None or not last.modules:
        return last is None
    asked = last.time > ready.time and set(last.at.loops) <= set(forward.at.loops)
    return not asked or modes.is_scored_alone(flow, forward)
