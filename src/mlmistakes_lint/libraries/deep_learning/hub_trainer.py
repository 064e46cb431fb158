"""The `Trainer` of `transformers`, its relatives and its users' subclasses."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Presented
from mlmistakes_lint.events.models import Estimator, Score, Thing
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.objects import Bound, Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.bundles import as_bundle
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.estimators.predicting import (
    Examples,
    examples,
    fit_model,
    predict,
    scored,
    watch,
)
from mlmistakes_lint.libraries.estimators.protocol import SHADOW
from mlmistakes_lint.libraries.estimators.splitting import with_rows
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, key_of, marks_in
from mlmistakes_lint.values.table import Table

_TRAINER = "transformers.Trainer"
_TRAINERS = frozenset([_TRAINER, "transformers.Seq2SeqTrainer", "trl.SFTTrainer"])

things("transformers.TrainingArguments transformers.Seq2SeqTrainingArguments")


@function(_TRAINERS)
def _trainer(walk: Walker, call: Call) -> Value:
    return Estimator(_TRAINER, call, role="model")


@method("train evaluate predict", Instance, first=True)
def _inherited(walk: Walker, call: Call, own: Instance) -> Value | None:
    """A subclass is most often there for its own loss, and is made like any `Trainer`."""
    bases = (walk.semantics.canonical(base.name) for base in own.cls.foreign_bases())
    if _TRAINERS.isdisjoint(bases) or own.made is None or (own.cls.find("__init__") and own.made.args):
        return None
    trainer = own.attributes.setdefault(SHADOW, _trainer(walk, own.made))
    return replay(walk, call.site, trainer, call.name, *call.args, **call.kwargs)


def _examples(walk: Walker, call: Call, given: Value) -> Examples:
    """The model takes its labels out of a dataset by itself."""
    if not isinstance(given, Data):
        return examples(walk, call, as_bundle(walk, given, call.site) or given, None)
    table = with_rows(walk, given, call).table
    name = "labels" if "labels" in table.columns.named else "label"
    features = table.columns.drop(["label", "labels"]).some()
    return table.having(features), table.having(table.columns.select([name]))


def _evaluation_set(walk: Walker, call: Call, trainer: Estimator, given: Value) -> Examples | None:
    if isinstance(given, Const | Map) or trainer.made is None:
        return None
    features, labels = _examples(walk, call, given)
    made = trainer.made
    site = made.arg_site(4, "eval_dataset") or made.site
    at = (
        walk.at(site)._replace(when=made.at.when).assuming(Guess(site, "these rows are meant to be held out"))
    )
    return features.knowing(Presented(at, "validation")), labels


def _outputs(call: Call, predicted: Table, labels: Table | None, **more: Value) -> Thing:
    """A named tuple that begins with the logits and the labels."""
    truth = Data(labels, "array") if labels else Data.new(call.site)
    named = {"predictions": Data(predicted, "array"), "label_ids": truth, **more}
    fields: dict[Hashable, Value] = {**dict(enumerate(named.values())), **dict(named.items())}
    return Thing("transformers.PredictionOutput", call, fields)


def _own_metrics(
    walk: Walker, call: Call, trainer: Estimator, predicted: Table, labels: Table | None
) -> Value:
    compute = trainer.param("compute_metrics")
    if not isinstance(compute, Function | Bound):
        return NONE
    return invoke(walk, compute, call.site, _outputs(call, predicted, labels))


@method("train", _TRAINER)
def _train(walk: Walker, call: Call, trainer: Estimator) -> Value:
    """A subclass is made once, so each of its sets may still be one of several."""
    sets = trainer.param("train_dataset", 3) or Data.new(call.site), trainer.param("eval_dataset", 4) or NONE
    return walk.in_each_case(sets, lambda each: _train_on(walk, call, trainer, *each), call.site)


def _train_on(walk: Walker, call: Call, trainer: Estimator, training: Value, evaluation: Value) -> Value:
    fit = fit_model(walk, call, trainer, *_examples(walk, call, training))
    settings = trainer.param("args", 1)
    keeps_best, strategy, older = (
        key_of((settings.param(name) if isinstance(settings, Thing) else None) or NONE)
        for name in ("load_best_model_at_end", "eval_strategy", "evaluation_strategy")
    )
    evaluates = keeps_best is True or not {strategy, older} <= {None, "no"}
    if evaluates and (watched := _evaluation_set(walk, call, trainer, evaluation)):
        watch(walk, call, fit, [watched], "checkpoint" if keeps_best is True else None)
        start, logits = len(walk.flow.events), Column(marks=frozenset(fit.watched), form=None)
        _own_metrics(walk, call, trainer, watched[0].having(Columns.one(logits)), watched[1])
        for event in walk.flow.events[start:]:
            if isinstance(event, Score):
                event.by = "training"
    return Data.new(call.site)


@method("evaluate predict", _TRAINER)
def _evaluate(walk: Walker, call: Call, trainer: Estimator) -> Value:
    given = call.arg(0, "eval_dataset", "test_dataset") or NONE
    if given is not NONE:
        return _judge(walk, call, trainer, None if isinstance(given, Map) else _examples(walk, call, given))
    own = [trainer.param("eval_dataset", 4) or NONE]
    return walk.in_each_case(
        own, lambda each: _judge(walk, call, trainer, _evaluation_set(walk, call, trainer, *each)), call.site
    )


def _judge(walk: Walker, call: Call, trainer: Estimator, judged: Examples | None) -> Value:
    if judged is None:
        return Data.new(call.site)
    features, labels = judged
    predicted = predict(walk, call, trainer, features, "unknown").table
    score = scored(walk, call, predicted, labels)
    score.table = score.table.marked(marks_in(_own_metrics(walk, call, trainer, predicted, labels)))
    return score if call.last_name == "evaluate" else _outputs(call, predicted, labels, metrics=score)
