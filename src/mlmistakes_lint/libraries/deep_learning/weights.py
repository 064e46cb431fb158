"""A network's weights, as state that training changes and that a load, a copy or a reset restores."""

from dataclasses import replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.events.networks import Built, Restored, Weights
from mlmistakes_lint.events.training import Frozen
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import modules
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.deep_learning.ready_made import has_downloaded_weights, is_ready_made
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Either, Items, Map, Seq, Text, contents
from mlmistakes_lint.values.moment import tick

_INITIALISERS = """uniform normal constant ones zeros xavier_uniform xavier_normal kaiming_uniform
kaiming_normal trunc_normal orthogonal"""


@method("parameters named_parameters state_dict get_weights", Instance, Estimator, Data, Seq, Map)
def _taken(walk: Walker, call: Call, network: Value) -> Value | None:
    of_keras = call.last_name == "get_weights"
    if (isinstance(network, Data) and network.kind) or (of_keras and not modules.is_network(network)):
        return None
    fits = modules.as_network(network, call).fits
    weights = Weights("torch.weights", call, modules=modules.modules_of(network), fits=fits)
    before = walk.loops[0].when if walk.loops else walk.when
    weights.live = not of_keras
    weights.chosen = any(each.symbols & {"<", "=="} for each in walk.when if each not in before)
    return _named(weights) if call.last_name == "named_parameters" else weights


@method("parameters", Const)
def _of_a_number(walk: Walker, call: Call, number: Const) -> Value:
    """The call fails, so no optimiser gets anything."""
    return Seq.of([])


def _named(weights: Weights) -> Seq:
    return Seq.of([pair(Text(HOLE), weights)], exact=False)


@method("items", Weights)
def _items(walk: Walker, call: Call, weights: Weights) -> Value:
    return _named(weights)


@method("copy detach values", Weights)
def _same_tensors(walk: Walker, call: Call, weights: Weights) -> Value:
    return weights


@method("clone cpu to", Weights)
def _other_tensors(walk: Walker, call: Call, weights: Weights) -> Value:
    """A move to another device is a copy too."""
    return replace(weights, live=False)


@after(".requires_grad_")
def _frozen(walk: Walker, call: Call, result: Value) -> None:
    if call.arguments:
        walk.record(Frozen(call.at))


@method("load_state_dict set_weights load_weights", Instance, Estimator, Data)
def _loaded(walk: Walker, call: Call, network: Value) -> Value | None:
    of_keras = call.last_name != "load_state_dict"
    if isinstance(network, Data) and network.kind:
        return None
    given = call.arg(0, "state_dict", "weights") or NONE
    walk.record(Restored(call.at, modules.modules_of(network), loaded=True, given=given))
    if of_keras and not modules.is_network(network):
        return None
    model = modules.as_network(network, call)
    if isinstance(given, Weights) and not given.are_of(network):
        walk.journal.set(model, "fits", given.fits)
    return Data.new(call.site)


def note_downloaded(walk: Walker, call: Call, network: Value) -> None:
    is_new = isinstance(network, Estimator) and network.made is call
    if is_new and is_ready_made(call) and has_downloaded_weights(call):
        walk.record(Restored(call.at, modules.modules_of(network), loaded=True))


@method("apply", Instance, Estimator)
def _applied(walk: Walker, call: Call, network: Value) -> Value | None:
    if not modules.is_network(network) or not call.args:
        return None
    walk.record(Restored(call.at, modules.modules_of(network)))
    invoke(walk, call.args[0], call.site, Data.new(call.site))
    return network


@after(".reset_parameters .reinitialize .reset_weights .init_weights")
def _reset(walk: Walker, call: Call, result: Value) -> None:
    walk.record(Restored(call.at, modules.known_modules(call.receiver or NONE)))


@after([*(f"torch.{name}_" for name in _INITIALISERS.split()), ".assign", ".copy_", ".normal_", ".uniform_"])
def _overwritten(walk: Walker, call: Call, result: Value) -> None:
    if not (isinstance(call.receiver, Data) and call.receiver.kind):
        walk.record(Restored(call.at, frozenset()))


@after("copy.deepcopy")
def _deep_copy(walk: Walker, call: Call, result: Value) -> Value | None:
    original = call.arg(0) or NONE
    if isinstance(original, Instance | Estimator) and modules.is_network(original):
        return walk.record(Built(call.at, _copy(original, modules.modules_of(original), {}))).network
    holds_weights = any(isinstance(each, Weights) for each in contents(original))
    return _copy(original, frozenset(contents(original)), {}) if holds_weights else None


def _copy(value: Value, within: frozenset[Value], made: dict[Value, Value]) -> Value:
    """A copy of as much of a value as lies `within`. What occurs twice is copied once."""
    if value in made or value not in within:
        return made.get(value, value)
    made[value] = value  # What something that holds itself sees.

    def inner(part: Value) -> Value:
        return _copy(part, within, made)

    if isinstance(value, Weights):
        made[value] = replace(value, live=False)
    elif isinstance(value, Instance):
        made[value] = Instance(value.cls, {name: inner(each) for name, each in value.attributes.items()})
    elif isinstance(value, Estimator):
        attributes = {name: inner(each) for name, each in value.attributes.items()}
        layers = tuple(map(inner, value.inner))
        made[value] = replace(value, attributes=attributes, inner=layers, born=tick(), original=value.root)
    elif isinstance(value, Seq):
        made[value] = Seq(Items(tuple(map(inner, value.parts())), value.items.exact), value.kind, value.site)
    elif isinstance(value, Map):
        made[value] = Map({name: inner(each) for name, each in value.entries.items()}, dict(value.sites))
    elif isinstance(value, Either):
        made[value] = Either(tuple(map(inner, value.options)), value.guards)
    return made[value]
