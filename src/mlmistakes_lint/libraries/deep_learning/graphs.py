"""The graphs that PyTorch Geometric ships, whose nodes are split by masks."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.splitting import part
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.libraries.io.bundled import labelled
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Pick

_MASKS = ("train_mask", "val_mask", "test_mask")


@function(f"torch_geometric.{name}" for name in "Planetoid Reddit Reddit2 Flickr Yelp".split())
def _graph_with_masks(walk: Walker, call: Call) -> Value:
    """A network sees every node. Only the labels of some are held out."""
    nodes, labels = labelled(call)
    split, key = (
        Split(call.at, "holdout", "masks", respects="unknown", sides=3, call=call),
        ("masks", object()),
    )
    part(walk, split, [labels.table], key)
    fields: dict[Hashable, Value] = {"x": nodes, "y": labels}
    for side, name in enumerate(_MASKS):
        fields[name] = Data(labels.table, "mask", (Pick(key, side, split),))
    return Thing(call.name, call, {0: Thing("torch_geometric.Data", call, fields)})
