from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Problem, Rule, Scheduled, epochs

_HARM = {
    "epochs": "runs its course within the first batches; step it once for each epoch, or size it in batches",
    "batches": "never gets past its beginning; step it after each batch",
}


class SchedulerStepUnit(Rule):
    name = "scheduler-step-unit"
    code = "MLM406"
    level = "warning"
    summary = "A scheduler that is sized in epochs steps for each batch, or the reverse."
    why = """
        A scheduler counts its own steps, and knows nothing of epochs. Stepped too often, it takes the rate to
        nothing in the first epoch, or swings it up and down. Stepped too seldom, it never leaves its warm-up.
    """
    repair = """
        Step it in the loop whose passes its size counts. In Lightning, which steps it once an epoch by
        default, set `"interval": "step"` for one that is sized in batches.
    """
    ignore_when = """
        The schedule is meant to repeat every few batches.
    """
    wrong = """
        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T_max=30)
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
                scheduler.step()
    """
    right = """
        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T_max=30)
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
            scheduler.step()
    """
    triggers = ("LR(", "WarmRestarts(", "get_scheduler(", "_with_warmup(", "Decay(")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for scheduled in flow.all(Scheduled):
            pace = epochs.pace_of(flow, scheduled)
            sized = epochs.sized_in(scheduled, pace.epochs) if pace else None
            if pace and sized and sized[0] != pace.unit:
                (unit, basis), made = sized, scheduled.scheduler
                each = "epoch" if pace.unit == "epochs" else "batch"
                trace = {made.site: f"sized in {unit}", pace.step.site: "the optimiser steps for each batch"}
                trace.setdefault(scheduled.site, f"the scheduler steps for each {each}")
                yield Problem(
                    scheduled.site,
                    f"`{made.last_name}` is sized in {unit} and steps for each {each}, so the schedule "
                    + _HARM[unit],
                    list(trace.items()),
                    witnesses=[scheduled, made, pace.step],
                    basis=basis,
                )
