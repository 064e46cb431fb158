from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Guess, LossInput, Problem, Rule

_ACTIVATE = {"probabilities": "a softmax or sigmoid", "log-probabilities": "`log_softmax`"}


class LogitsMismatch(Rule):
    name = "logits-mismatch"
    code = "MLM603"
    level = "error"
    summary = "Probabilities go to a loss that expects logits, or unbounded outputs to one that does not."
    why = """
        A loss on logits applies the softmax or sigmoid itself. Applied twice, it squeezes every prediction
        towards a tie and the gradients fade; not applied at all, the loss is no cross-entropy. Either way the
        network still trains, only worse. Keras on TensorFlow takes the logits from behind a softmax or
        sigmoid, so there a needless `from_logits=True` is not reported.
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
    triggers = (
        "CrossEntropy",
        "cross_entropy",
        "Crossentropy",
        "crossentropy",
        "BCE",
        "NLLLoss",
        "nll_loss",
        "KLDiv",
        "kl_div",
    )

    def check(self, flow: Flow) -> Iterator[Problem]:
        for use in filter(_is_wrong, flow.all(LossInput)):
            loss = use.site if use.loss.name == ".compile" else use.loss.site
            source = use.source.site
            trace = {source: f"gives {use.given}", loss: f"expects {use.expected}"}
            trace.setdefault(use.site, "they meet here")
            others = (each for each in flow.all(LossInput) if _is_right_in_its_place(each, use))
            paired = Guess(use.site, "the condition that leads to this loss does not rule out that output")
            yield Problem(
                use.site,
                f"`{loss.brief}` expects {use.expected} and gets {use.given} from `{source.brief}`, "
                f"so the network trains on the wrong loss; {_repair(use)}",
                list(trace.items()),
                cause=(source, use.expected),
                witnesses=[use, use.source],
                basis=(paired,) if any(others) else (),
            )


def _is_wrong(use: LossInput) -> bool:
    """Any unbounded values are logits, and so are log-probabilities to a loss that takes their softmax."""
    if use.expected == "logits":
        return use.given == "probabilities" or (use.given == "log-probabilities" and use.binary)
    return use.given != use.expected


def _is_right_in_its_place(other: LossInput, use: LossInput) -> bool:
    """Another branch gives the same output to a loss that suits it, so the code may pair the two."""
    return other.source.site == use.source.site and not other.can_meet(use) and not _is_wrong(other)


def _repair(use: LossInput) -> str:
    if use.expected == "logits":
        return "give the loss the output before that activation"
    if use.given == "unbounded values":
        return f"end the network with {_ACTIVATE[use.expected]} instead"
    if not use.loss.name.startswith("torch."):
        return "use the loss with `from_logits=True`"
    if use.given == "logits":
        return f"apply {_ACTIVATE[use.expected]} first, or use a loss on logits"
    return f"use {_ACTIVATE[use.expected]} in its place"
