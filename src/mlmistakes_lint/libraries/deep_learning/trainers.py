"""Libraries that run a training loop, or a part of one, for the user: Lightning, Accelerate, optimisers."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Choice, Score, Thing
from mlmistakes_lint.interpreter.calls import invoke, invoke_method
from mlmistakes_lint.interpreter.containers import any_item
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.forward_passes import set_mode
from mlmistakes_lint.libraries.deep_learning.losses import learn_from
from mlmistakes_lint.libraries.handlers import method, things
from mlmistakes_lint.libraries.tables.networks import OPTIMISERS
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Seq, contents

_LIGHTNING = ("pytorch_lightning", "lightning")
_TRAINERS = [f"{package}.Trainer" for package in _LIGHTNING]


things([*_TRAINERS, *(f"{p}.{name}" for p in _LIGHTNING for name in ("EarlyStopping", "ModelCheckpoint"))])


@method("step", *(f"torch.{name}" for name in sorted(OPTIMISERS)))
def _step(walk: Walker, call: Call, optimiser: Thing) -> Value:
    closure = call.arg(0, "closure")
    return invoke(walk, closure, call.site) if closure else NONE


@method("prepare prepare_model unwrap_model gather gather_for_metrics", "accelerate.Accelerator")
def _prepared(walk: Walker, call: Call, accelerator: Thing) -> Value | None:
    if not call.args or not call.complete:
        return None
    return call.args[0] if len(call.args) == 1 else Seq.of(call.args)


things("accelerate.Accelerator")


@method("backward", "accelerate.Accelerator")
def _accelerated_backward(walk: Walker, call: Call, accelerator: Thing) -> Value:
    learn_from(walk, call, call.arg(0, "loss") or NONE)
    return NONE


def _own(walk: Walker, call: Call, owner: Value | None, name: str, *args: Value) -> Value | None:
    """Call a hook, if the user's class has it."""
    has_hook = isinstance(owner, Instance) and owner.cls.find(name)
    return invoke_method(walk, owner, name, call.site, *args) if owner and has_hook else None


def _run_step(walk: Walker, call: Call, module: Instance, stage: str, loader: Value | None) -> Value | None:
    """One batch through `training_step`, `validation_step` or `test_step`."""
    hook = {"training": "train", "validation": "val"}.get(stage, stage) + "_dataloader"
    data_module = call.arg(1, "datamodule")
    hooked = _own(walk, call, data_module, hook) or _own(walk, call, module, hook)
    loader = hooked or (None if isinstance(loader, Instance) else loader)
    if loader is None or loader is NONE:
        return None
    set_mode(walk, module, Const(stage == "training"))
    return _own(walk, call, module, f"{stage}_step", any_item(walk, loader, call.site), walk.number())


def _set_up(walk: Walker, call: Call, module: Instance, stage: str) -> None:
    for owner in (call.arg(1, "datamodule"), module):
        _own(walk, call, owner, "prepare_data")
        _own(walk, call, owner, "setup", Const(stage))


@method("fit", *_TRAINERS)
def _fit(walk: Walker, call: Call, trainer: Thing) -> Value | None:
    module = call.arg(0, "model")
    if not isinstance(module, Instance):
        return None
    walk.journal.write(trainer, trainer.attributes, "model", module)
    _set_up(walk, call, module, "fit")
    loss = _run_step(walk, call, module, "training", call.arg(1, "train_dataloaders", "train_dataloader"))
    learn_from(walk, call, (loss.entries.get("loss") if isinstance(loss, Map) else loss) or NONE)
    start = len(walk.flow.events)
    _run_step(walk, call, module, "validation", call.arg(2, "val_dataloaders"))
    scores = [event for event in walk.flow.events[start:] if isinstance(event, Score)]
    for score in scores:
        score.by = "training"
    for callback in contents(trainer.param("callbacks") or NONE):
        made = callback.made if isinstance(callback, Thing) else None
        if scores and made and "val" in str(made.constant(None, "monitor")):
            how = "early stopping" if made.last_name == "EarlyStopping" else "checkpoint"
            walk.record(Choice(walk.at(call.site), how, scores[:1]))  # type: ignore[arg-type]
    set_mode(walk, module, Const(True))
    return NONE


@method("test validate", *_TRAINERS)
def _test(walk: Walker, call: Call, trainer: Thing) -> Value | None:
    module = call.arg(0, "model") or trainer.attributes.get("model")
    if not isinstance(module, Instance):
        return None
    mode = module.attributes.get("training", Const(True))
    _set_up(walk, call, module, call.last_name)
    stage = "test" if call.last_name == "test" else "validation"
    _run_step(walk, call, module, stage, call.arg(1, "dataloaders", "test_dataloaders"))
    set_mode(walk, module, mode)
    return Data.new(call.site)
