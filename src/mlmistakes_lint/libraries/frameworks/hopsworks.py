"""The feature views of Hopsworks, which read a table and split it in one call."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Split
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.splitting import part
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Seq


@method("train_test_split train_validation_test_split", Data, first=True)
def _split_view(walk: Walker, call: Call, view: Data) -> Value | None:
    """The features of each side, and then their labels. Sides that are picked by dates may overlap."""
    sides = 3 if "validation" in call.last_name else 2
    share = call.arg(sides - 2, "test_size") or NONE
    if not call.dotted.startswith(("hopsworks.", "hsfs.")) or share is NONE:
        return None
    features = Data.new(call.site).table
    labels = features.having(Data.new(call.site).table.columns)
    # The package says what the method does, so that is no guess from its name.
    at = call.at._replace(basis=tuple(guess for guess in call.at.basis if guess.site != call.site))
    split = Split(at, "holdout", call.last_name, random=True, sides=sides, call=call)
    tables = part(walk, split, [features, labels], ("holdout", object()))
    return Seq.of(Data(side, "frame") for each in tables for side in each)
