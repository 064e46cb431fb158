"""The layers of PyTorch and Keras: how they are put together, and what each does to its input."""

from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Prediction, Thing
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import in_form
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Columns, Transform
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Ref, Seq, contents
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.table import Table

NETWORK = frozenset(["network", "scale-sensitive"])
TORCH_NETWORK = NETWORK | {"torch"}
NOISY = "noisy layers"
"""A list in the walk's memory during a forward pass."""
_WRAPPERS = ("DataParallel", "DistributedDataParallel")


def construct(call: Call, dotted: str) -> Value | None:
    """A class of `torch.nn` is a loss or a network; those of `torch.optim` and Keras are plain things."""
    name = call.last_name
    if dotted.startswith("torchvision.models.") and name.startswith(tables.VISION_MODELS):
        return Estimator(call.name, call, role="model", traits=TORCH_NETWORK)
    if not name[:1].isupper():
        return None
    if dotted.startswith("torch.nn.") and not name.endswith(("Loss", "Parameter")):
        if name in _WRAPPERS:
            return call.arg(0, "module")
        if name in ("ModuleList", "ModuleDict"):
            return call.arg(0, "modules") or (Seq.of([]) if name == "ModuleList" else Map({}))
        inner = tuple(each for each in call.args if isinstance(each, Estimator))
        return Estimator(call.name, call, role="model", traits=TORCH_NETWORK, inner=inner)
    is_thing = dotted.startswith(("torch.nn.", "torch.optim.")) or call.name.startswith("keras.")
    return Thing(call.name, call) if is_thing else None


def sequence_of(walk: Walker, call: Call) -> Sequence[Value]:
    """The layers that `torch.nn.Sequential` is given. If a function lists them in a loop, they are those
    that it made."""
    first = call.arg(0)
    if isinstance(first, Map):
        made = None if first.exact else maker(walk, first)
        named = made.args[0].parts() if made and made.args else ()
        return [layer for both in named for layer in list(both.parts())[1:]] or list(first.parts())
    if call.complete or not call.at.callers:
        return call.args
    layers = []
    for event in reversed(walk.flow.events):
        if event.at.callers[: len(call.at.callers)] != call.at.callers:
            break
        if (
            isinstance(event, Call)
            and event.name.startswith("torch.")
            and isinstance(event.result, Estimator)
        ):
            layers.append(event.result)
    return [*reversed(layers), Data.new(call.site)]


def is_noisy(made: Call) -> bool:
    """Whether the layer that this call makes works differently in training mode."""
    name = made.last_name
    if name in tables.DROPOUTS:
        return bool(made.constant(0, "p", default=0.5) != 0)
    if name in tables.BATCH_NORMS:
        return made.constant(None, "track_running_stats", default=True) is True
    if name in tables.RECURRENT and made.constant(2, "num_layers", default=1) == 1:
        return False  # Its dropout stands between its layers.
    if name in tables.INNER_DROPOUT:
        rate = made.constant(None, "dropout", default=tables.INNER_DROPOUT[name])
        return isinstance(rate, float) and rate > 0
    return made.name.startswith("torchvision.")


def mixed(table: Table) -> Data:
    return Data(table.having(Columns.one(table.columns.blended().anonymous())), "array")


def as_logits(walk: Walker, data: Data, layer: Event) -> Data:
    """Any change to the values makes a new column, so a column's identity vouches for its scale."""
    walk.memory["logits", id(data.table.columns.single)] = data.table.columns.single, layer
    return data


def logits_from(walk: Walker, table: Table) -> Event | None:
    """The layer whose plain output this still is."""
    layer: Event | None = walk.memory.get(("logits", id(table.columns.single)), (None, None))[1]
    return layer


def through(walk: Walker, made: Call, table: Table, activation: str | None = None) -> Data:
    """What one layer gives. `activation` is empty if it is unknown."""
    name = made.last_name
    if name in tables.RESHAPING or name in tables.DROPOUTS:
        return Data(table, "array")
    result, activation = mixed(table), tables.ACTIVATIONS.get(name, activation)
    if activation in tables.ACTIVATIONS.values():
        return Data(in_form(result.table, Transform(str(activation), made)), "array")
    return as_logits(walk, result, made) if name in tables.LINEAR and activation is None else result


def _activation(made: Call) -> str | None:
    position = {"Activation": 0, "Dense": 1}.get(made.last_name)
    given = made.arg(position, "activation") or (NONE if made.complete else None)
    if isinstance(given, Const):
        return None if given.value in (None, "linear") else str(given.value)
    name = given.name.rpartition(".")[2] if isinstance(given, Ref | Thing) else ""
    return tables.ACTIVATIONS.get(name, name)


@method("__call__", Thing, first=True)
def keras_layer(walk: Walker, call: Call, layer: Value) -> Data | None:
    made = layer.made if isinstance(layer, Thing) and layer.name.startswith("keras.") else None
    given = next(
        (each for each in contents(call.arg(0, "inputs") or NONE, 1) if isinstance(each, Data)), None
    )
    if made is None or len(call.args) > 1 or not call.arg(0, "inputs"):
        return None
    given = given or Data.new(call.site, "made")
    if made.last_name == "TimeDistributed":
        return keras_layer(walk, call, made.arg(0, "layer") or NONE)
    if NOISY in walk.memory and made.last_name in ("Dropout", "BatchNormalization"):
        walk.memory[NOISY].append(made)
    return through(walk, made, given.table, _activation(made))


@method("add_module append", "torch.Sequential")
def _add_layer(walk: Walker, call: Call, network: Estimator) -> Value:
    walk.journal.set(network, "inner", (*network.inner, call.args[-1] if call.args else Data.new(call.site)))
    return network


@method(tables.SAME_TENSOR, Data)
def _same_tensor(walk: Walker, call: Call, tensor: Data) -> Value:
    return Data(tensor.table, tensor.kind)


@method(tables.WITHIN_ROWS, Data, first=True)
def _within_rows(walk: Walker, call: Call, tensor: Data) -> Value | None:
    """Other libraries use these names too, and select rows with `gather`."""
    of_torch = call.name.startswith("torch.") or tensor.table.marks(Prediction)
    return mixed(tensor.table) if of_torch else None
