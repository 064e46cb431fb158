"""Where a statement stands, and what that says about its purpose."""

import re
from collections.abc import Iterator

from mlmistakes_lint.api import Call, Site

_EXPECTING = re.compile(r"raises|warn|assert", re.IGNORECASE)
_TRIAL = re.compile(r"test_|test[A-Z]|time_|peakmem_|_?bench|_?warm_?up")
_TIMING = re.compile(r"^\s*%%?(timeit|time|memit|prun)\b|_magic\(\s*.(timeit|time|memit|prun)\b")


def kind_of(site: Site | None) -> str:
    """The name of the node's class in libcst."""
    return type(site.node).__name__ if site else ""


def child(site: Site, field: str) -> Site:
    return site.at(getattr(site.node, field))


def surroundings(site: Site) -> Iterator[Site]:
    """The nodes that hold this one, innermost first."""
    while parent := site.parent:
        yield parent
        site = parent


def function_of(site: Site) -> Site | None:
    return next((each for each in surroundings(site) if kind_of(each) == "FunctionDef"), None)


def receiver_of(site: Site) -> Site | None:
    """What a method is called on."""
    callee = child(site, "func") if kind_of(site) == "Call" else None
    return child(callee, "value") if callee and kind_of(callee) == "Attribute" else None


def is_a_trial(call: Call) -> bool:
    """The call is made to see whether it raises, or how long it takes."""
    for site in (call.site, *call.at.callers):
        for each in surroundings(site):
            if kind_of(each) == "With" and _EXPECTING.search(each.statement.text):
                return True
            if kind_of(each) == "FunctionDef" and _TRIAL.match(child(each, "name").text):
                return True
    cell = call.site.block.cell
    line = cell.text.split("\n")[call.site.location.region.line - cell.first_line]
    return bool(_TIMING.search(line)) or "%%timeit" in cell.text


def is_previewed(call: Call) -> bool:
    """A notebook shows the result."""
    block = call.site.block
    if call.use == "displayed":
        return True
    return (
        block.cell.displays and "ast_node_interactivity" in block.source.code and not function_of(call.site)
    )


def ends_its_cell(site: Site) -> bool:
    """It comes last in the `if`, `with` or loop that ends a cell, where many expect it to be shown."""
    block = site.block
    if not (block.cell.displays and block.ends_cell) or function_of(site):
        return False
    last = site.at(block.body[-1])
    return last.location.region.end_line == site.location.region.end_line
