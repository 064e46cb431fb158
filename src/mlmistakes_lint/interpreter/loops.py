"""Loops and comprehensions: item by item over a short known list, else one pass that stands for all."""

from collections.abc import Callable, Sequence
from functools import partial

import libcst as cst

from mlmistakes_lint.interpreter import bounds, sets
from mlmistakes_lint.interpreter.conditions import decide, truth
from mlmistakes_lint.interpreter.containers import element, entry_key, listed
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.objects import Scope
from mlmistakes_lint.interpreter.targets import assign
from mlmistakes_lint.interpreter.walker import Exit, Frame, Walker, visits
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import HOLE, Const, Data, Items, Length, Map, Names, Number, Seq, Text
from mlmistakes_lint.values.moment import Loop, tick
from mlmistakes_lint.values.paths import cases

Comprehension = cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp


def _passes(walk: Walker, iterable: Value) -> Sequence[Value] | None:
    """The items to walk one by one. Numbers are settings or counters, for which one pass will do."""
    items = listed(walk, iterable)
    if not items or len(items) * walk.passes > bounds.UNROLLED_PASSES or walk.budget <= 0:
        return None
    settings = len(items) > 1 and all(is_number(item) and not isinstance(item, Length) for item in items)
    # Offsets that point both ways do not all mean the same.
    signs = {item.value < 0 for item in items if isinstance(item, Const)} if settings else set()
    return None if len(signs) == 1 or (settings and len(items) > bounds.OPTIONS) else items


def _boundaries(walk: Walker, node: cst.For, iterable: Value) -> Sequence[Value] | None:
    """A few numbers, if each pass starts where the last has stopped: `start = stop`."""
    last = node.body.body[-1]
    small = last.body[-1] if isinstance(last, cst.SimpleStatementLine) else None
    carries = isinstance(small, cst.Assign) and isinstance(small.value, cst.Name)
    items = (
        listed(walk, iterable) if carries and isinstance(iterable, Seq) and iterable.kind != "range" else None
    )
    return items if items and len(items) * walk.passes <= bounds.OPTIONS else None


def _names_made(walk: Walker, node: cst.For | Comprehension, iterable: Value) -> Sequence[Value] | None:
    """A few numbers, if each becomes part of a name: `table[f"lag{n}"] = ...` or `{f"lag{n}": ...}`."""
    items = listed(walk, iterable) if isinstance(iterable, Seq) else None
    if not items or len(items) > bounds.OPTIONS or len(items) * walk.passes > bounds.UNROLLED_PASSES:
        return None
    if isinstance(node, cst.For):
        lines = (one.body[0] if isinstance(one, cst.SimpleStatementLine) else one for one in node.body.body)
        targets = (each.targets[0].target for each in lines if isinstance(each, cst.Assign))
        return items if walk.budget > 0 and any(_is_a_new_column(walk, each) for each in targets) else None
    return items if isinstance(node, cst.DictComp) and isinstance(node.key, cst.FormattedString) else None


def _is_a_new_column(walk: Walker, target: cst.BaseExpression) -> bool:
    if not (isinstance(target, cst.Subscript) and isinstance(target.value, cst.Name)):
        return False
    key, owner = getattr(target.slice[0].slice, "value", None), walk.evaluate(target.value)
    is_spelled = isinstance(key, cst.FormattedString | cst.BinaryOperation | cst.Call)
    return is_spelled and isinstance(owner, Data) and owner.kind == "frame"


def _repeat(walk: Walker, loop: Loop, items: Sequence[Value], body: Callable[[Value], Exit]) -> Exit:
    """Run the body for each item. One pass that stands for many cannot show that the function is left."""
    loops, passes, when = walk.loops, walk.passes, walk.when
    walk.loops, walk.passes = (*loops, loop), passes * max(1, len(items))
    left: Exit = None
    for item in items:
        sets.note_pass(walk, loop, item)
        left = body(item)
        walk.when = when
        if left in ("break", "return", "raise"):
            break
    walk.loops, walk.passes = loops, passes
    return left if left in ("return", "raise") and not loop.symbolic else None


@visits(cst.For)
def _for(walk: Walker, node: cst.For) -> Exit:
    iterable = walk.evaluate(node.iter)
    items = _passes(walk, iterable) or _boundaries(walk, node, iterable) or _names_made(walk, node, iterable)
    loop = Loop(walk.site(node), iterable, items is None, tick(), walk.when)
    if isinstance(iterable, Seq | Map) and truth(walk, iterable).known is False:
        return walk.run(node.orelse.body.body) if node.orelse else None

    def body(item: Value) -> Exit:
        assign(walk, node.target, item)
        return walk.run(node.body.body)

    left = _repeat(walk, loop, items or [element(walk, iterable, loop)], body)
    return left or _unless_broken(walk, node)


def _unless_broken(walk: Walker, node: cst.For | cst.While) -> Exit:
    """Run a loop's `else`, on one of two paths."""
    if node.orelse is None:
        return None
    otherwise = node.orelse.body.body
    ended, broken = cases(2)
    return walk.branch([(ended, lambda: walk.run(otherwise)), (broken, lambda: None)], walk.site(node))


@visits(cst.While)
def _while(walk: Walker, node: cst.While) -> Exit:
    def body(_: Value) -> Exit:
        decide(walk, node.test)
        return walk.run(node.body.body)

    if isinstance(node.test, cst.Name | cst.Integer) and decide(walk, node.test).known is False:
        return walk.run(node.orelse.body.body) if node.orelse else None
    loop = Loop(walk.site(node), None, True, tick(), walk.when)
    counter = node.test.left if isinstance(node.test, cst.Comparison) else None
    counter = counter.left if isinstance(counter, cst.BinaryOperation) else counter
    if isinstance(counter, cst.Name) and is_number(walk.evaluate(counter)):
        walk.bind(counter.value, Number(loop, loop=loop, consecutive=True))
    return _repeat(walk, loop, [Const(None)], body) or _unless_broken(walk, node)


class _Collector:
    """Walks one comprehension."""

    def __init__(self, walk: Walker, node: Comprehension) -> None:
        self.walk, self.node = walk, node
        self.results: list[tuple[Value, Value]] = []
        self.empty = Seq.of(())
        self.exact = True
        self.column_names: Value | None = None
        """The result, if the comprehension only filters the column names of a table."""
        self.passes = 0
        self.over: Value | None = None
        """What its first clause goes over."""

    def clause(self, clause: cst.CompFor) -> None:
        walk = self.walk
        iterable = walk.evaluate(clause.iter)
        self.over = self.over or iterable
        items = _passes(walk, iterable) or _names_made(walk, self.node, iterable)
        known = listed(walk, iterable)
        loop = Loop(walk.site(self.node), iterable, items is None, tick(), walk.when)
        if known is not None and not known:
            return
        start, exact, one_pass = len(self.results), self.exact, partial(self._pass, clause)
        self.exact = exact and items is not None
        _repeat(walk, loop, items or [element(walk, iterable, loop)], one_pass)
        plain = all(isinstance(value, Const | Number | Text) for _, value in self.results[start:])
        affordable = self.passes < bounds.COMPREHENSION_PASSES
        if items is None and known and plain and affordable and len(known) * walk.passes <= bounds.ITEMS:
            # Only arithmetic or text came of it, which is cheap and worth knowing exactly.
            del self.results[start:]
            self.exact = exact
            loop = Loop(loop.site, iterable, False, tick())
            _repeat(walk, loop, known, one_pass)

    def _pass(self, clause: cst.CompFor, item: Value) -> None:
        walk, node = self.walk, self.node
        self.passes += 1
        assign(walk, clause.target, item)
        conditions = [walk.evaluate(condition.test) for condition in clause.ifs]
        verdicts = [truth(walk, condition).known for condition in conditions]
        if False in verdicts:
            return
        self.exact = self.exact and None not in verdicts
        if clause.inner_for_in:
            self.clause(clause.inner_for_in)
        elif isinstance(node, cst.DictComp):
            self.results.append((walk.evaluate(node.key), walk.evaluate(node.value)))
        else:
            kept = value = walk.evaluate(node.elt)
            if walk.loops[-1].symbolic:
                kept = walk.semantics.collected(walk, self.empty, value, walk.site(node))
            self.results.append((item, kept))
            if value is item and isinstance(item, Names):
                self.column_names = walk.semantics.filtered(item, conditions, partial(self._fails, clause))

    def _fails(self, clause: cst.CompFor, item: Value) -> bool:
        assign(self.walk, clause.target, item)
        return any(decide(self.walk, condition.test).known is False for condition in clause.ifs)


@visits(cst.ListComp, cst.SetComp, cst.GeneratorExp, cst.DictComp)
def _comprehension(walk: Walker, node: Comprehension) -> Value:
    collector, frame = _Collector(walk, node), walk.frame
    with walk.entering(Frame(Scope(frame.scope), frame.block, frame.function, frame.receiver)):
        collector.clause(node.for_in)
    if collector.column_names:
        return collector.column_names
    if isinstance(node, cst.DictComp):
        results = collector.results
        made = Map({entry_key(key) if collector.exact else Text(HOLE): value for key, value in results})
        made.sites = dict.fromkeys(made.entries, walk.site(node.value))
        return sets.note_collected(walk, made, collector.over, results, walk.site(node))
    values = tuple(value for _, value in collector.results)
    items = Seq(Items(values, collector.exact), "list", walk.site(node))
    if isinstance(node, cst.SetComp):
        return sets.note_set(walk, items, walk.site(node), values)
    return sets.note_collected(walk, items, collector.over, collector.results, walk.site(node))
