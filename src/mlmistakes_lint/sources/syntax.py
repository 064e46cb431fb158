"""Reads the shape of code. Nodes are told apart by name, so that loading the rules does not load libcst."""

import re
from collections.abc import Iterator
from typing import Any

from mlmistakes_lint.findings import Edit
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.source import Source

_TOKEN = re.compile(r"\w+|[^\s\w'\"]")
_SECOND_COLON_AND_MINUS = re.compile(r":[^:]*+:[^:-]*+-")
_BINDERS = ("AssignTarget", "AugAssign", "AnnAssign", "For", "CompFor", "NamedExpr", "Del")
_DECLARATIONS = ("AsName", "ImportAlias", "FunctionDef", "ClassDef", "Param", "MatchAs", "MatchStar")
_LABELS = {"Attribute": "attr", "Arg": "keyword"}


def kind(site: Site | None) -> str:
    return type(site.node).__name__ if site else ""


def field(site: Site | None, name: str) -> Any:
    return getattr(site.node, name, None) if site else None


def child(site: Site, name: str) -> Site:
    return site.at(field(site, name))


def children(site: Site, name: str) -> list[Site]:
    return [site.at(node) for node in field(site, name)]


def is_field(site: Site, owner: str, name: str) -> bool:
    """Whether the site is this field of a node of this kind, as a loop's `iter` is."""
    return kind(site.parent) == owner and field(site.parent, name) is site.node


def outwards(site: Site | None) -> Iterator[Site]:
    while site:
        yield site
        site = site.parent


def inwards(site: Site) -> Iterator[Site]:
    from mlmistakes_lint.sources.positions.layout import descendants

    return map(site.at, descendants(site.node))


def name_of(site: Site | None) -> str | None:
    """The identifier, if the site is nothing but one."""
    return str(field(site, "value")) if kind(site) == "Name" else None


def string_of(site: Site) -> object:
    return field(site, "evaluated_value") if kind(site) == "SimpleString" else None


def attribute_of(site: Site | None) -> str | None:
    """`b` of `a.b`."""
    return name_of(child(site, "attr")) if site and kind(site) == "Attribute" else None


def method_of(site: Site | None) -> str | None:
    """`b` of `a.b(...)`."""
    return attribute_of(child(site, "func")) if site and kind(site) == "Call" else None


def receiver_of(call: Site) -> Site:
    return child(child(call, "func"), "value")


def call_on(site: Site) -> Site | None:
    """The call of a method whose receiver is this site."""
    attribute = site.parent
    call = attribute.parent if attribute else None
    return call if call and method_of(call) and receiver_of(call) == site else None


def callee_name(call: Site | None) -> str | None:
    """`b` of `a.b(...)` and of `b(...)`."""
    return method_of(call) or name_of(child(call, "func")) if call and kind(call) == "Call" else None


def call_given(value: Site) -> Site | None:
    """The call that has this site as an argument."""
    call = value.parent.parent if value.parent and is_field(value, "Arg", "value") else None
    return call if kind(call) == "Call" else None


def arguments(call: Site) -> list[Site]:
    """The values of all the arguments."""
    return [child(each, "value") for each in children(call, "args")]


def argument(call: Site, position: int | None, *keywords: str) -> Site | None:
    named = (child(each, "value") for each in children(call, "args") if keyword_of(each) in keywords)
    return next(named, None) or (None if position is None else next(iter(positional(call)[position:]), None))


def keys_of(subscript: Site) -> list[Site]:
    """What stands between the brackets: for each axis, an expression or a `Slice`."""
    parts = (child(each, "slice") for each in children(subscript, "slice"))
    return [child(each, "value") if kind(each) == "Index" else each for each in parts]


def root_of(site: Site) -> Site:
    """`a` of `a.b[c].d()`."""
    while kind(site) in ("Attribute", "Subscript", "Call"):
        site = child(site, "func" if kind(site) == "Call" else "value")
    return site


def keyword_of(argument: Site) -> str | None:
    return name_of(child(argument, "keyword")) if field(argument, "keyword") else None


def positional(call: Site) -> list[Site]:
    """The values of the arguments that have no keyword; none if a `*` hides their places."""
    arguments = [each for each in children(call, "args") if not keyword_of(each)]
    hidden = any(field(each, "star") == "*" for each in arguments)
    return [] if hidden else [child(each, "value") for each in arguments if not field(each, "star")]


def target_of(value: Site) -> Site | None:
    """What the value is assigned to, if it is the whole right side of an assignment with one target."""
    statement = value.parent
    if statement is None or kind(statement) != "Assign" or len(field(statement, "targets")) != 1:
        return None
    return child(children(statement, "targets")[0], "target")


def unpacked(value: Site) -> list[Site]:
    """The names `a` and `b` of `a, b = value`; none unless all the targets are plain names."""
    target = target_of(value)
    items = children(target, "elements") if target and kind(target) in ("Tuple", "List") else []
    names = [child(item, "value") for item in items if kind(item) == "Element"]
    return names if len(names) == len(items) and all(map(name_of, names)) else []


def variable_for(value: Site) -> Site | None:
    """The plain name that gets the value, also as `a` does in `a, b = value, other`."""
    whole = value.parent.parent if value.parent and kind(value.parent) == "Element" else None
    if whole and kind(whole) == "Tuple":
        values, names = [child(each, "value") for each in children(whole, "elements")], unpacked(whole)
        return names[values.index(value)] if len(names) == len(values) else None
    target = target_of(value)
    return target if name_of(target) else None


def is_label(name: Site) -> bool:
    """Whether a `Name` is an attribute's or a keyword's, rather than a variable's."""
    return field(name.parent, _LABELS.get(kind(name.parent), "")) is name.node


def variables_in(site: Site) -> list[Site]:
    return [each for each in inwards(site) if kind(each) == "Name" and not is_label(each)]


def is_target(site: Site) -> bool:
    """Whether this name, attribute or subscript is given a value here, or deleted."""
    while (parent := site.parent) and kind(parent) in ("Element", "StarredElement", "Tuple", "List"):
        site = parent
    role = "name" if kind(parent) in _DECLARATIONS else "target" if kind(parent) in _BINDERS else ""
    return field(parent, role) is site.node


def tokens(site: Site) -> list[str]:
    """Without layout and quotes."""
    return _TOKEN.findall(site.text)


def mirrors(first: Site, second: Site) -> bool:
    """Whether two expressions differ in one word only, as `train["age"]` and `test['age']` do."""
    one, other = tokens(first), tokens(second)
    return len(one) == len(other) and len({(a, b) for a, b in zip(one, other, strict=True) if a != b}) == 1


def starts_line(statement: Site) -> bool:
    """Whether this simple statement has a line to itself, with no `;`, header or magic before it."""
    line, at = statement.parent, statement.location
    alone = kind(line) == "SimpleStatementLine" and len(field(line, "body")) == 1
    return alone and not at.lines[0][: at.region.column - 1].strip()


def line_before(site: Site, code: str) -> Edit | None:
    statement = site.statement
    return statement.before(f"{code}\n{statement.indent}") if starts_line(statement) else None


def backward_slices(source: Source) -> list[Site]:
    """The slices in a file whose step has a minus sign."""
    from mlmistakes_lint.sources.parsing.parse import blocks

    likely = (block for block in blocks(source) if _SECOND_COLON_AND_MINUS.search(block.code))
    inside = (each for block in likely for node in block.body for each in inwards(Site(block, node)))
    stepped = (each for each in inside if kind(each) == "Slice" and field(each, "step"))
    return [each for each in stepped if "-" in tokens(child(each, "step"))]
