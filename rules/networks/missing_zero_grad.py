import re
from collections.abc import Iterator

from mlmistakes_lint.api import Backward, Call, Data, Flow, Problem, Rule, Thing, Value, contents, networks

_CLEARED_BY_HAND = re.compile(r"\.grad(\.data)?\s*\*?=[^=]")


class MissingZeroGrad(Rule):
    name = "missing-zero-grad"
    code = "MLM601"
    level = "error"
    summary = "A loop steps an optimiser, and nothing clears the gradients."
    why = """
        `backward()` adds to the gradients that are already there. Unless they are cleared, each step follows
        the sum of all earlier batches, which grows without bound: training diverges or settles badly, and
        raises no error.
    """
    repair = """
        Call `optimiser.zero_grad()` once for each `optimiser.step()`, in the same loop.
    """
    ignore_when = """
        A hook or a wrapper that this code does not show clears the gradients.
    """
    wrong = """
        import torch

        net = torch.nn.Linear(4, 1)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.01)
        for _ in range(10):
            net(torch.randn(8, 4)).pow(2).mean().backward()
            optimiser.step()
    """
    right = """
        import torch

        net = torch.nn.Linear(4, 1)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.01)
        for _ in range(10):
            optimiser.zero_grad()
            net(torch.randn(8, 4)).pow(2).mean().backward()
            optimiser.step()
    """
    triggers = (".backward(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        steps = [(step, _optimiser(step)) for step in flow.calls(".step")]
        cleared, stale = set(), []
        for step, optimiser in steps:
            for loop in reversed(step.at.loops if optimiser else ()):
                backward = next(
                    (e for e in flow.all(Backward) if loop in e.at.loops and e.can_meet(step)), None
                )
                if backward and optimiser:
                    if any(loop in call.at.loops and _may_clear(call, optimiser) for call in flow.all(Call)):
                        cleared.add(step.site)
                    else:
                        stale.append((step, optimiser, loop, backward))
                    break
        for step, optimiser, loop, backward in stale:
            sources = {event.site.block.source for event in (step, backward)} | {loop.site.block.source}
            if step.site in cleared or any(_CLEARED_BY_HAND.search(source.code) for source in sources):
                continue
            if isinstance(optimiser, Thing) or _is_named_optimiser(flow, step):
                yield Problem(
                    step.site,
                    f"nothing in the loop clears the gradients for `{step.site.brief}`, so each step follows "
                    "the sum of all earlier ones; call the optimiser's `zero_grad()` on each pass",
                    [
                        (loop.site, "the loop has no `zero_grad()`"),
                        (backward.site, "adds to the gradients of the earlier passes"),
                        (step.site, "steps along their sum"),
                    ],
                )


def _is_known(value: Value | None) -> bool:
    return isinstance(value, Thing) and value.name.removeprefix("torch.") in networks.OPTIMISERS


def _optimiser(step: Call) -> Value | None:
    scaled = isinstance(step.receiver, Thing) and step.receiver.name == "torch.GradScaler"
    value = (
        step.arg(0, "optimizer") if scaled or (step.args and not _is_known(step.receiver)) else step.receiver
    )
    unknown = isinstance(value, Data) and value.unknown and (scaled or not step.args)
    return value if _is_known(value) or unknown else None


def _is_named_optimiser(flow: Flow, step: Call) -> bool:
    """Something from elsewhere has a `step`. It may be a scheduler, or an engine that clears by itself."""
    text = step.site.text.lower()
    return "opt" in text and "sched" not in text and not flow.calls(".zero_grad")


def _network(optimiser: Value | None) -> Value | None:
    weights = optimiser.param("params", 0) if isinstance(optimiser, Thing) else None
    return weights.attributes.get("of") if isinstance(weights, Thing) else weights


def _may_clear(call: Call, optimiser: Value) -> bool:
    """Only the optimiser of another network certainly leaves these gradients alone."""
    if call.name in (".zero_grad", ".zero_", ".fill_", ".clear_grad"):
        other = call.receiver
        apart = _is_known(other) and _is_known(optimiser) and other is not optimiser
        return not apart or _network(other) is _network(optimiser)
    if call.name == ".step" or call.name.startswith("builtins.") or call.name in (".unscale_", ".append"):
        return False
    return any(optimiser in contents(given, 1) for given in call.arguments)
