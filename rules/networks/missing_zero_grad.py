from collections.abc import Iterator

from mlmistakes_lint.api import Backward, Cleared, Flow, Handed, Loop, Problem, Rule, Stepped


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
        found = [(step, *both) for step in flow.all(Stepped) if (both := _loop_of(flow, step))]
        cleared = {step.site for step, loop, _ in found if _is_cleared(flow, step, loop)}
        for step, loop, backward in found:
            if step.site not in cleared:
                yield Problem(
                    step.site,
                    f"nothing in the loop clears the gradients for `{step.site.brief}`, so each step follows "
                    "the sum of all earlier ones; call the optimiser's `zero_grad()` on each pass",
                    [
                        (loop.site, "the loop has no `zero_grad()`"),
                        (backward.site, "adds to the gradients of the earlier passes"),
                        (step.site, "steps along their sum"),
                    ],
                    witnesses=[step],
                )


def _loop_of(flow: Flow, step: Stepped) -> tuple[Loop, Backward] | None:
    """The innermost loop that both takes gradients and steps."""
    backwards = [each for each in flow.all(Backward) if each.can_meet(step)]
    pairs = ((loop, each) for loop in reversed(step.at.loops) for each in backwards if loop in each.at.loops)
    return next(pairs, None)


def _is_cleared(flow: Flow, step: Stepped, loop: Loop) -> bool:
    """Only the optimiser of another network certainly leaves these gradients alone."""
    return any(loop in each.at.loops and step.optimiser in each.values for each in flow.all(Handed)) or any(
        (loop in each.at.loops or (step.at.basis and not _serves_another_loop(flow, each, step)))
        and not (each.modules and step.modules and each.modules.isdisjoint(step.modules))
        for each in flow.all(Cleared)
    )


def _serves_another_loop(flow: Flow, cleared: Cleared, step: Stepped) -> bool:
    """It is no hook that this loop may reach unseen, but part of a training that runs apart from it."""
    others = (each for each in flow.all(Stepped) if each.site != step.site and each.at.loops)
    return not cleared.can_meet(step) and any(each.at.loops == cleared.at.loops for each in others)
