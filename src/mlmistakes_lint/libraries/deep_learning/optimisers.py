"""Optimisers and schedulers: whose weights they move, at which rate, and when they step."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.events.networks import Modules, Weights
from mlmistakes_lint.events.training import Cleared, Optimising, RateSet, Scheduled, Stepped
from mlmistakes_lint.heuristics.training import is_optimiser
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import modules
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.handlers import method, things
from mlmistakes_lint.libraries.tables import networks as tables
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import attribute_of, method_of, name_of, receiver_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Seq, Span, key_of
from mlmistakes_lint.values.moment import Event, Loop, Moment, tick

OPTIMISERS = frozenset([*(f"torch.{name}" for name in tables.OPTIMISERS), "transformers.AdamW"])
_KERAS_OPTIMISERS = (
    *(f"keras.{name}" for name in (*tables.ADAPTIVE_OPTIMISERS, "adam", "rmsprop")),
    *(f"tensorflow.{name}" for name in ("Adam", "RMSprop", "AdamOptimizer", "RMSPropOptimizer")),
)

things(["transformers.AdamW", *(name for name in tables.SCHEDULERS if name.startswith("transformers."))])


def is_known_optimiser(value: Value | None) -> bool:
    return isinstance(value, Thing) and value.name in OPTIMISERS


def modules_moved_by(optimiser: Value) -> Modules:
    """None, unless all are known. Tensors that are listed one by one stand for themselves."""
    given = optimiser.param("params", 0) if isinstance(optimiser, Thing) else None
    groups = [each.entries.get("params", NONE) if isinstance(each, Map) else each for each in _flat(given)]
    parts = [part for group in groups for part in _flat(group)]
    weights = [each.modules for each in parts if isinstance(each, Weights)]
    if not weights and isinstance(given, Seq) and given.items.exact and groups == parts == _flat(given):
        return frozenset(parts)
    return frozenset().union(*weights) if len(weights) == len(parts) else frozenset()


def _flat(value: Value | None) -> list[Value]:
    return list(value.parts()) if isinstance(value, Seq) else [value or NONE]


@after("builtins.list builtins.filter itertools.chain")
def _listed(walk: Walker, call: Call, result: Value) -> Value | None:
    given = call.args[call.last_name == "filter" :]
    return Seq.of(given, exact=False) if given and all(isinstance(each, Weights) for each in given) else None


def _rate(value: Value | None) -> float:
    """Zero if it is unknown."""
    if isinstance(value, Thing) and value.made and value.name.endswith("Decay"):
        warms_up = "warmup_target" in value.made.kwargs
        return 0 if warms_up else _rate(value.made.arg(0, "initial_learning_rate"))
    number = value.value if isinstance(value, Const) else None
    return number if isinstance(number, int | float) else 0


def _pretrained(within: Modules) -> Event | None:
    loads = [each.made for each in within if isinstance(each, Estimator) and "pretrained" in each.traits]
    return min(filter(None, loads), key=lambda call: call.time, default=None)


@after([*(f"torch.{name}" for name in tables.ADAPTIVE_OPTIMISERS), "transformers.AdamW"])
def _in_torch(walk: Walker, call: Call, optimiser: Value) -> None:
    """Each group of weights may have its own rate. Single tensors are no network."""
    given, rate = call.arg(0, "params") or NONE, call.arg(1, "lr")
    groups = [each.entries for each in _flat(given) if isinstance(each, Map)] or [{"params": given}]
    for group in groups:
        weights = group.get("params", NONE)
        within = frozenset().union(*[each.modules for each in _flat(weights) if isinstance(each, Weights)])
        are_listed = isinstance(weights, Seq) and weights.items.exact
        if not within and are_listed:
            continue
        loaded = _pretrained(within) if isinstance(weights, Weights) else None
        walk.record(Optimising(call.at, optimiser, call.last_name, _rate(group.get("lr", rate)), loaded))


@after(_KERAS_OPTIMISERS)
def _in_keras(walk: Walker, call: Call, optimiser: Value) -> None:
    walk.record(Optimising(call.at, optimiser, call.last_name, _rate(call.arg(0, "learning_rate", "lr"))))


@after(".compile")
def _compiled(walk: Walker, call: Call, result: Value) -> None:
    optimiser = call.arg(0, "optimizer")
    if optimiser and isinstance(call.receiver, Estimator):
        walk.journal.write(call.receiver, call.receiver.attributes, "optimizer", optimiser)
    made = optimiser.made if isinstance(optimiser, Thing) and optimiser.name in _KERAS_OPTIMISERS else None
    if optimiser and made and (loaded := _pretrained(frozenset([call.receiver or NONE]))):
        rate = _rate(made.arg(0, "learning_rate", "lr"))
        walk.record(Optimising(walk.at(made.site), optimiser, made.last_name, rate, loaded))


@after("sklearn.MLPClassifier sklearn.MLPRegressor")
def _in_a_perceptron(walk: Walker, call: Call, model: Value) -> None:
    if call.constant(None, "solver", default="adam") == "adam":
        walk.record(Optimising(call.at, model, "Adam", _rate(call.arg(None, "learning_rate_init"))))


things("transformers.Seq2SeqTrainingArguments")


@after("transformers.Trainer transformers.Seq2SeqTrainer")
def _in_a_trainer(walk: Walker, call: Call, trainer: Value) -> None:
    settings = call.arg(1, "args")
    made = settings.made if isinstance(settings, Thing) and "optimizers" not in call.kwargs else None
    if settings and made and "adamw" in str(made.constant(None, "optim", default="adamw")):
        loaded = _pretrained(modules.modules_of(call.arg(0, "model") or NONE))
        rate = _rate(made.arg(None, "learning_rate"))
        walk.record(Optimising(walk.at(made.site), settings, "AdamW", rate, loaded))


@after(tables.REPLACING_SCHEDULERS)
def _replaced(walk: Walker, call: Call, scheduler: Value) -> None:
    walk.record(RateSet(call.at, call.arg(0, "optimizer") if call.name.startswith("torch.") else None))


@method("step", *sorted(OPTIMISERS))
def _step(walk: Walker, call: Call, optimiser: Thing) -> Value:
    closure = call.arg(0, "closure")
    result = invoke(walk, closure, call.site) if closure else NONE
    walk.record(Stepped(walk.at(call.site), optimiser, modules_moved_by(optimiser)))
    return result


@method("step", "torch.GradScaler")
def _scaled_step(walk: Walker, call: Call, scaler: Thing) -> Value:
    optimiser = call.arg(0, "optimizer") or NONE
    walk.record(Stepped(call.at, optimiser, modules_moved_by(optimiser)))
    return NONE


@method("step", Data)
def _unknown_step(walk: Walker, call: Call, receiver: Data) -> Value | None:
    """Something from elsewhere has a `step`. It may be a scheduler, or an engine that clears by itself."""
    written = receiver_of(call.site) if method_of(call.site) else None
    name = attribute_of(written) or name_of(written) or ""
    if len(call.args) == 1 and is_known_optimiser(call.args[0]):
        walk.record(Stepped(call.at, call.args[0], modules_moved_by(call.args[0])))
        return NONE
    if receiver.unknown and not call.arguments and is_optimiser(name):
        at = walk.guessing(call.site, f"`{name}` is a plain optimiser, as its name says")
        walk.record(Stepped(at, receiver, frozenset()))
    return None


@after(".zero_grad .zero_ .fill_ .clear_grad")
def _cleared(walk: Walker, call: Call, result: Value) -> None:
    if call.last_name == "fill_" and call.constant(0) not in (0, ...):
        return
    known = call.receiver and is_known_optimiser(call.receiver)
    walk.record(Cleared(call.at, modules_moved_by(call.receiver or NONE) if known else frozenset()))


def training_loops(walk: Walker, site: Site, epochs: Value) -> tuple[Loop, ...]:
    """The open loops, and those over the epochs and the batches that a library runs within them."""
    overs = (Span(Const(0), epochs, Const(1)), None)
    return (*walk.loops, *(Loop(site, over, True, tick(), walk.when) for over in overs))


def note_schedule(walk: Walker, at: Moment, scheduler: Value, optimiser: Value | None = None) -> None:
    """A scheduler moves on, if this is one whose size is an argument."""
    made = scheduler.made if isinstance(scheduler, Thing) and scheduler.name in tables.SCHEDULERS else None
    if made:
        optimiser = optimiser or made.arg(int(made.last_name == "get_scheduler"), "optimizer")
        sizes = [each for each in _flat(made.arg(*tables.SCHEDULERS[made.name])) if each is not NONE]
        batches = key_of(made.arg(None, "steps_per_epoch") or Const(1)) != 1
        walk.record(Scheduled(at, made, optimiser, sizes, batches))


@after(".fit")
def _fitted(walk: Walker, call: Call, result: Value) -> None:
    """A Keras optimiser moves its schedule on with each batch."""
    model, epochs = call.receiver, call.arg(None, "epochs")
    optimiser = model.attributes.get("optimizer") if isinstance(model, Estimator) else None
    schedule = optimiser.param("learning_rate", 0) if isinstance(optimiser, Thing) else None
    if epochs and optimiser and isinstance(schedule, Thing) and schedule.made:
        at = walk.at(call.site)._replace(loops=training_loops(walk, call.site, epochs))
        walk.record(Cleared(at, frozenset()))
        walk.record(Stepped(at, optimiser, modules.modules_of(model or NONE)))
        note_schedule(walk, at._replace(site=schedule.made.site), schedule, optimiser)


@method("step", *tables.SCHEDULERS)
def _scheduler_step(walk: Walker, call: Call, scheduler: Thing) -> Value:
    """One that is told how far training has come needs no count of its steps."""
    if not call.arguments:
        note_schedule(walk, call.at, scheduler)
    return NONE
