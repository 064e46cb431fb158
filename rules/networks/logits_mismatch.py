from collections.abc import Iterator

from mlmistakes_lint.api import Flow, LossInput, Problem, Rule

_ACTIVATE = {"probabilities": "a softmax or sigmoid", "log-probabilities": "`log_softmax`"}


class LogitsMismatch(Rule):
    name = "logits-mismatch"
    code = "MLM603"
    level = "error"
    summary = "Probabilities go to a loss that expects logits, or the reverse."
    why = """
        A loss on logits applies the softmax or sigmoid itself. Applied twice, it squeezes every prediction
        towards a tie and the gradients fade; not applied at all, the loss is no cross-entropy. Either way the
        network still trains, only worse.
    """
    repair = """
        End the network with a plain linear layer and use the loss on logits: `CrossEntropyLoss`,
        `BCEWithLogitsLoss`, or `from_logits=True`. Apply the activation when you predict.
    """
    ignore_when = """
        The code reproduces a published model that was trained this way.
    """
    wrong = """
        import torch
        from torch import nn

        net = nn.Sequential(nn.Linear(4, 3), nn.Softmax(dim=1))
        loss = nn.CrossEntropyLoss()(net(torch.randn(8, 4)), torch.randint(3, (8,)))
    """
    right = """
        import torch
        from torch import nn

        net = nn.Sequential(nn.Linear(4, 3))
        loss = nn.CrossEntropyLoss()(net(torch.randn(8, 4)), torch.randint(3, (8,)))
    """
    triggers = ("CrossEntropy", "cross_entropy", "Crossentropy", "crossentropy", "BCE", "NLLLoss", "nll_loss")

    def check(self, flow: Flow) -> Iterator[Problem]:
        reported = set()
        for use in flow.all(LossInput):
            cause = (use.source.site, use.expected)
            if cause not in reported and _is_wrong(use) and _is_certain(flow, use):
                reported.add(cause)
                loss = use.site if use.loss.name == ".compile" else use.loss.site
                source = use.source.site
                trace = {source: f"gives {use.given}", loss: f"expects {use.expected}"}
                trace.setdefault(use.site, "they meet here")
                yield Problem(
                    use.site,
                    f"`{loss.brief}` expects {use.expected} and gets {use.given} from `{source.brief}`, "
                    f"so the network trains on the wrong loss; {_repair(use)}",
                    list(trace.items()),
                )


def _is_wrong(use: LossInput) -> bool:
    """Log-probabilities are logits too: a second `log_softmax` changes nothing."""
    harmless = (use.given, use.expected) == (
        "log-probabilities",
        "logits",
    ) and "bce" not in use.loss.name.lower()
    return use.given != use.expected and not harmless


def _is_certain(flow: Flow, use: LossInput) -> bool:
    """Where settings choose the last layer or the loss, they may choose them in pairs."""
    if not set(use.source.at.when) <= set(use.at.when):
        return False
    clamps = flow.calls(".clamp", ".clip", ".clamp_", ".sigmoid_", "torch.clamp", "torch.clip")
    return not (use.given == "logits" and any(use.source.time < call.time < use.time for call in clamps))


def _repair(use: LossInput) -> str:
    if not use.loss.name.startswith(("torch.", "tensorflow.")):
        return f"use the loss with `from_logits={use.given == 'logits'}`"
    if use.expected == "logits":
        return "give the loss the output before that activation"
    if use.given == "logits":
        on_logits = "BCEWithLogitsLoss" if use.expected == "probabilities" else "CrossEntropyLoss"
        return f"use `{on_logits}`, or apply {_ACTIVATE[use.expected]} first"
    return f"use {_ACTIVATE[use.expected]} in its place"
