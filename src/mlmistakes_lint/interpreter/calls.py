"""Calls: the user's functions and classes are followed, and all others go to their handlers."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

import libcst as cst

from mlmistakes_lint.events.calls import UNFOLLOWED, Call, Unfollowed
from mlmistakes_lint.interpreter import sets
from mlmistakes_lint.interpreter.following import may_learn, within_bounds
from mlmistakes_lint.interpreter.names import own_attribute
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Instance, Method, Scope, Super
from mlmistakes_lint.interpreter.walker import Frame, Walker, first_undecided
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import computed
from mlmistakes_lint.values.joins import join
from mlmistakes_lint.values.kinds import (
    HOLE,
    NONE,
    Bundle,
    Const,
    Data,
    Either,
    Items,
    Map,
    Ref,
    Seq,
    Text,
)
from mlmistakes_lint.values.moment import Caller

Handler = Callable[[Walker, Call], Value | None]
"""Gives a call's result, or None to leave the call to whatever would handle it otherwise."""
H = TypeVar("H", bound=Handler)

_INDIFFERENT = ("builtins.isinstance", "builtins.bool", "builtins.print", "builtins.dict")
_BUILTIN: dict[tuple[type | None, str], Handler] = {}


def builtin(names: str, *receivers: type) -> Callable[[H], H]:
    """Register the handler of built-in functions, or of methods of built-in types."""

    def register(handler: H) -> H:
        for name in names.split():
            for receiver in receivers or (None,):
                _BUILTIN[receiver, f".{name}" if receiver else f"builtins.{name}"] = handler
        return handler

    return register


def new_call(
    walk: Walker, site: Site, args: Sequence[Value], kwargs: Mapping[str, Value] | None = None
) -> Call:
    return Call(walk.at(site), "", args, kwargs or {})


def invoke(walk: Walker, callee: Value, site: Site, *args: Value) -> Value:
    """Call something on a library's behalf, as `map` or `apply` does."""
    return call_value(walk, callee, new_call(walk, site, args))


def invoke_method(walk: Walker, receiver: Value, name: str, site: Site, *args: Value) -> Value:
    return call_method(walk, receiver, name, new_call(walk, site, args))


def _again(walk: Walker, call: Call, bound: Bound | None = None) -> Call:
    """A new event for the same call, with any arguments that were bound beforehand."""
    args = (*bound.args, *call.args) if bound else call.args
    kwargs = {**bound.kwargs, **call.kwargs} if bound else call.kwargs
    return Call(walk.at(call.site), call.name, args, kwargs, complete=call.complete, use=call.use)


def _needs_cases(call: Call, callee: Value) -> bool:
    """Whether an argument is one of several objects, and what the call does depends on which."""
    indifferent = isinstance(callee, Ref) and callee.name in _INDIFFERENT
    return not indifferent and first_undecided(call.arguments) is not None


def _in_each_case(walk: Walker, call: Call, make: Callable[[Call], Value]) -> Value:
    def case(arguments: Sequence[Value]) -> Value:
        again, count = _again(walk, call), len(call.args)
        again.args, again.kwargs = arguments[:count], dict(zip(call.kwargs, arguments[count:], strict=True))
        return make(again)

    return walk.in_each_case(call.arguments, case, call.site)


def call_value(walk: Walker, callee: Value, call: Call) -> Value:
    callee = walk.force(callee, call.site)
    if isinstance(callee, Function):
        declared = walk.semantics.declared(walk, callee)
        return call_value(walk, declared, call) if declared else enter(walk, callee, call)
    if isinstance(callee, Bound):
        return call_value(walk, callee.function, _again(walk, call, callee))
    if isinstance(callee, Class):
        declared = walk.semantics.declared(walk, callee)
        if declared:
            return call_value(walk, declared, call)
        return walk.semantics.hosted(walk, callee, call) or instantiate(walk, callee, call)
    if isinstance(callee, Method):
        return call_method(walk, callee.receiver, callee.name, call)
    if isinstance(callee, Instance):
        return call_method(walk, callee, "__call__", call)
    if isinstance(callee, Either):
        return walk.for_each(callee, lambda one: call_value(walk, one, _again(walk, call)), call.site)
    if _needs_cases(call, callee):
        return _in_each_case(walk, call, lambda each: call_value(walk, callee, each))
    if isinstance(callee, Ref):
        call.name = walk.semantics.canonical(callee.name)
    else:
        call.name, call.receiver = ".__call__", callee
    walk.record(call)
    return _ended(walk, call, _built_in(walk, call, None) or walk.semantics.call(walk, callee, call))


def call_method(walk: Walker, receiver: Value, name: str, call: Call) -> Value:
    call.name = f".{name}"
    if own := own_attribute(walk, receiver, name, call.site):
        if isinstance(receiver, Instance) and (known := walk.semantics.before_method(walk, receiver, call)):
            return known
        result = call_value(walk, own, call)
        if isinstance(receiver, Instance) and isinstance(own, Bound):
            return walk.semantics.after_method(walk, receiver, call, result)
        return result
    if isinstance(receiver, Either):
        return walk.for_each(
            receiver, lambda one: call_method(walk, one, name, _again(walk, call)), call.site
        )
    if not isinstance(receiver, Seq | Map) and _needs_cases(call, receiver):
        return _in_each_case(walk, call, lambda each: call_method(walk, receiver, name, each))
    call.receiver = receiver.instance if isinstance(receiver, Super) else receiver
    call.table = receiver.table if isinstance(receiver, Data) else None
    walk.record(call)
    kind = Const if isinstance(receiver, Const) else type(receiver)
    result = _built_in(walk, call, kind) or walk.semantics.call_method(walk, call.receiver, call)
    return _ended(walk, call, result)


def _ended(walk: Walker, call: Call, result: Value) -> Value:
    call.result = sets.result_of(walk, call, result)
    walk.makers.setdefault(call.result, call)
    return call.result


def _built_in(walk: Walker, call: Call, receiver: type | None) -> Value | None:
    handler = _BUILTIN.get((receiver, call.name))
    result = handler(walk, call) if handler else None
    if result is None or receiver in (Seq, Map):
        return result
    return computed(result, call.name, (call.receiver, *call.args))


def instantiate(walk: Walker, cls: Class, call: Call) -> Instance:
    instance = Instance(cls, made=call)
    if isinstance(cls.find("__init__"), Function):
        call_method(walk, instance, "__init__", call)
    else:
        _fill_fields(walk, instance, call)
    return instance


def _fill_fields(walk: Walker, instance: Instance, call: Call) -> None:
    """Do what the generated `__init__` of a dataclass does."""
    cls = instance.cls
    fields = list(dict.fromkeys(name for each in reversed(cls.lineage()) for name in each.fields))
    for name in fields:
        default = call.kwargs.get(name) or cls.find(name)
        if isinstance(default, Bound):
            default = invoke(walk, default, call.site)
        if not call.complete and name not in call.kwargs and isinstance(default, Const):
            default = walk.setting(f"{cls.name}.{name}", default, call.site)
        instance.attributes[name] = default or Data.new(call.site)
    instance.attributes.update(zip(fields, call.args, strict=False))
    if cls.find("__post_init__"):
        invoke_method(walk, instance, "__post_init__", call.site)


def enter(walk: Walker, function: Function, call: Call) -> Value:
    """Follow a call, as the framework that decorates the function makes it."""
    return walk.semantics.hosted(walk, function, call) or follow(walk, function, call)


def follow(walk: Walker, function: Function, call: Call) -> Value:
    """Walk a function's body with this call's arguments. Past a bound it is unknown code, like a library's;
    what comes of it is lost if it may learn from rows."""
    result = within_bounds(walk, function, call, lambda: _enter(walk, function, call))
    if result is None:
        result = walk.semantics.call(walk, function, call)
        if walk.record(Unfollowed(call.at, may_learn(walk, function, call))).may_learn:
            for dataset in result.table.rows.datasets if isinstance(result, Data) else ():
                if dataset.site == call.site and dataset.kind == "opaque":
                    dataset.lost = UNFOLLOWED
    return result


def _enter(walk: Walker, function: Function, call: Call) -> Value:
    node = function.node
    frame = Frame(Scope(function.scope), function.block, function, call.args[0] if call.args else None)
    walk.followed[node] += 1
    walk.running.append(node)
    with walk.entering(frame):
        is_method = bool(function.owner) and function.binding != "static"
        members = frame.receiver.cls.members if is_method and isinstance(frame.receiver, Instance) else None
        walk.callers += (Caller(call.site, call.arguments[is_method:], function.name, members),)
        walk.contexts += function.decorators
        _bind_parameters(walk, node.params, call)
        if isinstance(node, cst.Lambda):
            frame.returned.append(((), walk.evaluate(node.body)))
        elif walk.run(node.body.body) is None or not frame.returned:
            frame.returned.append((walk.when, NONE))
    walk.running.pop()
    if frame.yielded:
        return Seq.of(frame.yielded, exact=False)
    if len(frame.returned) == 1:
        return frame.returned[0][1]
    outer = set(walk.when)
    results = [(tuple(each for each in when if each not in outer), value) for when, value in frame.returned]
    return join(results, walk.at(call.site))


def _bind_parameters(walk: Walker, parameters: cst.Parameters, call: Call) -> None:
    names, kwargs = walk.frame.scope.names, dict(call.kwargs)
    positional = (*parameters.posonly_params, *parameters.params)
    for index, parameter in enumerate((*positional, *parameters.kwonly_params)):
        name = parameter.name.value
        value = call.args[index] if index < min(len(positional), len(call.args)) else kwargs.pop(name, None)
        if value is None:
            value = _default(walk, parameter, call)
        names[name] = value
    if type(parameters.star_arg) is cst.Param:
        extra = Items(tuple(call.args[len(positional) :]), call.complete)
        names[parameters.star_arg.name.value] = Seq(extra, "tuple")
    if parameters.star_kwarg:
        entries: dict[Hashable, Value] = dict(kwargs.items())
        if not call.complete:
            entries[Text(HOLE)] = walk.unknown(parameters.star_kwarg)
        names[parameters.star_kwarg.name.value] = Map(entries)


def _default(walk: Walker, parameter: cst.Param, call: Call) -> Value:
    """Where callers are unknown, they may pass anything; but a default float, table or function is
    a good guess."""
    if parameter.default is not None:
        value = walk.evaluate(parameter.default)
        is_float = isinstance(value, Const) and type(value.value) is float
        is_a_table = isinstance(value, Bundle) or (isinstance(value, Data) and value.kind == "frame")
        if call.complete or is_float or is_a_table or isinstance(value, Ref | Function | Class):
            return value
    annotation = parameter.annotation.annotation if parameter.annotation else None
    declared = walk.evaluate(annotation) if type(annotation) is cst.Attribute else None
    return walk.semantics.parameter(walk, walk.site(parameter.name), parameter.name.value, declared)
