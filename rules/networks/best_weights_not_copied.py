from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Problem, Rule, overwritten

from .._repairs.network_parts import copy_the_state


class BestWeightsNotCopied(Rule):
    name = "best-weights-not-copied"
    code = "MLM609"
    level = "error"
    summary = "A `state_dict()` is kept without a deep copy while training goes on."
    why = """
        A `state_dict()` holds the network's own tensors, which every step changes in place. What is restored
        or saved later is therefore the last state, not the one that was kept. `dict(...)` and `.copy()` copy
        the dict, and share its tensors.
    """
    repair = """
        Keep `copy.deepcopy(model.state_dict())`, or save it to a file at once.
    """
    ignore_when = """
        The latest weights are what is wanted.
    """
    wrong = """
        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        lowest = float("inf")
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
            loss = net(torch.load("check.pt")).std().item()
            if loss < lowest:
                lowest, best = loss, net.state_dict()
        net.load_state_dict(best)
    """
    right = """
        import copy

        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Linear(4, 3)
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        lowest = float("inf")
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
            loss = net(torch.load("check.pt")).std().item()
            if loss < lowest:
                lowest, best = loss, copy.deepcopy(net.state_dict())
        net.load_state_dict(best)
    """
    triggers = ("state_dict(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for taken, step, use in overwritten(flow):
            yield Problem(
                taken.site,
                f"`{taken.site.brief}` shares its tensors with the network, so what is used later are the "
                "last weights and not these; wrap it in `copy.deepcopy`",
                [
                    (taken.site, "takes the network's own tensors"),
                    (step.site, "changes them in place"),
                    (use.site, "uses them as they are by then"),
                ],
                fix=copy_the_state(flow, taken),
                witnesses=[taken, step],
            )
