"""CausalML's uplift trees, which take the treatment between the features and the outcome."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.predicting import examples
from mlmistakes_lint.libraries.estimators.protocol import fit
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.values.base import Value


@method("fit", "causalml.UpliftTreeClassifier", "causalml.UpliftRandomForestClassifier")
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    fit(walk, call, model, *examples(walk, call, call.arg(0, "X"), call.arg(2, "y")))
    return model
