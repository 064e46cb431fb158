from collections.abc import Iterator

from mlmistakes_lint.api import Backward, Call, Flow, Handed, Problem, Rule, Thing, epochs


class MissingSetEpoch(Rule):
    name = "missing-set-epoch"
    code = "MLM610"
    level = "warning"
    summary = "A shuffling `DistributedSampler` serves several epochs without `set_epoch`."
    why = """
        It shuffles by its seed and its epoch, which stays 0 until it is set. Every epoch then has the same
        batches in the same order, and each process sees only its own share of the rows.
    """
    repair = """
        Call `sampler.set_epoch(epoch)` before each epoch.
    """
    ignore_when = """
        A trainer that this code does not show sets the epoch.
    """
    wrong = """
        import torch
        from torch.utils.data import DataLoader, DistributedSampler

        rows = torch.load("rows.pt")
        sampler = DistributedSampler(rows)
        loader = DataLoader(rows, batch_size=32, sampler=sampler)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
    """
    right = """
        import torch
        from torch.utils.data import DataLoader, DistributedSampler

        rows = torch.load("rows.pt")
        sampler = DistributedSampler(rows)
        loader = DataLoader(rows, batch_size=32, sampler=sampler)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for epoch in range(30):
            sampler.set_epoch(epoch)
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
    """
    triggers = ("DistributedSampler",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for loader in flow.calls("torch.DataLoader"):
            sampler = loader.arg(3, "sampler")
            made = sampler.made if isinstance(sampler, Thing) else None
            if not (made and loader.result and made.name == "torch.DistributedSampler" and _shuffles(made)):
                continue
            for backward in flow.all(Backward):
                loops = [each for each in backward.at.loops if each.symbolic]
                batches = [each for each in loops[1:] if epochs.goes_over(each, loader.result)]
                outer = loops[loops.index(batches[0]) - 1] if batches else None
                if outer and outer.born > made.time and not _may_be_told(flow, made, loader):
                    yield Problem(
                        made.site,
                        "nothing calls `set_epoch` on this sampler, so every epoch has the same batches in "
                        "the same order; call it before each epoch",
                        [(made.site, "shuffles by its epoch"), (outer.site, "leaves the epoch at 0")],
                        witnesses=[made],
                    )


def _shuffles(sampler: Call) -> bool:
    return sampler.constant(3, "shuffle", default=True) is True


def _may_be_told(flow: Flow, sampler: Call, loader: Call) -> bool:
    """Whatever is given an epoch may be this sampler, unless it is known to be another."""
    told = [call.receiver for call in flow.calls(".set_epoch")]
    makers = [each.made.site if isinstance(each, Thing) and each.made else sampler.site for each in told]
    handed = (each for each in flow.all(Handed) if {sampler.result, loader.result} & each.values)
    return sampler.site in makers or any(handed)
