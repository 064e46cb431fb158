"""Checkpoints, stoppers and plateau schedulers, and the measures that they watch."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.events.training import Logged, Monitored
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.losses import plain_name
from mlmistakes_lint.libraries.deep_learning.measures import better_of
from mlmistakes_lint.libraries.deep_learning.modules import extends
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.libraries.tables.networks import KERAS_MEASURES, LIGHTNING
from mlmistakes_lint.sources.syntax import attribute_of, keys_of, kind, name_of, string_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Map, key_of
from mlmistakes_lint.values.tensors import Direction

_PLATEAU = "torch.ReduceLROnPlateau"
_MODES: dict[object, Direction] = {"min": "lower", "max": "higher"}
_POSITIONS = {"EarlyStopping": (0, 4), "ReduceLROnPlateau": (0, 4)}
"""Of `monitor` and `mode`, in Keras and Lightning alike."""


def monitored_by(made: Call, default: str | None = None) -> object:
    """The name that a callback is told to watch; `...` if it is unknown."""
    position, _ = _POSITIONS.get(made.last_name, (None, None))
    return made.constant(position, "monitor", default=default)


def _watch(walk: Walker, call: Call, default_name: str | None, default_mode: str) -> Monitored | None:
    _, mode_position = _POSITIONS.get(call.last_name, (None, None))
    name = monitored_by(call, default_name)
    wanted = _MODES.get(call.constant(mode_position, "mode", default=default_mode))
    return walk.record(Monitored(call.at, wanted, name)) if wanted and isinstance(name, str) else None


@after("keras.EarlyStopping keras.ModelCheckpoint keras.ReduceLROnPlateau")
def _in_keras(walk: Walker, call: Call, callback: Value) -> None:
    """Left to itself, Keras finds the direction, or refuses to go on."""
    chooses = call.last_name != "ModelCheckpoint" or call.constant(None, "save_best_only") is True
    if chooses and (watching := _watch(walk, call, "val_loss", "auto")):
        watching.better = KERAS_MEASURES.get(plain_name(watching.name.removeprefix("val_")))


@after(f"{package}.{name}" for package in LIGHTNING for name in ("EarlyStopping", "ModelCheckpoint"))
def _in_lightning(walk: Walker, call: Call, callback: Value) -> None:
    if call.constant(None, "save_top_k", default=1) not in (0, -1):
        _watch(walk, call, None, "min")


@after("transformers.TrainingArguments transformers.Seq2SeqTrainingArguments trl.SFTConfig")
def _in_transformers(walk: Walker, call: Call, settings: Value) -> None:
    """It takes the highest value for the best, unless the name ends in `loss`."""
    name = call.constant(None, "metric_for_best_model")
    if isinstance(name, str):
        higher = call.constant(None, "greater_is_better", default=not name.endswith("loss"))
        if isinstance(higher, bool):
            better: Direction | None = "lower" if name in ("loss", "eval_loss") else None
            walk.record(Monitored(call.at, "higher" if higher else "lower", name, better))


def note_plateau(walk: Walker, scheduler: Value, name: str, better: Direction | None = None) -> None:
    made = scheduler.made if isinstance(scheduler, Thing) and scheduler.name == _PLATEAU else None
    if made and (wanted := _MODES.get(made.constant(1, "mode", default="min"))):
        walk.record(Monitored(walk.at(made.site), wanted, name, better))


@method("step", _PLATEAU)
def _plateau_step(walk: Walker, call: Call, scheduler: Thing) -> Value:
    written = call.arg_site(0, "metrics")
    key = string_of(keys_of(written)[0]) if written and kind(written) == "Subscript" else None
    name = str(key or attribute_of(written) or name_of(written) or "")
    note_plateau(walk, scheduler, name, better_of(call.arg(0, "metrics")))
    return NONE


@method("log log_dict", Instance)
def _log(walk: Walker, call: Call, module: Instance) -> Value | None:
    if not extends(module, *LIGHTNING):
        return None
    given = call.arg(0, "name", "dictionary") or Const("")
    entries = given.entries if isinstance(given, Map) else {key_of(given): call.arg(1, "value") or NONE}
    for name, value in entries.items():
        if isinstance(name, str):
            walk.record(Logged(call.at, name, better_of(value)))
    return NONE
