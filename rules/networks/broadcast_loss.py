from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Paired, Problem, Rule, Tensor


class BroadcastLoss(Rule):
    name = "broadcast-loss"
    code = "MLM607"
    level = "error"
    summary = "An elementwise loss gets the shapes `(n, 1)` and `(n,)`."
    why = """
        The two are broadcast to `(n, n)`, so every output is compared with every target. The best that the
        network can do is to predict their mean, and that is what it learns. PyTorch's losses warn and go on;
        arithmetic says nothing.
    """
    repair = """
        Give both the same shape: `output.squeeze(1)`, or `target.unsqueeze(1)`.
    """
    ignore_when = """
        Every output is meant to meet every target.
    """
    wrong = """
        import torch

        x, y = torch.randn(64, 4), torch.randn(64)
        loss = torch.nn.functional.mse_loss(torch.nn.Linear(4, 1)(x), y)
    """
    right = """
        import torch

        x, y = torch.randn(64, 4), torch.randn(64)
        loss = torch.nn.functional.mse_loss(torch.nn.Linear(4, 1)(x).squeeze(1), y)
    """
    triggers = ("torch", "keras")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for pair in flow.all(Paired):
            output, target = pair.output, pair.target
            layer = output.layer
            may_be_mended = layer and pair.branched_since(layer)
            if may_be_mended or not (_spread(output, target) or _spread(target, output)):
                continue
            shapes = "`(n,)` and `(n, 1)`" if output.rank == 1 else "`(n, 1)` and `(n,)`"
            trace = {layer.site: "the output of this layer"} if layer else {}
            yield Problem(
                pair.site,
                f"the output and the target have the shapes {shapes}, so each output is compared with every "
                "target; give both the same shape",
                list((trace | {pair.site: "they are broadcast to `(n, n)`"}).items()),
                witnesses=[pair],
                cause=layer.site if layer else None,
            )


def _spread(column: Tensor, vector: Tensor) -> bool:
    """Whether one is a column of several rows, and the other a vector."""
    if vector.rank != 1 or column.size(-1) not in (1, "unit") or column.rank not in (2, None):
        return False
    lengths = {vector.size(0), column.size(0)}
    return lengths.isdisjoint((1, "unit")) and (lengths != {None} or column.rank == 2)
