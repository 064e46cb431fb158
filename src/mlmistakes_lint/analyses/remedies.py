"""What would make a model traced. An entry is spelled as it goes under `[tool.mlmistakes-lint]`."""

import json
import sys
from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import model_given
from mlmistakes_lint.project.specs import is_dotted
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.rows import Dataset

_LIKE_A_SPLIT = "gives both sides of each table, as `train_test_split` does"
_USUAL_JUDGES = ("predict", "predict_proba", "decision_function", "score", "evaluate")
_USUAL_FITS = ("fit", "partial_fit", "fit_generator", "train_on_batch")


def by_eye(what: str = "describes that") -> str:
    return f"no setting {what}, so review the split by eye"


TO_SPLIT = f"move the split into a function that {_LIKE_A_SPLIT}, and list that under `splitters`"


@query
def _calls(flow: Flow) -> dict[Site, Call]:
    return {call.site: call for call in flow.all(Call)}


def call_at(flow: Flow, site: Site) -> Call | None:
    return _calls(flow).get(site)


def declarable(call: Call | None) -> Call | None:
    """The call, if it lacks an entry and one can name it. `getattr` and the like are no library's."""
    if not (call and call.is_unknown and "." in call.dotted and is_dotted(call.dotted)):
        return None
    return None if call.dotted.partition(".")[0] in sys.stdlib_module_names else call


def _setting(key: str, name: str) -> str:
    return f'add `{key} = ["{name}"]` to the settings'


def _entry(kind: str, name: str, **keys: object) -> str:
    pairs = {"names": [name], **{key: value for key, value in keys.items() if value}}
    fields = ", ".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in pairs.items())
    return f"add `library.{kind} = [{{{fields}}}]` to the settings"


def to_know(dataset: Dataset) -> str:
    """For a value that the walk does not know."""
    if dataset.is_a_parameter:
        return "call its function from the checked code, with arguments that are made there"
    return by_eye("gives it a value")


def for_rows(flow: Flow, site: Site) -> str:
    """For unknown code that the rows come out of. The entry depends on what goes in, and on how many tables
    come out."""
    if not (call := declarable(call_at(flow, site))):
        return by_eye()
    name, tables, results = call.dotted, list(call.tables), _results(call)
    if all(each.site != site for each in flow.all(Escaped)):  # No rows go in.
        return (
            f"if it loads rows, {_setting('loaders', name)}" if results == 1 else _for_several(name, results)
        )
    if tables and results == 2 * len(tables):
        return f"if it {_LIKE_A_SPLIT}, {_setting('splitters', name)}"
    if len(tables) != 1 or results != 1:
        return by_eye("describes a call with these arguments and results")
    keeping = _entry("pass-through", name, data=tables[0], keeps="rows")
    if tables[0] != 0:
        return f"if it gives back the rows that it gets and learns nothing from them, {keeping}"
    return (
        f"if it gives back the rows that it gets, {keeping}, or list it under `transformers` if it learns "
        "from them as a scaler does"
    )


def _for_several(name: str, results: int) -> str:
    if results > 2:
        return by_eye("describes a call that makes several sets of rows at once")
    return f"if it loads one set of rows, {_entry('loader', name, gives='anything')}"


def _results(call: Call) -> int:
    """How many names its result is unpacked into."""
    parent = call.site.parent
    targets = getattr(parent.node, "targets", ()) if parent else ()
    return len(getattr(targets[0].target, "elements", (None,))) if targets else 1


def for_step(fitting: Call) -> str:
    name = fitting.dotted.rpartition(".")[0]
    return f"if it does, {_setting('transformers', name)}" if "." in name and is_dotted(name) else by_eye()


def for_judge(call: Call | None) -> str:
    """For unknown code that is handed a model."""
    call = declarable(call)
    if call and call.tables and model_given(call) and call.last_name not in _USUAL_JUDGES:
        return f"if it scores the model on the rows that it gets, {_entry('metric', call.dotted)}"
    return "no setting describes that, so score the model on held-out rows in the checked code"


def past_describing(training: Call, uses: Sequence[Call]) -> str | None:
    """Why no entry for a model would help. `uses` are the other calls that hand it rows."""
    tables = training.tables.values()
    if uses:
        return None
    if training.at.loops and any(isinstance(each, Data) and each.table.grain == "row" for each in tables):
        return by_eye("describes learning row by row")
    unscored = f"nothing is seen to score it, and {by_eye('describes a library that does so by itself')}"
    return None if tables else unscored


def for_model(name: str, training: Call, uses: Sequence[Call]) -> str:
    """For the class or the function of that name."""
    judges, fit = [each.last_name for each in uses], training.last_name
    entry = _entry(
        "model",
        name,
        fit=training.dotted != name and fit not in _USUAL_FITS and fit,
        predict=not any(each in _USUAL_JUDGES for each in judges) and next(iter(judges), None),
    )
    return past_describing(training, uses) or (
        entry if uses else f"{entry}, and score the model on held-out rows"
    )
