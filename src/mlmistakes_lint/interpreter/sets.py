"""The order of a set, which for strings differs from run to run, and the lists and dicts that inherit it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Listed
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Number, Seq, Span, Text, contents
from mlmistakes_lint.values.moment import Loop

_GIVE_TEXT = frozenset(
    """.split .rsplit .splitlines .readlines .read_text .lower .upper .strip .rstrip .join .decode
    builtins.str os.listdir os.basename re.findall re.split re.sub""".split()
)
_GIVE_NUMBERS = frozenset("builtins.int builtins.len builtins.float builtins.ord .read_bytes .encode".split())
_SET_METHODS = (".union", ".intersection", ".difference", ".copy")
_KEEP_ORDER = frozenset(
    """builtins.list builtins.tuple builtins.enumerate builtins.zip builtins.dict builtins.reversed
    .items .keys .values .copy""".split()
)
_WRITING = ("dump", "save", "write", "log_", "from_", "DataFrame", "Series")


@dataclass
class _Orders:
    """What each value came from. That holds on every path that has the value, so nothing is undone."""

    of_text: dict[Value, bool] = field(default_factory=dict)
    """Whether a value, or what it holds, is text rather than numbers."""
    sets: dict[Value, Site] = field(default_factory=dict)
    lists: dict[Value, Listed] = field(default_factory=dict)
    counted: set[Value] = field(default_factory=set)
    """Those of the lists that pair each member with its position."""


def _is_text(orders: _Orders, value: Value) -> bool | None:
    """Of a value or of what it holds; None if that is not known."""
    for part in contents(value, 2):
        if part in orders.of_text:
            return orders.of_text[part]
        if isinstance(part, Const | Text | Number | Span):
            return isinstance(part, Text) or (isinstance(part, Const) and isinstance(part.value, str))
    return None


def _inherit_kind(orders: _Orders, value: Value, sources: Iterable[Value]) -> None:
    known = (kind for each in sources if (kind := _is_text(orders, each)) is not None)
    if (kind := next(known, None)) is not None:
        orders.of_text[value] = kind


def _order_of(walk: Walker, value: Value, site: Site) -> Listed | None:
    """The order in which a value's items come. That of a set is first taken here."""
    orders = walk.state(_Orders)
    if value in orders.sets and value not in orders.lists:
        orders.lists[value] = walk.record(Listed(walk.at(site), orders.sets[value], _is_text(orders, value)))
    return orders.lists.get(value)


def note_set(walk: Walker, made: Value, site: Site, sources: Iterable[Value] = ()) -> Value:
    orders = walk.state(_Orders)
    orders.sets[made] = site
    _inherit_kind(orders, made, sources)
    return made


def is_a_set(walk: Walker, value: Value) -> bool:
    return value in walk.state(_Orders).sets


def note_operation(walk: Walker, result: Value, operands: tuple[Value, Value]) -> Value:
    orders = walk.state(_Orders)
    if made := orders.sets.get(operands[0]):
        note_set(walk, result, made, operands)
    elif not isinstance(result, Const):
        order = orders.lists.get(operands[0]) or orders.lists.get(operands[1])
        if order and any(isinstance(each, Seq) for each in operands):
            orders.lists[result] = order
    return result


def note_pass(walk: Walker, loop: Loop, item: Value) -> None:
    orders = walk.state(_Orders)
    if loop.over in orders.of_text and isinstance(item, Data):
        orders.of_text[item] = orders.of_text[loop.over or NONE]
    if loop.over in orders.sets:
        _order_of(walk, loop.over or NONE, loop.site)


def note_collected(
    walk: Walker, result: Value, over: Value | None, pairs: list[tuple[Value, Value]], site: Site
) -> Value:
    """A list or a dict that a comprehension made of these keys or items, and values."""
    orders = walk.state(_Orders)
    order = orders.lists.get(over or NONE)
    if order is None or not pairs:
        return result
    if isinstance(result, Map):
        if over in orders.counted and any(map(_is_position, pairs[0])):
            _number(orders, result, order, site)
        elif over in orders.lists and order.numbered:
            orders.lists[result] = order
    elif pairs[0][0] is pairs[0][1]:
        orders.lists[result] = order
    elif over in orders.counted and any(map(_is_position, pairs[0][1].parts())):
        orders.lists[result] = order  # Pairs, of which `dict` may make the ids.
        orders.counted.add(result)
    return result


def _is_position(value: Value) -> bool:
    return isinstance(value, Number) or (isinstance(value, Const) and type(value.value) is int)


def _id_from(order: Listed) -> Data:
    return Data.summary(frozenset([order]))


def _number(orders: _Orders, ids: Map, order: Listed, site: Site) -> None:
    orders.lists[ids], order.numbered = order, order.numbered or site
    ids.entries.update({key: _id_from(order) for key, value in ids.entries.items() if _is_position(value)})


def entry_of(walk: Walker, mapping: Map, key: Value, value: Value, site: Site) -> Value:
    """What a dict holds after `mapping[key] = value`, which may number a set's members one by one."""
    orders = walk.state(_Orders)
    over = walk.loops[-1].over if walk.loops else None
    order = orders.lists.get(over) if over else None
    if order is None:
        return value
    last = walk.flow.events[-1]
    grows = isinstance(last, Call) and last.name == "builtins.len" and last.arg(0) is mapping
    if not (grows or (over in orders.counted and (_is_position(value) or _is_position(key)))):
        return value
    orders.lists[mapping], order.numbered = order, order.numbered or site
    return _id_from(order) if grows or _is_position(value) else value


def note_handed_over(walk: Walker, values: Iterable[Value]) -> None:
    """These go where they may be written down."""
    lists = walk.state(_Orders).lists
    for part in (part for value in values for part in contents(value)) if lists else ():
        if part in lists:
            lists[part].fixed = True


def result_of(walk: Walker, call: Call, result: Value) -> Value:
    """What a call gives, once it is noted what that has to do with sets."""
    orders, name = walk.state(_Orders), call.name
    given = [call.receiver, *call.args] if call.receiver else list(call.args)
    if name in _GIVE_TEXT or name in _GIVE_NUMBERS or name == ".read":
        if isinstance(result, Data) and (name != ".read" or _is_in_text_mode(call.receiver)):
            orders.of_text[result] = name not in _GIVE_NUMBERS
    elif name in ("builtins.set", "builtins.frozenset") or (name in _SET_METHODS and given[0] in orders.sets):
        return note_set(walk, result, call.site, given)
    elif name in ("builtins.list", "builtins.sorted", ".replace") and given and given[0] in orders.of_text:
        orders.of_text[result] = orders.of_text[given[0]]
    if not orders.sets:
        return result
    if name in (".add", ".update") and given[0] in orders.sets:
        _inherit_kind(orders, given[0], given[1:])
    elif name in _KEEP_ORDER:
        _keep_order(walk, call, given, result)
    elif name == ".append" and orders.counted:
        _note_label(orders, call)
    elif name in (".sort", ".join") or call.last_name.startswith(_WRITING) or "file" in call.kwargs:
        looped = [
            loop.over for loop in call.at.loops if loop.over and (name == ".write" or "file" in call.kwargs)
        ]
        note_handed_over(walk, [*given, *call.kwargs.values(), *looped])
    elif call.receiver is None and not (name.startswith("builtins.") or walk.semantics.knows(name)):
        note_handed_over(walk, call.arguments)
    elif name == ".extend" and call.args and (order := _order_of(walk, call.args[0], call.site)):
        orders.lists[given[0]] = order
    elif name == ".index" and (order := orders.lists.get(given[0])):
        order.numbered = order.numbered or call.site
        return _id_from(order)
    return result


def _note_label(orders: _Orders, call: Call) -> None:
    """A loop over the members adds their positions to a list, as the labels of what it reads."""
    for loop in call.at.loops:
        if isinstance(loop.over, Seq) and loop.over in orders.counted:
            positions = [next(iter(pair.parts()), None) for pair in loop.over.parts()]
            if any(each in positions for value in call.args for each in contents(value, 1)):
                order = orders.lists[loop.over]
                order.numbered = order.numbered or call.site


def _is_in_text_mode(file: Value | None) -> bool:
    opened = getattr(file, "made", None)
    return isinstance(opened, Call) and opened.constant(int(not opened.receiver), "mode") in (None, "r", "rt")


def _keep_order(walk: Walker, call: Call, given: list[Value], result: Value) -> None:
    orders = walk.state(_Orders)
    order = next(filter(None, (_order_of(walk, each, call.site) for each in given)), None)
    if order is None:
        return
    orders.lists[result] = order
    ranges = (
        each for each in given if isinstance(each, Span) or getattr(each, "kind", "") in ("range", "index")
    )
    if call.name == "builtins.enumerate" or any(ranges) or not orders.counted.isdisjoint(given):
        orders.counted.add(result)
        if isinstance(result, Map):
            _number(orders, result, order, call.site)
