"""Python's built-in functions, and the methods of strings and paths."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import libcst as cst

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter import bounds, folding
from mlmistakes_lint.interpreter.calls import builtin, invoke
from mlmistakes_lint.interpreter.conditions import as_value, is_instance, truth
from mlmistakes_lint.interpreter.containers import (
    any_item,
    element,
    listed,
    one_of,
    pair,
    reordered,
    set_item,
)
from mlmistakes_lint.interpreter.names import own_attribute
from mlmistakes_lint.interpreter.objects import Bound, Class, Function, Instance, Super
from mlmistakes_lint.interpreter.records import fields_of
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import Default, name_of, spelling_of
from mlmistakes_lint.values.kinds import (
    HOLE,
    NONE,
    Const,
    Data,
    Items,
    Length,
    Map,
    Number,
    Ref,
    Seq,
    Slice,
    Span,
    Text,
    key_of,
    text_of,
)
from mlmistakes_lint.values.moment import Loop

_NUMERIC: dict[str, Callable[[float], float]] = {"int": int, "float": float, "round": round, "abs": abs}


@builtin("len")
def _len(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    if isinstance(value, Ref):
        return Number(key_of(value))
    items = listed(walk, value) if isinstance(value, Seq | Map) else None
    return None if items is None else Length(len(items))


@builtin("range")
def make_range(walk: Walker, call: Call) -> Value:
    ends = [arg.value for arg in call.args if isinstance(arg, Const) and type(arg.value) is int]
    if Default in map(type, call.args) and len(ends) == 1 and ends[0] < 2:
        ends = []  # A loop that its default leaves out is not hidden.
    if 0 < len(ends) == len(call.args) <= 3 and ends[2:] != [0]:
        numbers = range(*ends)[: bounds.ITEMS + 1]
        if len(numbers) <= bounds.ITEMS:
            kind = Length if any(isinstance(arg, Length) for arg in call.args) else Const
            return Seq(Items(tuple(map(kind, numbers))), "range", call.site)
    given = call.args if len(call.args) > 1 else [Const(0), *call.args]
    start, stop, step = (*given, Const(1), Const(1))[:3]
    return Span(start, stop, step)


@builtin("slice")
def _slice(walk: Walker, call: Call) -> Value | None:
    given = [None if each is NONE else each for each in call.args]
    start, stop, step = (*(given if len(given) > 1 else [None, *given]), None, None)[:3]
    return Slice(start, stop, step) if given and call.complete else None


@builtin("list tuple set frozenset sorted reversed iter")
def _collect(walk: Walker, call: Call) -> Value | None:
    source = call.arg(0)
    if source is None:
        return Seq(Items(()), "set" if call.last_name == "set" else "list")
    if isinstance(source, Seq):
        items = reordered(source, call) if call.last_name in ("sorted", "reversed") else source.items
        return Seq(items, "range" if source.kind == "range" else "list", source.site)
    if isinstance(source, Map):
        keys = listed(walk, source)
        return Seq.of(keys or [any_item(walk, source, call.site)], exact=keys is not None)
    return None


def _in_step(walk: Walker, call: Call, sources: Sequence[Value]) -> tuple[list[Sequence[Value]], Loop | None]:
    """The items of several iterables side by side; one stand-in, and its loop, if any is not listed."""
    lists = [listed(walk, source) for source in sources]
    if all(items is not None for items in lists):
        return list(zip(*[items or () for items in lists], strict=False)), None
    loop = Loop(call.site, sources[0], True, call.time)
    return [[element(walk, source, loop) for source in sources]], loop


@builtin("zip")
def _zip(walk: Walker, call: Call) -> Value | None:
    if not call.complete:
        starred = [arg.value for arg in getattr(call.site.node, "args", ()) if not arg.keyword]
        return fields_of(walk.evaluate(starred[0])) if list(map(type, starred)) == [cst.Name] else None
    if not call.args:
        return None
    rows, loop = _in_step(walk, call, call.args)
    return Seq.of([Seq(Items(tuple(row)), "tuple") for row in rows], exact=loop is None)


@builtin("enumerate")
def _enumerate(walk: Walker, call: Call) -> Value | None:
    if not call.args:
        return None
    source, start = call.args[0], call.constant(1, "start", default=0)
    numeric = isinstance(source, Seq) and set(map(folding.is_number, source.items.values)) == {True}
    # Beside an unknown, the items are not listed, and one pass stands for all.
    sources = [source, walk.number()] if numeric or type(start) is not int else [source]
    rows, loop = _in_step(walk, call, sources)
    if loop:
        return Seq.of([pair(Number(loop, loop=loop, consecutive=True), rows[0][0])], exact=False)
    return Seq.of(pair(Const(index), row[0]) for index, row in enumerate(rows, start))


@builtin("map")
def _map(walk: Walker, call: Call) -> Value | None:
    if len(call.args) < 2:
        return None
    empty = Seq(Items(()), born=call.time - 1)
    rows, loop = _in_step(walk, call, call.args[1:])
    results = [invoke(walk, call.args[0], call.site, *row) for row in rows[: bounds.UNROLLED_PASSES]]
    if loop:
        loops, walk.loops = walk.loops, (*walk.loops, loop)
        results = [walk.semantics.collected(walk, empty, each, call.site) for each in results]
        walk.loops = loops
    if rest := rows[bounds.UNROLLED_PASSES :]:
        others = [one_of(walk, column, call.site) for column in zip(*rest, strict=True)]
        results.append(invoke(walk, call.args[0], call.site, *others))
    return Seq.of(results, exact=loop is None and not rest)


@builtin("next")
def _next(walk: Walker, call: Call) -> Value | None:
    return any_item(walk, call.args[0], call.site) if call.args else None


@builtin("int float round abs")
def _numeric(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    if isinstance(value, Const) and folding.is_number(value) and len(call.args) == 1:
        return Const(_NUMERIC[call.last_name](value.value))
    if isinstance(value, Const | Text):
        return walk.number()
    return value if isinstance(value, Number) else None


@builtin("str")
def _str(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    return None if isinstance(value, Data) and not name_of(value) else folding.text(spelling_of(value))


@builtin("isinstance")
def _isinstance(walk: Walker, call: Call) -> Value | None:
    return as_value(walk, is_instance(walk, *call.args)) if len(call.args) == 2 else None


@builtin("bool")
def _bool(walk: Walker, call: Call) -> Value | None:
    return as_value(walk, truth(walk, call.args[0])) if call.args else None


@builtin("issubclass")
def _undecided(walk: Walker, call: Call) -> Value:
    return walk.number()


@builtin("callable")
def _callable(walk: Walker, call: Call) -> Value:
    value = call.arg(0)
    if isinstance(value, Const | Text | Seq | Map | Function | Bound | Class):
        return Const(isinstance(value, Function | Bound | Class))
    return walk.number()


@builtin("hasattr")
def _hasattr(walk: Walker, call: Call) -> Value | None:
    owner, name = call.arg(0), call.constant(1)
    if owner is None or not isinstance(name, str):
        return None
    if isinstance(owner, Const) and type(owner.value).__module__ == "builtins":
        return Const(hasattr(owner.value, name))
    if isinstance(owner, Instance) and owner.cls.find(name):
        return Const(True)
    return None


@builtin("type")
def _type(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    if isinstance(value, Instance):
        return value.cls
    kind = type(value.value) if isinstance(value, Const) else None
    return Ref(f"builtins.{kind.__name__}") if kind in (int, float, str) and kind else None


@builtin("any all")
def _quantified(walk: Walker, call: Call) -> Value | None:
    items = call.arg(0)
    constants = items.constants() if isinstance(items, Seq) else None
    if constants is None or (isinstance(items, Seq) and walk.may_grow(items)):
        return None
    return Const(any(constants) if call.last_name == "any" else all(constants))


@builtin("super")
def _super(walk: Walker, call: Call) -> Value | None:
    function, instance = walk.frame.function, walk.frame.receiver
    if function and function.owner and isinstance(instance, Instance):
        return Super(instance, function.owner)
    return None


@builtin("getattr")
def _getattr(walk: Walker, call: Call) -> Value | None:
    name = call.constant(1)
    if not isinstance(name, str):
        return None
    owner = call.args[0]
    if isinstance(owner, Thing):
        return walk.semantics.attribute(walk, owner, name, call.site)
    return own_attribute(walk, owner, name, call.site)


@builtin("setattr")
def _setattr(walk: Walker, call: Call) -> Value:
    owner, name = call.arg(0), call.constant(1)
    if isinstance(owner, Instance) and isinstance(name, str) and len(call.args) == 3:
        walk.journal.write(owner, owner.attributes, name, call.args[2])
    elif isinstance(owner, Map) and len(call.args) == 3:
        set_item(walk, owner, call.args[1:2], call.args[2], call.site)
    return NONE


@builtin("format", Const, Text)
def _format(walk: Walker, call: Call) -> Value:
    return folding.formatted(text_of(call.receiver), call.args, dict(call.kwargs))


@builtin("join", Const)
def _join(walk: Walker, call: Call) -> Value | None:
    items = call.arg(0)
    if isinstance(items, Seq) and items.constants() is not None:
        return folding.text(text_of(call.receiver).join(map(text_of, items.items.values)))
    return None


@builtin(
    """lower upper strip lstrip rstrip title replace startswith endswith split rsplit partition rpartition
    find rfind removesuffix""",
    Const,
)
def _string_method(walk: Walker, call: Call) -> Value:
    string = call.receiver.value if isinstance(call.receiver, Const) else None
    args = [arg.value for arg in call.args if isinstance(arg, Const)]
    if isinstance(string, str) and len(args) == len(call.args) and not call.kwargs:
        try:
            result = getattr(string, call.last_name)(*args)
        except (TypeError, ValueError, OverflowError):
            return Text(HOLE)
        if isinstance(result, list | tuple):
            return Seq.of(map(Const, result))
        return folding.text(result) if isinstance(result, str) else Const(result)
    return walk.number() if call.last_name.endswith(("with", "find")) else Text(HOLE)


@builtin("joinpath resolve absolute expanduser as_posix", Const, Text)
def _path_method(walk: Walker, call: Call) -> Value:
    return folding.path(call.receiver or NONE, *(call.args if call.name == ".joinpath" else ()))


def path_attribute(owner: Const, name: str) -> Value | None:
    if not isinstance(owner.value, PurePosixPath):
        return None
    if name == "parents":
        return Seq.of(map(Const, owner.value.parents))
    return Const(getattr(owner.value, name)) if name in ("parent", "name", "stem", "suffix") else None
