"""Reads the shape of code. Nodes are told apart by name, so that loading the rules does not load libcst."""

import re
from collections.abc import Iterator
from typing import Any

from mlmistakes_lint.api import Edit, Site

_TOKEN = re.compile(r"\w+|[^\s\w'\"]")


def kind(site: Site | None) -> str:
    return type(site.node).__name__ if site else ""


def field(site: Site | None, name: str) -> Any:
    return getattr(site.node, name, None) if site else None


def child(site: Site, name: str) -> Site:
    return site.at(field(site, name))


def children(site: Site, name: str) -> list[Site]:
    return [site.at(node) for node in field(site, name)]


def outwards(site: Site | None) -> Iterator[Site]:
    while site:
        yield site
        site = site.parent


def inwards(site: Site) -> Iterator[Site]:
    pending = [site]
    while pending:
        yield (inner := pending.pop())
        pending += reversed(inner.children)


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
