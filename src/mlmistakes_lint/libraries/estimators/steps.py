"""The list of a pipeline's steps, through which code may add and remove them."""

from dataclasses import dataclass

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.calls import invoke_method
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.protocol import named_steps
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Items, Seq, key_of


@dataclass(eq=False)
class Steps(Seq):
    pipeline: Estimator | None = None


def steps_of(pipeline: Estimator) -> Steps:
    names = {step: name for name, step in named_steps(pipeline).entries.items()}
    return Steps(
        Items(tuple(pair(Const(names.get(step)), step) for step in pipeline.inner)), pipeline=pipeline
    )


@method("append insert extend pop", Steps)
def _change(walk: Walker, call: Call, steps: Steps) -> Value:
    changed, pipeline = Seq(steps.items), steps.pipeline
    result = invoke_method(walk, changed, call.last_name, call.site, *call.args)
    pairs = [each.items.values for each in changed.parts() if isinstance(each, Seq) and each.items.values]
    if pipeline and pipeline.label.lower().endswith("pipeline"):
        known = pairs and len(pairs) == len(changed.items.values)
        walk.journal.set(pipeline, "role", "pipeline" if known else "unknown")
        walk.journal.set(pipeline, "inner", tuple(each[-1] for each in pairs) if known else ())
        walk.journal.set(pipeline, "attributes", {key_of(each[0]): each[-1] for each in pairs})
    return result
