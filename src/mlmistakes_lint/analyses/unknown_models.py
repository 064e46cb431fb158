"""Training that only names show, and where the thing that is trained comes from."""

from collections.abc import Iterator

from mlmistakes_lint.analyses.remedies import by_eye, call_at, declarable, for_model, past_describing, to_know
from mlmistakes_lint.analyses.trail_ends import End
from mlmistakes_lint.events.calls import Call, Escaped
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Estimator, Fit, Prediction, Thing
from mlmistakes_lint.events.networks import Backward
from mlmistakes_lint.heuristics import training as names
from mlmistakes_lint.project.specs import is_class
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import kind, method_of, name_of, receiver_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data
from mlmistakes_lint.values.moment import Caller, Event

_OF_UNKNOWN_KIND = "it is not known what kind of model `{}` is"
_AT_RUN_TIME = by_eye("describes a model that is chosen as the code runs")


def unknown_trainings(flow: Flow) -> Iterator[tuple[Event, End]]:
    """Calls that seem to train, and gradients of a network that the walk did not see run."""
    fitted = {site for fit in flow.all(Fit) for site in (fit.site, *fit.at.callers)}
    for step in flow.all(Backward):
        if not (step.predictions or step.site in fitted):
            reason = "the loss in `{}` is not seen to come from a network that the linter knows"
            yield step, End(step.site, reason, by_eye())
    # The name of a function of the project has no dot: its own fits count, wherever it is walked.
    handing = {each.time for each in flow.all(Escaped) if "." in each.name and names.says_training(each.name)}
    setup = None
    for call in flow.all(Call):
        name = _name(call)
        if names.sets_up_an_experiment(name, call.kwargs):
            setup = call
        elif setup and names.trains_in_an_experiment(name):
            reason = "it trains on the rows that `{}` was given, which the library splits by itself"
            yield call, End(setup.site, reason, by_eye())
        elif (call.time in handing or _trains(flow, call, name)) and call.site not in fitted:
            yield call, _end_of_training(flow, call)


def _name(call: Call) -> str:
    """A function that an `import *` brings is known only by how it is written."""
    callee = call.receiver if call.name == ".__call__" else None
    return name_of(_undefined(callee)) or call.last_name


def _undefined(value: Value | None) -> Site | None:
    """The first use of a name that nothing is seen to define, if this is its value."""
    datasets = value.table.rows.datasets if isinstance(value, Data) and value.unknown else ()
    return next(
        (each.site for each in datasets if kind(each.site) == "Name" and not each.is_a_parameter), None
    )


def _trains(flow: Flow, call: Call, name: str) -> bool:
    """Its name says so, and rows or a model are in sight."""
    if not (names.says_training(name) or names.says_learning(name)):
        return False
    if _is_a_trainer(call.receiver):
        return call.is_unknown and name == "fit"
    if not (isinstance(call.receiver, Data) or declarable(call)):
        return False
    made = _makers(flow).get(call.receiver)
    if made and name in ("train", "fit") and names.is_trainer(made.last_name):
        return True  # It was given its data as it was made.
    data = [each for each in call.arguments if isinstance(each, Data)]
    return bool(
        (call.tables and (names.says_learning(name) or call.name == ".__call__"))
        or any(names.holds_training_rows(key) and value in data for key, value in call.kwargs.items())
        or (made and names.is_a_model_class(made.last_name) and len(data) > 1 and not name.startswith("fit"))
    )


def _is_a_trainer(value: Value | None) -> bool:
    """A known one, which runs the steps of the model that it is handed."""
    return type(value) is Thing and names.is_trainer(value.name.rpartition(".")[2])


@query
def _makers(flow: Flow) -> dict[Value | None, Call]:
    """The first call that gave each unknown value."""
    return {call.result: call for call in reversed(flow.all(Call)) if isinstance(call.result, Data)}


@query
def _handings(flow: Flow) -> dict[Value | None, list[Call]]:
    """The calls that hand rows to each unknown value."""
    found: dict[Value | None, list[Call]] = {}
    for call in flow.all(Call):
        if isinstance(call.receiver, Data) and call.receiver.kind is None and call.tables:
            found.setdefault(call.receiver, []).append(call)
    return found


def _uses(flow: Flow, training: Call) -> list[Call]:
    models = dict.fromkeys((training.receiver, training.result))
    calls = (call for model in models for call in _handings(flow).get(model, ()))
    return [call for call in calls if call.time > training.time and call.name != training.name]


def unknown_model(flow: Flow, fit: Fit) -> End:
    """What is fitted is only taken for a model, by the name of its method."""
    call = fit.call
    if call and isinstance(call.receiver, Data):
        return _end_of_training(flow, call)
    if call and fit.model.name != "model":  # It is that of a class of the project.
        return _end_of_own_class(flow, fit, call)
    return End(_trained(fit.site), _OF_UNKNOWN_KIND, _AT_RUN_TIME)


def _end_of_own_class(flow: Flow, fit: Fit, call: Call) -> End:
    """An entry takes the place of all its methods, so it helps only where the code itself asks to predict."""
    name, depth = fit.model.name, len(fit.at.callers)
    uses = [
        each.call
        for each in flow.all(Prediction)
        if each.model is fit.model and each.call and each.call.tables and not _is_in_a_method(each, depth)
    ]
    remedy = f"if it trains on all the rows that it gets, {for_model(name, call, uses)}"
    reason = f"the rows are not followed through `{{}}` of the project's class `{name}`"
    return End(fit.site, reason, remedy if uses and call.tables else by_eye())


def _is_in_a_method(event: Event, depth: int) -> bool:
    return any(isinstance(each, Caller) and each.members for each in event.at.callers[depth:])


def _trained(call: Site) -> Site:
    return receiver_of(call) if method_of(call) else call


def _end_of_training(flow: Flow, call: Call) -> End:
    model = call.receiver
    if _is_a_trainer(model) and (given := call.arg_site(0, "model")):
        reason = "`{}` is not seen to be of a class of the project, so its steps are not followed"
        return End(given, reason, by_eye("describes the steps of such a model"))
    if any(isinstance(each, Estimator) for each in call.arguments):
        reason = "the linter does not know `{}`"
        return End(call.site, reason, by_eye("describes a call that trains a model which it is handed"))
    if model is None:
        remedy = for_model(call.dotted, call, _uses(flow, call)) if declarable(call) else by_eye()
        return End(call.site, f"the linter does not know the function `{call.dotted}`", remedy)
    if not isinstance(model, Data):
        return End(call.site, f"the linter does not know this object's method `{call.last_name}`", by_eye())
    if made := declarable(_makers(flow).get(model)):
        what = "class" if is_class(made.dotted) else "function"
        reason = f"the linter does not know the {what} `{made.dotted}`, which makes the model in `{{}}`"
        return End(made.site, reason, for_model(made.dotted, call, _uses(flow, call)))
    return _end_of_value(flow, model, call)


def _end_of_value(flow: Flow, model: Data, call: Call) -> End:
    """Follows what is trained back through the unknown values that it was taken from."""
    steps = [model]
    while isinstance(source := _source(flow, steps[-1]), Data) and source not in steps:
        steps.append(source)
    datasets = [each for step in steps for each in step.table.rows.datasets]
    if given := next((each for each in datasets if each.is_a_parameter), None):
        return End(given.site, "what it trains comes from `{}`, whose value is not known", to_know(given))
    if lost := next((each for each in datasets if each.lost), None):
        return End(lost.site, f"`{_trained(call.site).brief}` may be one of several models", _AT_RUN_TIME)
    if unbound := _undefined(steps[-1]):
        remedy = (
            past_describing(call, _uses(flow, call)) or "import it by name from the module that defines it"
        )
        return End(unbound, "what it trains comes from `{}`, whose definition is not found", remedy)
    made = _makers(flow).get(model)
    origin = made.site if made else datasets[0].site if datasets and model.unknown else call.site
    if origin == call.site:
        return End(_trained(origin), _OF_UNKNOWN_KIND, _AT_RUN_TIME)
    if call_at(flow, origin) and not any(each.loaded for each in datasets):
        return End(origin, "it is not known what kind of model `{}` gives", _AT_RUN_TIME)
    return End(origin, "what it trains comes from `{}`, whose value is not known", by_eye("gives it a value"))


def _source(flow: Flow, value: Data) -> Value | None:
    made = _makers(flow).get(value)
    return made.receiver if made else value.owner[0] if value.owner else None
