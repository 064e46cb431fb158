"""Libraries that run a training loop, or a part of one, for the user: Lightning and Accelerate."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Choice, Score, Thing
from mlmistakes_lint.events.networks import Handed, Restored
from mlmistakes_lint.events.training import Cleared, Stepped
from mlmistakes_lint.interpreter.calls import instantiate, invoke_method, new_call
from mlmistakes_lint.interpreter.containers import any_item
from mlmistakes_lint.interpreter.objects import Class, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning import optimisers
from mlmistakes_lint.libraries.deep_learning.losses import learn_from
from mlmistakes_lint.libraries.deep_learning.modules import TRAINING, extends, modules_of, set_mode
from mlmistakes_lint.libraries.deep_learning.monitors import monitored_by, note_plateau
from mlmistakes_lint.libraries.estimators.predicting import Stopping
from mlmistakes_lint.libraries.handlers import method, things
from mlmistakes_lint.libraries.tables.networks import LIGHTNING
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Number, Seq, contents, key_of, text_of
from mlmistakes_lint.values.moment import Loop

_TRAINERS = [f"{package}.Trainer" for package in LIGHTNING]
_STAGES = {
    "training": ("train", "train"),
    "validation": ("val", "validation"),
    "test": ("test", "test"),
    "predict": ("predict", "predict"),
}
"""How the names of each step's loader and of its hooks spell it."""

things([*_TRAINERS, *(f"{p}.{name}" for p in LIGHTNING for name in ("EarlyStopping", "ModelCheckpoint"))])
things("accelerate.Accelerator")


@method("prepare prepare_model unwrap_model gather gather_for_metrics", "accelerate.Accelerator")
def _prepared(walk: Walker, call: Call, accelerator: Thing) -> Value | None:
    if not call.args or not call.complete:
        return None
    if call.last_name == "prepare":
        walk.record(Handed(call.at, frozenset(call.args)))
    return call.args[0] if len(call.args) == 1 else Seq.of(call.args)


@method("backward", "accelerate.Accelerator")
def _accelerated_backward(walk: Walker, call: Call, accelerator: Thing) -> Value:
    learn_from(walk, call, call.arg(0, "loss") or NONE)
    return NONE


@method("save_hyperparameters", Instance)
def _hyperparameters(walk: Walker, call: Call, module: Instance) -> Value | None:
    """The constructor's arguments become `hparams`. So do the entries of a dict that it is given."""
    if not extends(module, *LIGHTNING):
        return None
    given: dict[Hashable, Value] = dict(walk.frame.scope.names.items())
    for each in call.args:
        given.update(each.entries if isinstance(each, Map) else {})
    walk.journal.write(module, module.attributes, "hparams", Thing("lightning.AttributeDict", call, given))
    return NONE


@method("load_from_checkpoint", Class)
def _from_checkpoint(walk: Walker, call: Call, cls: Class) -> Value | None:
    """The module comes with its weights, and in training mode."""
    if not any(base.name.startswith(LIGHTNING) for base in cls.foreign_bases()):
        return None
    arguments = new_call(walk, call.site, (), call.kwargs)
    arguments.complete = False
    module = instantiate(walk, cls, arguments)
    walk.record(Restored(walk.at(call.site), modules_of(module), loaded=True))
    return module


def _own(walk: Walker, call: Call, owner: Value | None, name: str, *args: Value) -> Value | None:
    """Call a hook, if the user's class has it."""
    has_hook = isinstance(owner, Instance) and owner.cls.find(name)
    return invoke_method(walk, owner, name, call.site, *args) if owner and has_hook else None


def _hook(walk: Walker, call: Call, trainer: Thing, module: Instance, name: str) -> None:
    for callback in (trainer.param("callbacks") or NONE).parts():
        _own(walk, call, callback, name, trainer, module)
    _own(walk, call, module, name)


def _run_epoch(
    walk: Walker, call: Call, trainer: Thing, module: Instance, stage: str, loader: Value | None
) -> None:
    """One batch through `training_step`, `validation_step` or the like, between that stage's hooks."""
    loader_name, hook_name = _STAGES[stage]
    owner, hook = call.arg(1, "datamodule"), f"{loader_name}_dataloader"
    hooked = _own(walk, call, owner, hook) or _own(walk, call, module, hook)
    unknown = Data.new(call.site) if isinstance(call.arg(None, "datamodule"), Data) else None
    loader = hooked or (None if isinstance(loader, Instance) else loader) or unknown
    if loader is None or loader is NONE:
        return
    contexts, mode = walk.contexts, module.attributes.get("training", TRAINING)
    walk.contexts += () if stage == "training" else (Thing("torch.no_grad"),)
    set_mode(walk, call.site, module, Const(stage == "training"))
    _hook(walk, call, trainer, module, f"on_{hook_name}_epoch_start")
    result = _own(walk, call, module, f"{stage}_step", any_item(walk, loader, call.site), walk.number())
    if stage == "training":
        learn_from(walk, call, (result.entries.get("loss") if isinstance(result, Map) else result) or NONE)
    _hook(walk, call, trainer, module, f"on_{hook_name}_epoch_end")
    set_mode(walk, call.site, module, TRAINING if stage == "training" else mode)
    walk.contexts = contexts


def _set_up(walk: Walker, call: Call, trainer: Thing, module: Instance, stage: str) -> None:
    walk.journal.write(module, module.attributes, "trainer", trainer)
    for owner in (call.arg(1, "datamodule"), module):
        _own(walk, call, owner, "prepare_data")
        _own(walk, call, owner, "setup", Const(stage))


def _optimise(walk: Walker, call: Call, trainer: Thing, module: Instance) -> None:
    """Lightning steps each optimiser for each batch and, unless told otherwise, each scheduler each epoch."""
    count = trainer.param("max_epochs") or walk.number()
    walk.journal.write(trainer, trainer.attributes, "max_epochs", count)
    batches = Number(Data.new(call.site).table.rows)
    walk.journal.write(trainer, trainer.attributes, "estimated_stepping_batches", batches)
    configured = list(contents(_own(walk, call, module, "configure_optimizers") or NONE))
    if "automatic_optimization" in module.attributes:
        return
    inner = optimisers.training_loops(walk, call.site, count)
    loops: dict[Hashable, tuple[Loop, ...]] = {"epoch": inner[:-1], "step": inner}
    for optimiser in filter(optimisers.is_known_optimiser, configured):
        at = walk.at(call.site)._replace(loops=loops["step"])
        moved = optimisers.modules_moved_by(optimiser)
        walk.record(Cleared(at, moved))
        walk.record(Stepped(at, optimiser, moved))
    settings = {
        each.entries[key]: each
        for each in configured
        for key in ("lr_scheduler", "scheduler")
        if isinstance(each, Map) and key in each.entries
    }
    for scheduler in dict.fromkeys(configured):
        told = settings.get(scheduler, Map({}))
        interval = key_of(told.entries.get("interval", Const("epoch")))
        if isinstance(scheduler, Thing) and scheduler.made and told.exact:
            if "monitor" in told.entries:
                note_plateau(walk, scheduler, text_of(told.entries["monitor"]))
            if interval in loops and key_of(told.entries.get("frequency", Const(1))) == 1:
                at = walk.at(scheduler.made.site)._replace(loops=loops[interval])
                optimisers.note_schedule(walk, at, scheduler)


@method("fit", *_TRAINERS)
def _fit(walk: Walker, call: Call, trainer: Thing) -> Value | None:
    module = call.arg(0, "model")
    if not isinstance(module, Instance):
        return None
    walk.journal.write(trainer, trainer.attributes, "model", module)
    _set_up(walk, call, trainer, module, "fit")
    _own(walk, call, module, "configure_callbacks")
    _optimise(walk, call, trainer, module)
    _run_epoch(walk, call, trainer, module, "training", call.arg(1, "train_dataloaders", "train_dataloader"))
    start = len(walk.flow.events)
    _run_epoch(walk, call, trainer, module, "validation", call.arg(2, "val_dataloaders"))
    scores = [event for event in walk.flow.events[start:] if isinstance(event, Score)]
    for score in scores:
        score.by = "training"
    for callback in contents(trainer.param("callbacks") or NONE):
        made = callback.made if isinstance(callback, Thing) else None
        if scores and made and "val" in str(monitored_by(made)):
            how: Stopping = "early stopping" if made.last_name == "EarlyStopping" else "checkpoint"
            walk.record(Choice(walk.at(call.site), how, scores[:1]))
    return NONE


@method("test validate predict", *_TRAINERS)
def _test(walk: Walker, call: Call, trainer: Thing) -> Value | None:
    module = call.arg(0, "model") or trainer.attributes.get("model")
    if not isinstance(module, Instance):
        return None
    _set_up(walk, call, trainer, module, call.last_name)
    stage = "validation" if call.last_name == "validate" else call.last_name
    _run_epoch(walk, call, trainer, module, stage, call.arg(1, "dataloaders", "test_dataloaders"))
    return Data.new(call.site)
