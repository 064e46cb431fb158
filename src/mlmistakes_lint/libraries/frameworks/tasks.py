"""Prefect and Airflow: tasks run in the order in which the code makes them, and hand on their results."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from mlmistakes_lint.events.calls import Call, Displayed
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter import folding
from mlmistakes_lint.interpreter.calls import call_value, follow, new_call
from mlmistakes_lint.interpreter.containers import any_item, get_item
from mlmistakes_lint.interpreter.objects import Bound, Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.hosting import decorator, decorators_of, not_given
from mlmistakes_lint.libraries.io.saving import snapshot
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.configured import named_hole
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Map, Seq, Text, key_of

_FUTURE = "prefect.Future"
_TASK_INSTANCE = "airflow.TaskInstance"
_RETURNED = "return_value"
_TEMPLATE = re.compile(r"\{\{\s*(.*?)\s*\}\}")
_PULL = re.compile(
    r"""\{\{\s*\w+\.xcom_pull\((?:task_ids=)?["']([^"']+)["'](?:,\s*key=["']([^"']+)["'])?\)\s*\}\}"""
)

things("prefect.task prefect.flow airflow.task")


def _is_a_task(walk: Walker, action: Function) -> bool:
    return any(each.name.startswith(("prefect.", "airflow.")) for each in decorators_of(walk, action))


def _result(value: Value) -> Value:
    """What a future will give."""
    if isinstance(value, Seq) and any(isinstance(each, Thing) for each in value.parts()):
        return Seq(value.items._replace(values=tuple(map(_awaited, value.parts()))), value.kind)
    return _awaited(value)


def _awaited(value: Value) -> Value:
    return value.attributes["result"] if isinstance(value, Thing) and value.name == _FUTURE else value


@decorator("prefect.task prefect.flow")
def _prefect_task(walk: Walker, call: Call, task: Function, made: Thing) -> None:
    call.args = list(map(_result, call.args))
    call.kwargs = {name: _result(value) for name, value in call.kwargs.items() if name != "wait_for"}


@method("submit fn", Function)
def _submit(walk: Walker, call: Call, task: Function) -> Value | None:
    if not _is_a_task(walk, task):
        return None
    result = call_value(walk, task, new_call(walk, call.site, call.args, call.kwargs))
    return result if call.last_name == "fn" else Thing(_FUTURE, call, {"result": result})


@method("map", Function)
def _map(walk: Walker, call: Call, task: Function) -> Value | None:
    """One run stands for those on all the items of each list."""
    if not _is_a_task(walk, task):
        return None
    items = [any_item(walk, each, call.site) if isinstance(each, Seq) else each for each in call.arguments]
    kwargs = dict(zip(call.kwargs, items[len(call.args) :], strict=True))
    run = new_call(walk, call.site, items[: len(call.args)], kwargs)
    return Seq.of([Thing(_FUTURE, call, {"result": call_value(walk, task, run)})], exact=False)


@method("result", _FUTURE)
def _wait(walk: Walker, call: Call, future: Thing) -> Value:
    return _awaited(future)


@method("with_options override", Function)
def _reconfigured(walk: Walker, call: Call, task: Function) -> Value | None:
    return task if _is_a_task(walk, task) else None


@method("partial", Function)
def _partial(walk: Walker, call: Call, task: Function) -> Value | None:
    return Bound(task, (), dict(call.kwargs)) if _is_a_task(walk, task) else None


@method("expand", Function, Bound)
def _expand(walk: Walker, call: Call, task: Value) -> Value:
    """One task stands for all that are mapped over a list."""
    given = {name: any_item(walk, value, call.site) for name, value in call.kwargs.items()}
    return Seq.of([call_value(walk, task, new_call(walk, call.site, (), given))], exact=False)


@dataclass
class _XComs(Mutable):
    """What tasks have pushed, by task and key."""

    values: dict[tuple[Hashable, Hashable], Value] = field(default_factory=dict)
    born: int = 0


def _push(walk: Walker, task: Hashable, key: Hashable, value: Value) -> None:
    store = walk.state(_XComs)
    walk.journal.write(store, store.values, (task, key), snapshot(value))


def _pull(walk: Walker, call: Call, task: Hashable, key: Hashable) -> Value:
    """Without a task, it is the one that has pushed under the key."""
    pushed = walk.state(_XComs).values
    found = [value for (by, under), value in pushed.items() if under == key and task in (by, None)]
    if not found and isinstance(results := pushed.get((task, _RETURNED)), Map):
        return snapshot(get_item(walk, results, [Const(key)], call.site))
    return snapshot(found[0]) if len(found) == 1 else Data.new(call.site)


def _with_context(action: Function, call: Call, task: Hashable) -> None:
    """Add what Airflow passes to a function that asks for it."""
    wanted = {each.name.value for each in not_given(action, call)}
    instance = Thing(_TASK_INSTANCE, None, {"task_id": Const(task)})
    names = [name for name in ("ti", "task_instance") if name in wanted or action.node.params.star_kwarg]
    call.kwargs = {**dict.fromkeys(names, instance), **call.kwargs}
    call.complete = call.complete and not action.node.params.star_kwarg


@decorator("airflow.task")
def _airflow_task(walk: Walker, call: Call, task: Function, made: Thing) -> Value:
    name = key_of(made.param("task_id") or Const(task.name))
    _with_context(task, call, name)
    return _finished(walk, call, name, follow(walk, task, call))


def _finished(walk: Walker, call: Call, task: Hashable, result: Value) -> Value:
    """What a task returns is pushed, and shown in its log."""
    _push(walk, task, _RETURNED, result)
    walk.record(Displayed(walk.at(call.site), result))
    return result


@function("airflow.PythonOperator airflow.BranchPythonOperator airflow.ShortCircuitOperator")
def _operator(walk: Walker, call: Call) -> Value | None:
    action, task = call.arg(None, "python_callable"), key_of(call.arg(None, "task_id") or Text(HOLE))
    args, kwargs = call.arg(None, "op_args") or Seq.of(()), call.arg(None, "op_kwargs") or Map({})
    if not (isinstance(action, Function) and isinstance(args, Seq) and isinstance(kwargs, Map)):
        return None
    named = {name: _rendered(walk, call, each) for name, each in kwargs.entries.items() if type(name) is str}
    run = new_call(walk, call.site, [_rendered(walk, call, each) for each in args.parts()], named)
    run.complete = args.items.exact and kwargs.exact
    _with_context(action, run, task)
    result = _finished(walk, call, task, call_value(walk, action, run))
    return Thing(call.name, call, {"output": result})


def _rendered(walk: Walker, call: Call, value: Value) -> Value:
    """A template is the same text wherever it stands in one run."""
    if not (isinstance(value, Const) and isinstance(value.value, str) and "{{" in value.value):
        return value
    if pull := _PULL.fullmatch(value.value):
        return _pull(walk, call, pull[1], pull[2] or _RETURNED)
    return folding.text(_TEMPLATE.sub(lambda match: named_hole(match[1]), value.value))


@method("xcom_push", _TASK_INSTANCE)
def _xcom_push(walk: Walker, call: Call, instance: Thing) -> Value:
    _push(walk, key_of(instance.attributes["task_id"]), call.constant(0, "key"), call.arg(1, "value") or NONE)
    return NONE


@method("xcom_pull", _TASK_INSTANCE)
def _xcom_pull(walk: Walker, call: Call, instance: Thing) -> Value:
    return _pull(walk, call, call.constant(0, "task_ids"), call.constant(2, "key", default=_RETURNED))
