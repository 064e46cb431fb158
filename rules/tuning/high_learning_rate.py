from collections.abc import Iterator

from mlmistakes_lint.api import Call, Flow, Frozen, Optimising, Problem, RateSet, Rule, Stepped, networks


class HighLearningRate(Rule):
    name = "high-learning-rate"
    code = "MLM404"
    level = "warning"
    summary = "An adaptive optimiser starts with a rate that suits plain gradient descent."
    why = """
        Adam and its kin move each weight by about the learning rate on every step, whatever the gradient.
        A network's weights are themselves about 0.1 or less, so such steps overwrite them: the loss jumps
        about or stalls, and units die. A pretrained transformer loses what it had learned at a
        tenth of that rate.
    """
    repair = """
        Start from the default of 0.001, and search from 0.00001 to 0.01 on a logarithmic scale. To fine-tune
        a transformer, start from 0.00002.
    """
    ignore_when = """
        What is optimised is a handful of large values rather than a network's weights.
    """
    wrong = """
        import torch

        net = torch.nn.LSTM(4, 8)
        optimiser = torch.optim.Adam(net.parameters(), lr=0.5)
    """
    right = """
        import torch

        net = torch.nn.LSTM(4, 8)
        optimiser = torch.optim.Adam(net.parameters(), lr=0.001)
    """
    triggers = (
        "Adam",
        "adam",
        "RMS",
        "rmsprop",
        "Adagrad",
        "Lion",
        "learning_rate_init",
        "TrainingArguments",
    )
    options = {"rate": 0.1, "pretrained-rate": 0.01}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        if any(call.name.startswith(networks.FEW_WEIGHTS) for call in flow.all(Call)):
            return
        for setup in flow.all(Optimising):
            loaded = None if flow.all(Frozen) else setup.pretrained
            limit = self.option["pretrained-rate" if loaded else "rate"]
            shrinks = setup.name in networks.SHRINKING_STEPS
            high = setup.rate > 10 * limit if shrinks else setup.rate >= limit
            if high and not _is_replaced(flow, setup):
                harm = "wipes out what was pretrained" if loaded else "overwrites the weights"
                yield Problem(
                    setup.site,
                    f"`{setup.site.brief}` starts at a learning rate of {setup.rate:g}, so each step {harm} "
                    f"and training jumps about or stalls; start near {'0.00002' if loaded else '0.001'}",
                    [(loaded.site, "the pretrained weights are loaded here")] if loaded else [],
                    witnesses=[setup],
                )


def _is_replaced(flow: Flow, setup: Optimising) -> bool:
    """Before its first step, a schedule or the code itself sets another rate."""
    steps = (each.time for each in flow.all(Stepped) if each.optimiser is setup.optimiser)
    first = min(steps, default=float("inf"))
    return any(each.optimiser in (None, setup.optimiser) and each.time < first for each in flow.all(RateSet))
