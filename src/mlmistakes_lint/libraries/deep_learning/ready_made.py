"""Networks that libraries give ready-made, where they are known to hold dropout or batch norm."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Seq, text_of


def is_ready_made(call: Call) -> bool:
    """Whether the call makes such a network. All of them come in training mode, even with their weights."""
    if call.name == "timm.create_model":
        name = text_of(call.arg(0, "model_name"))
        return name.startswith(tables.TIMM_MODELS) and tables.OTHER_NORMS.isdisjoint(
            name.split(".")[0].split("_")
        )
    if call.name == "torch.load":  # That of `torch.hub`.
        is_vision = text_of(call.arg(0, "repo_or_dir")).startswith("pytorch/vision")
        return is_vision and text_of(call.arg(1, "model")).startswith(tables.VISION_MODELS)
    if call.name.startswith("torchvision."):
        return call.last_name.startswith(tables.VISION_MODELS)
    return call.name in tables.OTHER_READY_MADE


def has_downloaded_weights(call: Call) -> bool:
    position = {"timm.create_model": 1, "torch.load": None}.get(call.name, 0)
    if call.name in tables.OTHER_READY_MADE:
        return call.last_name == "from_pretrained"
    return call.complete and call.constant(position, "pretrained", "weights") not in (None, False)


@method("children", Estimator)
def _children(walk: Walker, call: Call, network: Estimator) -> Value | None:
    """The network stands for its own layers, unless it was given a new head, which they may leave out."""
    is_whole = network.made and is_ready_made(network.made) and not network.attributes.keys() - {"training"}
    return Seq.of([network], exact=False) if is_whole else None
