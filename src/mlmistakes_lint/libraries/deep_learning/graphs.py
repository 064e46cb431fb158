"""The graphs that PyTorch Geometric and the Open Graph Benchmark ship, with their splits."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.bundles import new_bundle
from mlmistakes_lint.libraries.estimators.splitting import part
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.bundled import labelled
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Data, Map, Pick

_MASKS = ("train_mask", "val_mask", "test_mask")
_PARTS = ("train", "valid", "test")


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


@function(f"ogb.{kind}GraphPropPredDataset" for kind in ("", "Pyg", "Dgl"))
def _many_graphs(walk: Walker, call: Call) -> Value:
    """An item for PyTorch Geometric holds its own label."""
    graphs, labels = (each.table for each in labelled(call))
    return new_bundle(call.at, [graphs] if "Pyg" in call.name else [graphs, labels])


@method("get_idx_split", Bundle)
def _standard_split(walk: Walker, call: Call, dataset: Bundle) -> Value:
    split = Split(call.at, "holdout", call.last_name, respects="unknown", sides=3, call=call)
    [sides] = part(walk, split, [dataset.fields[0].table], ("holdout", call.last_name))
    return Map({name: Data(side, "index") for name, side in zip(_PARTS, sides, strict=True)})
