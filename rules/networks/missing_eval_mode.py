from collections.abc import Iterator, Sequence

from mlmistakes_lint.api import (
    Backward,
    Call,
    Data,
    Event,
    Flow,
    Forward,
    Named,
    Prediction,
    Problem,
    Rule,
    contents,
    looks_held_out,
    scores_of,
    story,
)

_HARMLESS = ("torch.", "builtins.", "torchsummary.", "torchinfo.", "copy.", "wandb.", ".format", ".prepare")
"""Calls that may be handed a network and leave its mode alone."""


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
        passes = flow.all(Forward)
        learned = {each for backward in flow.all(Backward) for each in backward.predictions}
        feeding = {earlier.model for each in learned for earlier in each.features.marks(Prediction)}
        reported = set()
        for forward in passes:
            model = forward.prediction.model
            if not forward.noisy or forward.prediction in learned or model in reported:
                continue
            if model in feeding and not _is_held_out(flow, forward):
                continue  # A generator, whose samples are by custom drawn as in training.
            ready = _weights(flow, forward)
            if ready and _evaluates(flow, forward) and not _mode_is_open(flow, forward, ready):
                reported.add(model)
                layer = forward.noisy[0]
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
                )


def _is_held_out(flow: Flow, forward: Forward) -> bool:
    rows = forward.prediction.features.rows
    return looks_held_out(rows) or any(
        each.role != "train" and each.table.rows == rows for each in flow.all(Named)
    )


def _is_scored_alone(flow: Flow, forward: Forward) -> bool:
    return any(each.at.loops == forward.at.loops for each in scores_of(flow).get(forward.prediction, []))


def _before(calls: Sequence[Call], forward: Forward) -> list[Call]:
    return [call for call in calls if call.time < forward.time and call.can_meet(forward)]


def _weights(flow: Flow, forward: Forward) -> Event | None:
    """What trained or loaded the network. Calling a new one only checks its shapes."""
    loads = _before(flow.calls(".load_state_dict"), forward)
    return forward.prediction.fit or next((call for call in loads if call.receiver is forward.network), None)


def _evaluates(flow: Flow, forward: Forward) -> bool:
    prediction = forward.prediction
    if prediction.call and prediction.call.use == "discarded" and "Norm" in forward.noisy[0].name:
        return False  # It only refreshes the statistics of batch norm.
    if "torch" not in prediction.model.traits:
        # In Keras the mode is asked for, so draws that are averaged before any score are meant.
        return _is_held_out(flow, forward) and _is_scored_alone(flow, forward)
    if _is_held_out(flow, forward) and prediction.fit:
        return not prediction.features.rows.same(prediction.fit.features.rows)
    backwards = [each for each in flow.all(Backward) if each.can_meet(forward)]
    innermost = forward.at.loops[-1] if forward.at.loops else None
    if forward.gradients:
        return not any(
            (each.time > forward.time and not _leaves_function(each))
            or any(loop in each.at.loops for loop in forward.at.loops)
            for each in backwards
        ) and not _leaves_function(forward)
    watches_batch = prediction.fit and prediction.features.rows.same(prediction.fit.features.rows)
    return not (watches_batch and any(each.at.loops[-1:] == (innermost,) for each in backwards))


def _leaves_function(event: Event) -> bool:
    """Nothing in sight calls the function, so its caller may set the mode, or train on the result."""
    return any(assumption.subject == "uncalled" for assumption in event.at.when)


def _mode_is_open(flow: Flow, forward: Forward, ready: Event) -> bool:
    """Training mode was asked for just now, or code that the walk did not follow may have left it."""
    if _leaves_function(forward) and any(not call.can_meet(forward) for call in flow.calls(".eval")):
        return True
    switches = [call for call in _before(flow.calls(".train"), forward) if call.receiver is forward.network]
    since = switches[-1].time if switches else 0
    asked = since > ready.time and all(loop in forward.at.loops for loop in switches[-1].at.loops)
    if asked and not _is_scored_alone(flow, forward):
        return True
    for call in _before(flow.all(Call), forward):
        if call.time > since and not call.name.startswith(_HARMLESS):
            if call.name in (".eval", ".train") and isinstance(call.receiver, Data):
                return True
            if any(forward.network in contents(given, 1) for given in call.arguments):
                return True
    return False
