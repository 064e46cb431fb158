from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Forward, Problem, Rule, modes, story


class MissingTrainMode(Rule):
    name = "missing-train-mode"
    code = "MLM605"
    level = "warning"
    summary = "A network with dropout or batch norm goes on training after `eval()`."
    why = """
        `eval()` holds until `train()` is called. From the first evaluation on, dropout drops nothing and
        batch norm keeps the statistics that it had then, so the network that is trained is not the one that
        was designed.
    """
    repair = """
        Call `model.train()` at the start of each epoch, and after each evaluation within one.
    """
    ignore_when = """
        The statistics of batch norm are frozen on purpose.
    """
    wrong = """
        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(4, 3))
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for epoch in range(30):
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
            net.eval()
            print(net(torch.load("examples.pt")))
    """
    right = """
        import torch
        from torch.utils.data import DataLoader

        loader = DataLoader(torch.load("rows.pt"), batch_size=32)
        net = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(4, 3))
        optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
        for epoch in range(30):
            net.train()
            for x, y in loader:
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(x), y).backward()
                optimiser.step()
            net.eval()
            print(net(torch.load("examples.pt")))
    """
    triggers = ("torch",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for forward in flow.all(Forward):
            trains = forward.switchable and forward.prediction.trains
            switch = modes.left_in_evaluation(flow, forward) if trains else None
            if switch and (step := modes.update_from(flow, forward)):
                layer = forward.switchable[0]
                yield Problem(
                    forward.site,
                    f"`{forward.site.brief}` trains the network in evaluation mode, with "
                    f"`{layer.site.brief}` switched off; call `.train()` before training goes on",
                    story(
                        forward.prediction.features.rows,
                        (layer, "works differently in evaluation mode"),
                        (switch, "nothing undoes this"),
                        (forward, "a training pass"),
                        (step, "the weights change here"),
                    ),
                    cause=forward.network,
                )
