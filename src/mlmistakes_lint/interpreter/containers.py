"""Lists, tuples and dicts: their items and their methods."""

from collections.abc import Hashable, Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter import bounds, sets
from mlmistakes_lint.interpreter.calls import builtin, invoke_method
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.journal import MISSING
from mlmistakes_lint.interpreter.objects import Instance
from mlmistakes_lint.interpreter.records import some_files, under_key, with_rows_changed
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import Default, computed, undecided
from mlmistakes_lint.values.joins import join, join_any
from mlmistakes_lint.values.kinds import (
    NONE,
    Const,
    Data,
    Either,
    Items,
    Map,
    Number,
    Ref,
    Seq,
    Slice,
    Span,
    key_of,
)
from mlmistakes_lint.values.moment import Loop
from mlmistakes_lint.values.paths import Assumption
from mlmistakes_lint.values.table import Table


def entry_key(key: Value) -> Hashable:
    """What a dict files this key under: its constant value, or else the abstract value itself."""
    if isinstance(key, Seq) and (constants := key.constants()) is not None:
        return tuple(constants)
    return key.value if isinstance(key, Const) else key


def key_value(key: Hashable) -> Value:
    return key if isinstance(key, Value) else Const(key)


def pair(first: Value, second: Value) -> Seq:
    return Seq(Items((first, second)), "tuple")


def listed(walk: Walker, value: Value) -> Sequence[Value] | None:
    """The items, if they are known one by one."""
    if isinstance(value, Seq):
        return value.items.values if value.items.exact else None
    if isinstance(value, Map):
        return [Const(key) for key in value.entries] if value.exact else None
    if isinstance(value, Instance) and value.cls.fields and not value.cls.find("__getitem__"):
        return [value.attributes.get(name, NONE) for name in value.cls.fields]
    return walk.semantics.listed(value)


def element(walk: Walker, value: Value, loop: Loop) -> Value:
    """Any one item, standing for all."""
    if isinstance(value, Either):
        return walk.for_each(value, lambda one: element(walk, one, loop), loop.site)
    if isinstance(value, Span):
        return Number(loop, loop=loop, consecutive=key_of(value.step) in (1, -1))
    if isinstance(value, Map):
        return one_of(walk, [key_value(key) for key in value.entries], loop.site)
    if isinstance(value, Seq):
        items = value.items.values
        if items and all(map(is_number, items)):
            first, last = (item.value for item in (items[0], items[-1]) if isinstance(item, Const))
            return Number(loop, loop=loop, consecutive=value.kind == "range" and last - first < len(items))
        return one_of(walk, items, loop.site)
    if isinstance(value, Instance) and value.cls.find("__iter__"):
        iterator = invoke_method(walk, value, "__iter__", loop.site)
        if not isinstance(iterator, Instance):
            return element(walk, iterator, loop)
        value = iterator
        if not value.cls.find("__next__"):
            return Data.new(loop.site)
    if isinstance(value, Instance) and value.cls.find("__next__"):
        return invoke_method(walk, value, "__next__", loop.site)
    if isinstance(value, Instance) and value.cls.find("__getitem__"):
        return invoke_method(walk, value, "__getitem__", loop.site, Number(loop, loop=loop, consecutive=True))
    return walk.semantics.element(walk, value, loop)


def any_item(walk: Walker, value: Value, site: Site) -> Value:
    return element(walk, value, Loop(site, value, True, walk.at(site).time))


def one_of(walk: Walker, values: Sequence[Value], site: Site) -> Value:
    """Any of these. Never a constant, which would decide branches that the other items may not."""
    if not values:
        return Data.new(site)
    if len(values) > bounds.JOINED_ITEMS:
        values = sorted(dict.fromkeys(values), key=lambda value: isinstance(value, Const))
        if len(values) > bounds.JOINED_ITEMS and not isinstance(values[bounds.JOINED_ITEMS], Const):
            return Data.lost(
                site, f"the code picks among over {bounds.JOINED_ITEMS} items, too many to follow"
            )
    chosen = join_any(values[: bounds.JOINED_ITEMS], walk.at(site))
    return Data.new(site) if isinstance(chosen, Const) else chosen


def _index(key: Value | None) -> int | None:
    return key.value if isinstance(key, Const) and type(key.value) is int else None


def _position(sequence: Seq, key: Value) -> int | None:
    """The index of the one item that a key is known to pick."""
    (values, exact), index = sequence.items, _index(key)
    if isinstance(key, Const) and key.value in sequence.keys[: len(values)]:
        return sequence.keys.index(key.value)
    return index if exact and index is not None and -len(values) <= index < len(values) else None


def get_item(walk: Walker, owner: Value, keys: Sequence[Value], site: Site) -> Value:
    key = keys[0] if len(keys) == 1 else Seq.of(keys)
    if isinstance(owner, Instance) and owner.cls.find("__getitem__"):
        return invoke_method(walk, owner, "__getitem__", site, key)
    if isinstance(owner, Ref) and isinstance(key, Const):
        return walk.settings.setdefault((owner.name, key.value), walk.semantics.item(walk, owner, keys, site))
    if isinstance(owner, Map) and isinstance(key, Either):
        return walk.for_each(key, lambda one: get_item(walk, owner, [one], site), site)
    if isinstance(owner, Map):
        return _look_up(walk, owner, key, site) or _unlisted(walk, owner, key, None, site)
    if isinstance(owner, Const) and isinstance(key, Slice) and (part := _substring(owner, key)):
        return part
    if isinstance(owner, Seq) and len(keys) == 1 and (found := _sequence_item(walk, owner, key, site)):
        return found
    return walk.in_each_case(keys, lambda each: walk.semantics.item(walk, owner, each, site), site)


def _substring(string: Const, key: Slice) -> Value | None:
    ends = [key.start, key.stop]
    if not isinstance(string.value, str) or key.step or any(end and _index(end) is None for end in ends):
        return None
    return computed(Const(string.value[slice(*map(_index, ends))]), "[]", (string, *ends))


def _unlisted(walk: Walker, mapping: Map, key: Value, default: Value | None, site: Site) -> Value:
    """What a dict gives for a key that it is not known to hold. Any setting may be given from outside."""
    if mapping.name and isinstance(key, Const):
        return walk.setting(f"{mapping.name}.{key.value}", default, site)
    return default or Data.new(site)


def _look_up(walk: Walker, mapping: Map, key: Value, site: Site) -> Value | None:
    found = mapping.entries.get(entry_key(key))
    if mapping.name and isinstance(key, Const):
        return None if isinstance(found, Const) and not mapping.exact else found
    if type(key) is Default and not isinstance(found, Const) and len(mapping.entries) <= bounds.OPTIONS:
        key = undecided(key)  # It picks from a registry, whose other entries are not hidden.
    elif found:
        return computed(found, "[]", (key,))
    known = isinstance(key, Const)
    candidates = [value for name, value in mapping.entries.items() if not known or isinstance(name, Value)]
    if mapping.exact and not known and len(candidates) > walk.may_grow(mapping):
        guarded = ((Assumption(key_of(key), frozenset([name])),) for name in mapping.entries)
        return join(zip(guarded, candidates, strict=True), walk.at(site))
    if isinstance(key, Const) and isinstance(key.value, str):
        candidates = [under_key(walk, each, key.value, site) for each in candidates]
    return one_of(walk, candidates, site) if candidates else None


def _sequence_item(walk: Walker, sequence: Seq, key: Value, site: Site) -> Value | None:
    values, exact = sequence.items
    if (index := _position(sequence, key)) is not None:
        return values[index]
    if files := some_files(walk, sequence, key, site):
        return files
    if isinstance(key, Slice):
        ends = [key.start, key.stop, key.step]
        if exact and all(end is None or _index(end) is not None for end in ends) and _index(key.step) != 0:
            return Seq(Items(values[slice(*map(_index, ends))]), sequence.kind)
        return (
            None if any(isinstance(value, Data) for value in values) else _sliced(walk, sequence, key, site)
        )
    if isinstance(key, Data) and key.kind in ("index", "mask"):
        return None
    if values and all(map(is_number, values)):
        return Number(object(), loop=key.loop if isinstance(key, Number) else None)
    return one_of(walk, values, site)


def _sliced(walk: Walker, sequence: Seq, key: Slice, site: Site) -> Seq:
    """A slice of a list of records takes those rows of each field."""

    def cut(table: Table) -> Table:
        part = walk.semantics.item(walk, Data(table, "array"), [key], site)
        return part.table if isinstance(part, Data) else table

    values, exact = sequence.items
    return Seq(Items(values, exact=False) if exact else with_rows_changed(sequence, cut), "list")


def set_item(walk: Walker, owner: Value, keys: Sequence[Value], value: Value, site: Site) -> None:
    key = keys[0] if len(keys) == 1 else Seq.of(keys)
    if isinstance(owner, Map):
        value = sets.entry_of(walk, owner, key, value, site)
        walk.journal.write(owner, owner.entries, entry_key(key), value)
        owner.sites[entry_key(key)] = site
    elif isinstance(owner, Seq):
        if (index := _position(owner, key)) is not None:
            changed = list(owner.items.values)
            changed[index] = value
            walk.journal.set(owner, "items", Items(tuple(changed), owner.items.exact))
        else:
            extend(walk, owner, [value], exact=False)
    else:

        def write(each: Sequence[Value]) -> Value:
            if isinstance(each[0], Map | Seq):
                set_item(walk, each[0], each[2:], each[1], site)
            else:
                walk.semantics.set_item(walk, each[0], each[2:], each[1], site)
            return NONE

        walk.in_each_case([owner, value, *keys], write, site)


def delete_item(walk: Walker, owner: Value, key: Value, site: Site) -> None:
    if isinstance(owner, Either):
        walk.do_for_each(owner, lambda one: delete_item(walk, one, key, site), site)
    elif isinstance(owner, Map):
        walk.journal.write(owner, owner.entries, entry_key(key), MISSING)
    elif isinstance(owner, Seq):
        _remove_at(walk, owner, key)
    else:
        walk.semantics.delete_item(walk, owner, key, site)


def extend(walk: Walker, sequence: Seq, values: Sequence[Value], *, exact: bool = True) -> None:
    loop = walk.repeating
    grown = (*sequence.items.values, *values)
    grows_once = loop is None or sequence.born > loop.born
    exact = exact and sequence.items.exact and grows_once
    walk.journal.set(sequence, "items", Items(grown, exact).bounded())


def _remove_at(walk: Walker, sequence: Seq, key: Value) -> None:
    values = list(sequence.items.values)
    position = None if sequence.keys else _position(sequence, key)  # The other keys keep their places.
    if position is not None:
        del values[position]
    walk.journal.set(sequence, "items", Items(tuple(values), exact=position is not None))


@builtin("append add", Seq)
def _append(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Seq) and call.args:
        item = call.args[-1]
        if walk.repeating:
            item = walk.semantics.collected(walk, call.receiver, item, call.site)
        extend(walk, call.receiver, [item])
    return NONE


@builtin("insert", Seq)
def _insert(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Seq) and len(call.args) == 2:
        index = _index(call.args[0])
        extend(walk, call.receiver, call.args[1:], exact=index is not None)
        *values, item = call.receiver.items.values
        values.insert(index or 0, item)
        walk.journal.set(call.receiver, "items", call.receiver.items._replace(values=tuple(values)))
    return NONE


@builtin("extend update", Seq)
def _extend(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Seq) and call.args:
        extend_with(walk, call.receiver, call.args[0], call.site)
    return NONE


def extend_with(walk: Walker, sequence: Seq, more: Value, site: Site) -> None:
    items, loops = listed(walk, more), walk.loops
    if items is None:
        walk.loops += (Loop(site, more, True, walk.at(site).time),)
        items = more.items.values if isinstance(more, Seq) else [element(walk, more, walk.loops[-1])]
        extend(walk, sequence, (), exact=False)
    collected = bounds.OPTIONS if walk.repeating else 0
    for item in items[:collected]:
        extend(walk, sequence, [walk.semantics.collected(walk, sequence, item, site)])
    extend(walk, sequence, items[collected:])
    walk.loops = loops


@builtin("remove discard", Seq)
def _remove(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Seq) and call.args:
        keys = [entry_key(item) for item in call.receiver.items.values]
        wanted = entry_key(call.args[0])
        _remove_at(walk, call.receiver, Const(keys.index(wanted)) if wanted in keys else NONE)
    return NONE


@builtin("pop", Seq)
def _pop(walk: Walker, call: Call) -> Value | None:
    assert isinstance(call.receiver, Seq)
    key = call.arg(0) or Const(-1)
    item = _sequence_item(walk, call.receiver, key, call.site)
    _remove_at(walk, call.receiver, key)
    return item


@builtin("get", Seq)
def _get_by_key(walk: Walker, call: Call) -> Value | None:
    assert isinstance(call.receiver, Seq)
    index = _position(call.receiver, call.arg(0) or NONE) if call.receiver.keys else None
    return None if index is None else call.receiver.items.values[index]


@builtin("copy tolist", Seq, Map)
def _copy(walk: Walker, call: Call) -> Value | None:
    return copied(call.receiver) if call.receiver else None


def copied(value: Value) -> Value:
    """A shallow copy."""
    if isinstance(value, Seq):
        return Seq(value.items, value.kind, value.site, keys=value.keys)
    if isinstance(value, Map):
        return Map(dict(value.entries), dict(value.sites), name=value.name)
    return (
        Instance(value.cls, dict(value.attributes), made=value.made) if isinstance(value, Instance) else value
    )


@builtin("sort reverse", Seq)
def _sort(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Seq):
        walk.journal.set(call.receiver, "items", reordered(call.receiver, call))
    return NONE


def reordered(sequence: Seq, call: Call) -> Items:
    """The items after a call that sorts or reverses them."""
    values, exact = sequence.items
    if call.last_name.startswith("reverse"):
        return Items(values[::-1], exact)
    constants, descending = sequence.constants(), call.constant(None, "reverse", default=False)
    kinds = {type(constant) for constant in constants or ()}
    if (
        constants is None
        or "key" in call.kwargs
        or descending is ...
        or not (kinds <= {str} or kinds <= {int, float})
    ):
        return Items(values, exact=False)
    return Items(tuple(map(Const, sorted(constants, reverse=bool(descending)))))


@builtin("items keys values", Map)
def _view(walk: Walker, call: Call) -> Value:
    assert isinstance(call.receiver, Map)
    pairs = [(key_value(key), value) for key, value in call.receiver.entries.items()]
    exact = call.receiver.exact
    if call.name == ".items":
        return Seq.of((pair(key, value) for key, value in pairs), exact=exact)
    return Seq.of((key if call.name == ".keys" else value for key, value in pairs), exact=exact)


@builtin("get pop setdefault", Map)
def _get(walk: Walker, call: Call) -> Value | None:
    mapping = call.receiver
    if not isinstance(mapping, Map) or not call.args:
        return None
    key, default = call.args[0], call.arg(1, "default") or NONE
    found = _look_up(walk, mapping, key, call.site)
    if found and entry_key(key) not in mapping.entries:
        found = join_any([found, default], walk.at(call.site))
    if call.name == ".pop":
        delete_item(walk, mapping, key, call.site)
    elif call.name == ".setdefault" and not found:
        set_item(walk, mapping, [key], default, call.site)
    known = mapping.exact or not mapping.name
    return found or _unlisted(walk, mapping, key, default if known else None, call.site)


@builtin("update", Map)
def _update(walk: Walker, call: Call) -> Value:
    if isinstance(call.receiver, Map):
        more = make_dict(walk, call)
        for key, value in more.entries.items():
            set_item(walk, call.receiver, [key_value(key)], value, more.sites.get(key, call.site))
    return NONE


@builtin("dict")
def make_dict(walk: Walker, call: Call) -> Map:
    made = Map({})
    source = call.arg(0)
    if isinstance(source, Map):
        made = Map(dict(source.entries), dict(source.sites))
    elif source is not None:
        pairs = listed(walk, source)
        for item in pairs if pairs is not None else [any_item(walk, source, call.site)]:
            both = listed(walk, item)
            key, value = both if both and len(both) == 2 else (Data.new(call.site), item)
            made.entries[entry_key(key) if pairs is not None else Data.new(call.site)] = value
    for name, value in call.kwargs.items():
        made.entries[name] = value
        made.sites[name] = call.arg_site(None, name) or call.site
    if not call.complete:
        made.entries[Data.new(call.site)] = Data.new(call.site)
    return made


def loosen(walk: Walker, container: Seq | Map, site: Site) -> None:
    """Note that code which the walk does not follow may have added to a list or a dict."""
    if isinstance(container, Seq):
        walk.journal.set(container, "items", container.items._replace(exact=False))
    elif container.exact:
        walk.journal.write(container, container.entries, Data.new(site), Data.new(site))
