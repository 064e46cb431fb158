"""Networks as trees of modules, and their modes."""

from collections.abc import Iterable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.events.networks import Built, Handed, Kept, Modules, Restored, Switched
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.protocol import SHADOW, as_estimator
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.makers import maker
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.libraries.tables.packages import DESCRIBED
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import kind
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import NONE, Bundle, Const, Data, Either, Map, Seq, contents

NETWORK = frozenset(["network", "scale-sensitive"])
TORCH_NETWORK = NETWORK | {"torch"}
LAYERS = ("layers",)
"""The key under which a subclass of `Sequential` keeps the plain one that it extends."""
TRAINING = Const(True)
_ONLY_LOOK = DESCRIBED | {"builtins", "copy", "os", "torchsummary", "torchinfo", "torchviz"}


def extends(value: Value, *prefixes: str) -> bool:
    """Whether it is an object of the user's, whose class has a base from one of these modules."""
    bases = value.cls.foreign_bases() if isinstance(value, Instance) else ()
    return any(base.name.startswith(prefixes) for base in bases)


def is_torch_module(value: Value) -> bool:
    bases = value.cls.foreign_bases() if isinstance(value, Instance) else ()
    return any(base.name.startswith("torch.nn.") or base.name.endswith(".LightningModule") for base in bases)


def body_of(value: Value) -> str | None:
    """The method that holds the forward pass of a user's class, if it is a network."""
    if not isinstance(value, Instance) or not (bases := list(value.cls.foreign_bases())):
        return None
    if value.cls.find("forward") or LAYERS in value.attributes:
        return "forward"
    return "call" if value.cls.find("call") and any("keras" in base.name for base in bases) else None


def is_network(value: Value) -> bool:
    members = value.members if isinstance(value, Data) else getattr(value, "attributes", {})
    model = members.get(SHADOW, value)
    return bool(body_of(value)) or (isinstance(model, Estimator) and "network" in model.traits)


def as_network(value: Value, call: Call) -> Estimator:
    model = as_estimator(value, call)
    of_keras = model.name.startswith("keras.") or body_of(value) == "call"
    model.role = "model"
    model.traits |= NETWORK if of_keras else TORCH_NETWORK
    return model


def _holds_modules(value: Value) -> bool:
    if isinstance(value, Instance):
        return any(value.cls.foreign_bases())
    return isinstance(value, Estimator | Seq | Map | Either) or (
        isinstance(value, Thing) and value.name == "torch.Parameter"
    )


def tree_of(*roots: Value) -> list[Value]:
    """The roots, and the modules, parameters and containers within them, outermost first."""
    found = dict.fromkeys(roots)
    waiting = list(found)
    for value in waiting:
        for part in (*value.parts(), *(value.attributes.values() if isinstance(value, Estimator) else ())):
            if part not in found and _holds_modules(part):
                found[part] = None
                waiting.append(part)
    return waiting


def modules_of(network: Value) -> Modules:
    return frozenset(tree_of(network))


def known_modules(network: Value) -> Modules:
    """None for something unknown, which may be any network or a part of one."""
    return frozenset() if isinstance(network, Data) else modules_of(network)


def has_weights(layer: Value) -> bool:
    names = (each.name for each in tree_of(layer) if isinstance(each, Thing))
    return any(name.removeprefix("torch.").startswith(tables.WEIGHTED) for name in names)


def mode_of(walk: Walker, network: Value) -> bool | None:
    """Whether it is in training mode, as a new module is; None if that is not known."""
    attributes = network.attributes if isinstance(network, Thing | Instance) else {}
    mode = walk.narrowed(attributes.get("training", TRAINING))
    return bool(mode.value) if isinstance(mode, Const) and not isinstance(network, Data) else None


def set_mode(walk: Walker, site: Site, network: Value, training: Value) -> None:
    modules = known_modules(network)
    for module in modules:
        if isinstance(module, Instance | Estimator):
            walk.journal.write(module, module.attributes, "training", training)
    mode = bool(training.value) if isinstance(training, Const) else None
    walk.record(Switched(walk.at(site), modules, mode))


@method("train eval", Instance, Estimator, Data, Seq, Map)
def _switch(walk: Walker, call: Call, network: Value) -> Value | None:
    mode = call.arg(0, "mode")
    is_flag = isinstance(mode, Const) and isinstance(mode.value, bool)
    is_given_more = call.arguments and not is_flag and not is_network(network)
    if (isinstance(network, Data) and network.kind) or is_given_more:
        return None  # Other things have a `train` or an `eval`, and give it data or text.
    as_network(network, call)
    set_mode(walk, call.site, network, mode or Const(call.last_name == "train"))
    return network


@method("freeze unfreeze", Instance)
def _freeze(walk: Walker, call: Call, module: Instance) -> Value | None:
    if not extends(module, *tables.LIGHTNING):
        return None
    set_mode(walk, call.site, module, Const(call.last_name == "unfreeze"))
    return NONE


@method("to cuda cpu float double half requires_grad_", Instance, Estimator, Thing, Seq, Map)
def _moved(walk: Walker, call: Call, network: Value) -> Value:
    return network


def lose_sight(walk: Walker, call: Call) -> None:
    """Unknown code may switch or reset the networks that it is given, and use their optimisers."""
    owner = call.receiver.name if isinstance(call.receiver, Thing) else call.name
    if owner.partition(".")[0] in _ONLY_LOOK:
        return
    given = [part for each in call.arguments for part in contents(each, int(not isinstance(each, Instance)))]
    for network in filter(is_network, given):
        if not isinstance(network, Data):
            set_mode(walk, call.site, network, walk.number())
        walk.record(Restored(call.at, modules_of(network)))
    if objects := frozenset(each for each in given if isinstance(each, Thing | Instance | Bundle)):
        walk.record(Handed(call.at, objects))


def note_attribute(walk: Walker, name: str, value: Value, site: Site) -> None:
    """Record a plain list or dict that a module's constructor keeps."""
    module, function = walk.frame.receiver, walk.frame.function
    if not (isinstance(value, Seq | Map) and function and function.name == "__init__"):
        return
    if isinstance(module, Instance) and module.attributes.get(name) is value and is_torch_module(module):
        made = maker(walk, value)
        written = isinstance(value, Map) or (value.site and kind(value.site) != "Call")
        if made.name.startswith(("builtins.", "collections.")) if made else written:
            kept = walk.record(Kept(walk.at(site), module, name, value))
            kept.hides = isinstance(value, Seq) and value.items.exact and len(value.items.values) == 1


def note_built(walk: Walker, module: Instance, call: Call) -> None:
    """A module's constructor has ended."""
    if not (body_of(module) or is_torch_module(module)):
        return
    walk.record(Built(call.at, module))
    kept = [
        event
        for event in _since(walk, module.born)
        if isinstance(event, Kept) and module.attributes.get(event.name) is event.container
    ]
    if not kept or module.cls.find("parameters") or module.cls.find("named_parameters"):
        return
    plain = {event.container for event in kept}
    registered = set(tree_of(*(each for each in module.parts() if each not in plain)))
    for event in kept:
        layers = (each for each in _items(event.container) if each not in registered and has_weights(each))
        event.hides = event.hides and len(list(event.container.parts())) == 1
        event.layers = [each for each in layers if isinstance(each, Mutable) and each.born > module.born]


def _items(value: Value, depth: int = 3) -> Iterable[Value]:
    """What plain containers hold, however they are nested."""
    if not isinstance(value, Seq | Map | Either):
        return [value] if not isinstance(value, Instance) or is_torch_module(value) else []
    return [item for part in (value.parts() if depth else ()) for item in _items(part, depth - 1)]


def _since(walk: Walker, time: int) -> Iterable[object]:
    """The latest events first."""
    for event in reversed(walk.flow.events):
        if event.time < time and isinstance(event, Call):
            return
        yield event
