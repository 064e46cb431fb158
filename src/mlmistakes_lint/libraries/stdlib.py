"""The standard library, and wrappers that only pass their argument on."""

from functools import reduce
from pathlib import PurePosixPath

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter import bounds, folding
from mlmistakes_lint.interpreter.builtins import make_range
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.containers import any_item, copied, make_dict
from mlmistakes_lint.interpreter.objects import Bound, Class, Scope
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.protocol import deep_copy
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import spelling_of
from mlmistakes_lint.values.kinds import (
    HOLE,
    Const,
    Data,
    Items,
    Map,
    Number,
    Ref,
    Seq,
    Text,
    key_of,
    text_of,
)

_POOLS = (
    "concurrent.ProcessPoolExecutor",
    "concurrent.ThreadPoolExecutor",
    "multiprocessing.Pool",
    "multiprocessing.ThreadPool",
)
_FUTURE = "concurrent.Future"
_PARALLELS = ("joblib.Parallel", "sklearn.Parallel")
_MEMORIES = ("joblib.Memory", "sklearn.check_memory")


@function("os.join pathlib.Path pathlib.PurePath os.abspath os.realpath os.normpath os.expanduser")
def _path(walk: Walker, call: Call) -> Value:
    joined = folding.path(*call.args)
    return joined if call.name.startswith("pathlib.") else folding.text(spelling_of(joined))


@function("os.dirname")
def _dirname(walk: Walker, call: Call) -> Value:
    path = text_of(call.arg(0))
    return Text(HOLE) if HOLE in path else Const(str(PurePosixPath(path).parent))


@function("os.getcwd pathlib.cwd")
def _working_folder(walk: Walker, call: Call) -> Value:
    return Const(PurePosixPath(".")) if call.name == "pathlib.cwd" else Const(".")


@method("open", Const, Text)
def _open(walk: Walker, call: Call, path: Value) -> Value:
    return Thing("pathlib.open", call)


@function("tqdm.tqdm tqdm.tqdm_notebook rich.track joblib.delayed sklearn.delayed typing.cast")
def _transparent(walk: Walker, call: Call) -> Value | None:
    return call.arg(1 if call.last_name == "cast" else 0, "iterable")


@function("tqdm.trange")
def _trange(walk: Walker, call: Call) -> Value:
    return make_range(walk, call)


@function("copy.copy copy.deepcopy")
def _copy(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    if isinstance(value, Estimator) and call.last_name == "deepcopy":
        return deep_copy(value)
    return Data(value.table, value.kind, value.picks) if isinstance(value, Data) else value and copied(value)


@function("functools.partial")
def _partial(walk: Walker, call: Call) -> Value | None:
    return Bound(call.args[0], tuple(call.args[1:]), dict(call.kwargs)) if call.args else None


@function("dataclasses.field")
def _field(walk: Walker, call: Call) -> Value | None:
    factory = call.arg(None, "default_factory")
    return Bound(factory, ()) if factory else call.arg(None, "default")


@function("collections.OrderedDict collections.defaultdict")
def _mapping(walk: Walker, call: Call) -> Value:
    given = call.arg(0)
    if call.last_name == "OrderedDict" and isinstance(given, Map):
        return given
    counts = isinstance(given, Ref) and given.name in ("builtins.int", "builtins.float")
    return Map({Text(HOLE): walk.number() if counts else Seq.of([], exact=False)} if call.args else {})


@function("collections.namedtuple")
def _tuple_class(walk: Walker, call: Call) -> Value | None:
    given = call.arg(1, "field_names")
    names = given.constants() if isinstance(given, Seq) else text_of(given).replace(",", " ").split()
    if not names or not all(isinstance(name, str) and name.isidentifier() for name in names):
        return None
    return (
        Class(text_of(call.arg(0)), [], Scope(is_class=True), names)
        if "defaults" not in call.kwargs
        else None
    )


@function("types.SimpleNamespace argparse.Namespace sklearn.Bunch")
def _namespace(walk: Walker, call: Call) -> Value:
    options = make_dict(walk, call)
    options.name = f"#{call.time}"
    return options


@function("itertools.product")
def _product(walk: Walker, call: Call) -> Value | None:
    if not call.complete:
        return None
    combination = Seq(Items(tuple(any_item(walk, arg, call.site) for arg in call.args)), "tuple")
    return Seq.of([combination], exact=False)


@function("itertools.islice")
def _some_items(walk: Walker, call: Call) -> Value | None:
    items = call.arg(0)
    return items if isinstance(items, Seq) and not items.items.exact else None


@function("itertools.chain")
def _chain(walk: Walker, call: Call) -> Value | None:
    columns = all(isinstance(each, Data) and each.kind in ("series", "array") for each in call.args)
    if not (columns and call.complete and len(call.args) > 1):
        return None
    return invoke(walk, Ref("numpy.concatenate"), call.site, Seq.of(call.args))


@function("functools.reduce")
def _reduce(walk: Walker, call: Call) -> Value | None:
    """It is followed where it folds tables, or applies steps to one."""
    given = call.arg(1)
    items = [*call.args[2:], *given.parts()] if isinstance(given, Seq) and given.items.exact else []
    if not (0 < len(items) <= bounds.JOINED_ITEMS and isinstance(items[0], Data) and items[0].kind):
        return None
    return reduce(lambda result, item: invoke(walk, call.args[0], call.site, result, item), items)


things((*_POOLS, *_PARALLELS, *_MEMORIES))


@method("__call__", *_PARALLELS)
def _run_delayed(walk: Walker, call: Call, parallel: Thing) -> Value | None:
    """The calls were followed where they were delayed."""
    results = call.arg(0, "iterable")
    return Seq(results.items, "list", results.site) if isinstance(results, Seq) else None


@method("cache", *_MEMORIES)
def _cached(walk: Walker, call: Call, memory: Thing) -> Value | None:
    return call.arg(0, "func")


@method("submit", *_POOLS)
def _submit(walk: Walker, call: Call, pool: Thing) -> Value | None:
    if not (call.args and call.complete):
        return None
    result = call_value(walk, call.args[0], new_call(walk, call.site, call.args[1:], call.kwargs))
    return Thing(_FUTURE, call, {"result": result})


@method("map imap", *_POOLS)
def _map(walk: Walker, call: Call, pool: Thing) -> Value:
    """An executor takes several lists, where a pool takes one and a size of chunks."""
    given = call.args[: None if pool.name.endswith("Executor") else 2]
    return invoke(walk, Ref("builtins.map"), call.site, *given)


@method("result", _FUTURE)
def _wait(walk: Walker, call: Call, future: Thing) -> Value:
    return future.attributes["result"]


@function("math.floor math.ceil numpy.floor numpy.ceil numpy.round numpy.int numpy.int64 numpy.int32")
def _whole_number(walk: Walker, call: Call) -> Value | None:
    value = call.arg(0)
    return value if isinstance(value, Number) else None


@method("lower upper casefold strip startswith endswith", Data)
def _of_unknown_text(walk: Walker, call: Call, text: Data) -> Value | None:
    """Asking the same of the same string gives the same answer."""
    plain = all(isinstance(each, Const) for each in call.arguments)
    question = (call.name, *map(key_of, call.args))
    return text.members.setdefault(question, Data.new(call.site)) if text.unknown and plain else None


@function("enum.auto")
def _enumerated(walk: Walker, call: Call) -> Value:
    return Const(call.time)


@function("datetime.timedelta dateutil.relativedelta pandas.Timedelta pandas.DateOffset numpy.timedelta64")
def _duration(walk: Walker, call: Call) -> Value:
    return Data.summary()
