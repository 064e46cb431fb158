"""The functions, loops and suites around a piece of code."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import child, field, is_field, kind, outwards

FUNCTIONS = ("FunctionDef", "Lambda")
COMPREHENSIONS = ("ListComp", "SetComp", "DictComp", "GeneratorExp")
_SOMETIMES = (*FUNCTIONS, *COMPREHENSIONS, "IfExp", "BooleanOperation")


def scopes_of(site: Site) -> Iterator[Site]:
    """The functions and comprehensions whose variables the site can see, innermost first."""
    is_parameter = is_field(site, "Param", "name")
    for inner, outer in pairwise(outwards(site)):
        if kind(outer) in FUNCTIONS:
            if is_parameter or field(outer, "body") is inner.node:
                yield outer
            is_parameter = False
        elif kind(outer) in COMPREHENSIONS:
            yield outer


def function_of(site: Site) -> Site | None:
    """The function that runs the site; None at the top level."""
    return next((each for each in scopes_of(site) if kind(each) in FUNCTIONS), None)


def class_of(function: Site) -> Site | None:
    """The class, if the function is a method."""
    owner = function.parent.parent if function.parent else None
    return owner if kind(owner) == "ClassDef" else None


def loops_of(site: Site) -> frozenset[Site]:
    """The loops of its own function that may run the site again."""
    pairs = takewhile(lambda pair: kind(pair[1]) not in FUNCTIONS, pairwise(outwards(site)))
    return frozenset(
        outer
        for inner, outer in pairs
        if kind(outer) == "While" or (kind(outer) == "For" and field(outer, "iter") is not inner.node)
    )


def suite_ruled_by(site: Site) -> tuple[bool, Site | None]:
    """Whether the site has surely run for all that follows it in some suite, and which. None is the file."""
    statement = site.statement
    if any(kind(each) in _SOMETIMES for each in takewhile(statement.__ne__, outwards(site.parent))):
        return False, None
    if kind(statement) in ("For", "With"):
        return True, child(statement, "body")
    line = statement if kind(statement) in ("FunctionDef", "ClassDef") else statement.parent
    if line and kind(line) == "SimpleStatementSuite":
        return True, line
    if line is None or (line != statement and kind(line) != "SimpleStatementLine"):
        return False, None
    while line.parent and kind(line.parent.parent) == "With":  # Its body always runs.
        line = line.parent.parent or line
    return True, line.parent
