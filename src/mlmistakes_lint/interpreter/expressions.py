"""Evaluates expressions."""

import ast
import warnings
from collections.abc import Sequence
from functools import partial

import libcst as cst

from mlmistakes_lint.events.calls import Call, Use
from mlmistakes_lint.interpreter import folding, sets
from mlmistakes_lint.interpreter.builtins import path_attribute
from mlmistakes_lint.interpreter.calls import call_method, call_value, invoke, new_call
from mlmistakes_lint.interpreter.carried import may_be_stale
from mlmistakes_lint.interpreter.conditions import COMPARISONS, as_value, both, compare, decide, either, truth
from mlmistakes_lint.interpreter.containers import any_item, entry_key, get_item, listed
from mlmistakes_lint.interpreter.names import look_up, own_attribute
from mlmistakes_lint.interpreter.objects import Bound, Function, Lazy, Method
from mlmistakes_lint.interpreter.targets import assign, subscript_keys
from mlmistakes_lint.interpreter.walker import Walker, visits
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.configured import Default, computed, departs_from_defaults, spelling_of, undecided
from mlmistakes_lint.values.joins import as_one, join
from mlmistakes_lint.values.kinds import (
    HOLE,
    NONE,
    Const,
    Data,
    Either,
    Items,
    Map,
    Names,
    Number,
    Seq,
    Text,
    contents,
    text_of,
)

_OPERATORS = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "MatrixMultiply": "@",
    "BitAnd": "&",
    "BitOr": "|",
}
_KEYWORDS = {"None": NONE, "True": Const(True), "False": Const(False)}


@visits(cst.Name)
def _name(walk: Walker, node: cst.Name) -> Value:
    value = walk.frame.scope.names.get(node.value)
    if value is None or type(value) is Lazy:
        value = _KEYWORDS.get(node.value) or look_up(walk, node.value, walk.site(node))
    return walk.narrowed(value) if type(value) is Either else value


@visits(cst.Integer, cst.Float)
def _number(walk: Walker, node: cst.Integer | cst.Float) -> Value:
    if len(node.value) > 30:
        return walk.number()
    number = float(node.value) if type(node) is cst.Float else int(node.value, 0)
    return Const(number) if number < 1e30 else walk.number()


@visits(cst.Ellipsis)
def _ellipsis(walk: Walker, node: cst.Ellipsis) -> Value:
    return Const(...)


@visits(cst.SimpleString)
def _string(walk: Walker, node: cst.SimpleString) -> Value:
    if "\\" not in node.value or "r" in node.prefix:
        return folding.text(node.raw_value)
    with warnings.catch_warnings(action="ignore"):
        try:
            return folding.text(str(ast.literal_eval(node.value)))
        except (SyntaxError, ValueError):
            return Text(HOLE)


@visits(cst.ConcatenatedString)
def _adjacent_strings(walk: Walker, node: cst.ConcatenatedString) -> Value:
    return folding.text(text_of(walk.evaluate(node.left)) + text_of(walk.evaluate(node.right)))


@visits(cst.FormattedString)
def _formatted_string(walk: Walker, node: cst.FormattedString) -> Value:
    pieces, values = [], []
    for part in node.parts:
        if type(part) is cst.FormattedStringText:
            pieces.append(part.value)
        elif type(part) is cst.FormattedStringExpression:
            value = walk.evaluate(part.expression)
            pieces.append(HOLE if part.format_spec or part.conversion else spelling_of(value))
            values.append(value)
    _note_formatting(walk, values, node)
    return computed(folding.text("".join(pieces)), "format", values)


def _note_formatting(walk: Walker, values: Sequence[Value], node: cst.CSTNode) -> None:
    """However data is put into a string, the record shows a call of `format`."""
    if any(isinstance(value, Data) and not value.unknown for value in values):
        walk.record(Call(walk.at(walk.site(node)), "builtins.format", values, {}))


def _items(walk: Walker, elements: Sequence[cst.BaseElement]) -> Items:
    values: list[Value] = []
    exact = True
    for element in elements:
        value = walk.evaluate(element.value)
        if type(element) is cst.Element:
            values.append(value)
        elif (items := listed(walk, value)) is not None:
            values += items
        else:
            values.append(any_item(walk, value, walk.site(element)))
            exact = False
    return Items(tuple(values), exact).bounded()


@visits(cst.List, cst.Tuple, cst.Set)
def _sequence(walk: Walker, node: cst.List | cst.Tuple | cst.Set) -> Value:
    items = _items(walk, node.elements)
    if type(node) is cst.Set:
        return sets.note_set(walk, Seq(items, "set", walk.site(node)), walk.site(node), items.values)
    return Seq(items, "tuple" if type(node) is cst.Tuple else "list", walk.site(node))


@visits(cst.Dict)
def _dict(walk: Walker, node: cst.Dict) -> Value:
    made = Map({})
    for element in node.elements:
        if type(element) is cst.DictElement:
            key = entry_key(walk.evaluate(element.key))
            made.entries[key], made.sites[key] = walk.evaluate(element.value), walk.site(element)
            if isinstance(key, str):
                walk.semantics.named(walk, key, made.entries[key], made.sites[key])
        elif isinstance(more := walk.evaluate(element.value), Map):
            made.entries.update(more.entries)
            made.sites.update(more.sites)
        else:
            made.entries[Text(HOLE)] = walk.unknown(element)
    return made


@visits(cst.Attribute)
def _attribute(walk: Walker, node: cst.Attribute) -> Value:
    return attribute(walk, walk.evaluate(node.value), node.attr.value, walk.site(node))


def attribute(walk: Walker, owner: Value, name: str, site: Site) -> Value:
    if value := own_attribute(walk, owner, name, site):
        function = value.function if isinstance(value, Bound) else None
        is_property = isinstance(function, Function) and function.binding == "property"
        return invoke(walk, value, site) if is_property else walk.narrowed(value)
    if isinstance(owner, Either):
        return walk.for_each(owner, lambda one: attribute(walk, one, name, site), site)
    if isinstance(owner, Const) and (value := path_attribute(owner, name)):
        return value
    if not isinstance(owner, Map):
        return walk.semantics.attribute(walk, owner, name, site)
    if owner.name and (name in owner.entries or not hasattr(dict, name)):
        return owner if name == "__dict__" else get_item(walk, owner, [Const(name)], site)
    return Method(owner, name)


@visits(cst.Subscript)
def _subscript(walk: Walker, node: cst.Subscript) -> Value:
    owner, keys, site = walk.evaluate(node.value), subscript_keys(walk, node), walk.site(node)
    if isinstance(owner, Either):
        return walk.for_each(owner, lambda one: get_item(walk, one, keys, site), site)
    return get_item(walk, owner, keys, site)


@visits(cst.Call)
def evaluate_call(walk: Walker, node: cst.Call, use: Use = "kept") -> Value:
    function = node.func
    target = walk.evaluate(function.value if type(function) is cst.Attribute else function)
    call = _arguments(walk, node)
    call.use = use
    if type(function) is cst.Attribute:
        return call_method(walk, target, function.attr.value, call)
    return call_value(walk, target, call)


def _as_passed(walk: Walker, value: Default) -> Value:
    """Whoever overrides a choice, such as that of the optimiser, also sets the rates that go with it."""
    is_a_rate = type(value.value) is float
    return undecided(value) if is_a_rate and departs_from_defaults(walk.when) else value


def _first_table(walk: Walker, starred: Value, site: Site) -> list[Value]:
    """What a list of the items of some data begins with. Passed with `*`, those are whole tables."""
    if chosen := next((each for each in contents(starred, 1) if isinstance(each, Either)), None):
        options = walk.options(chosen)
        firsts = [(when, each) for when, one in options for each in _first_table(walk, Seq.of([one]), site)]
        if firsts:
            return [join(firsts, walk.at(site))]
    items = [each for each in contents(starred, 2) if isinstance(each, Data) and each.table.grain == "row"]
    tables = [Data(each.table._replace(grain="rows"), each.kind) for each in items]
    return [as_one(tables, walk.at(site))] if tables and starred not in items else []


def _arguments(walk: Walker, node: cst.Call) -> Call:
    args: list[Value] = []
    kwargs: dict[str, Value] = {}
    complete = counted = True
    for arg in node.args:
        value = walk.evaluate(arg.value)
        if type(value) is Default:
            value = _as_passed(walk, value)
        if arg.keyword:
            kwargs[arg.keyword.value] = value
        elif arg.star == "**":
            entries = value.entries if isinstance(value, Map) else {}
            kwargs.update({name: each for name, each in entries.items() if isinstance(name, str)})
            complete = complete and isinstance(value, Map) and value.exact
        elif not arg.star:
            if counted:
                args.append(value)
        elif (items := listed(walk, value)) is not None and counted:
            args += items
        else:
            args += _first_table(walk, value, walk.site(node)) if counted and not args else []
            complete = counted = False
    call = new_call(walk, walk.site(node), args, kwargs)
    call.complete = complete
    return call


def operate(walk: Walker, operator: cst.CSTNode, left: Value, right: Value, node: cst.CSTNode) -> Value:
    symbol = _OPERATORS.get(type(operator).__name__.removesuffix("Assign"), "^")
    if symbol == "%" and folding.is_text(left):
        _note_formatting(walk, [right, *right.parts()], node)
    if folded := folding.fold(symbol, left, right):
        return computed(folded, symbol, (left, right))
    return walk.operate(symbol, (left, right), walk.site(node))


@visits(cst.BinaryOperation)
def _binary(walk: Walker, node: cst.BinaryOperation) -> Value:
    operands = walk.evaluate(node.left), walk.evaluate(node.right)
    return sets.note_operation(walk, operate(walk, node.operator, *operands, node), operands)


@visits(cst.UnaryOperation)
def _unary(walk: Walker, node: cst.UnaryOperation) -> Value:
    value = walk.evaluate(node.expression)
    if type(node.operator) is cst.Plus:
        return value
    if type(node.operator) is cst.Minus:
        negated = folding.fold("*", value, Const(-1)) if isinstance(value, Const | Number) else None
        return negated or walk.operate("-", (value,), walk.site(node))
    if type(node.operator) is cst.Not and not isinstance(value, Names):
        return as_value(walk, truth(walk, value).negated())
    return walk.operate("~", (value,), walk.site(node))


@visits(cst.Comparison)
def _comparison(walk: Walker, node: cst.Comparison) -> Value:
    def operand(written: cst.BaseExpression) -> Value:
        value = walk.evaluate(written)
        return walk.unknown(written) if may_be_stale(walk, written, value) else value

    left, results = operand(node.left), []
    for target in node.comparisons:
        right = operand(target.comparator)
        results.append(compare(walk, COMPARISONS[type(target.operator)], left, right, node))
        left = right
    if len(results) == 1:
        return results[0]
    decided = [each.value for each in results if isinstance(each, Const)]
    return Const(all(decided)) if len(decided) == len(results) or not all(decided) else walk.number()


@visits(cst.BooleanOperation)
def _boolean(walk: Walker, node: cst.BooleanOperation) -> Value:
    left, is_and, site = walk.evaluate(node.left), type(node.operator) is cst.And, walk.site(node)
    goes_on = truth(walk, left) if is_and else truth(walk, left).negated()
    if goes_on.known is not None:
        return walk.evaluate(node.right) if goes_on.known else left
    with walk.supposing(goes_on.if_true):
        right = walk.evaluate(node.right)
    if isinstance(left, Names) or isinstance(right, Names):
        return walk.operate("&" if is_and else "|", (left, right), site)
    if left in walk.verdicts or right in walk.verdicts:
        connect = both if is_and else either
        return as_value(walk, connect(walk, partial(truth, walk, left), partial(truth, walk, right)))
    return join([(goes_on.if_false, left), (goes_on.if_true, right)], walk.at(site))


@visits(cst.IfExp)
def _conditional(walk: Walker, node: cst.IfExp) -> Value:
    verdict = decide(walk, node.test)
    if verdict.known is not None:
        return walk.evaluate(node.body if verdict.known else node.orelse)
    arms = [
        (verdict.if_true, lambda: walk.evaluate(node.body)),
        (verdict.if_false, lambda: walk.evaluate(node.orelse)),
    ]
    return walk.choose(arms, walk.site(node))


@visits(cst.Lambda)
def _lambda(walk: Walker, node: cst.Lambda) -> Value:
    return Function(node, walk.frame.block, walk.frame.scope, "lambda", binding="static")


@visits(cst.NamedExpr)
def _walrus(walk: Walker, node: cst.NamedExpr) -> Value:
    value = walk.evaluate(node.value)
    assign(walk, node.target, value)
    return value


@visits(cst.Await)
def _await(walk: Walker, node: cst.Await) -> Value:
    return walk.evaluate(node.expression)


@visits(cst.Yield)
def _yield(walk: Walker, node: cst.Yield) -> Value:
    if isinstance(node.value, cst.From):
        walk.frame.yielded.append(any_item(walk, walk.evaluate(node.value.item), walk.site(node)))
    else:
        walk.frame.yielded.append(walk.evaluate(node.value) if node.value else NONE)
    return NONE
