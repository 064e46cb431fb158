"""Where a statement stands, and what that says about its purpose."""

import re

from mlmistakes_lint.api import Call, Site

from .._repairs.syntax import child, kind, outwards

_EXPECTING = re.compile(r"raises|warns|assert", re.IGNORECASE)
_BENCHMARK = re.compile(r"time_(?!series)|peakmem_|_?bench|_?warm_?up")
_TESTING = re.compile(r"\b(pytest|unittest|assert_\w+)\b")
_TIMING = re.compile(r"^\s*%(timeit|time|memit|prun)\b|_magic\(\s*.(timeit|time|memit|prun)\b")
_BARE_LOOK = re.compile(r"^[a-zA-Z_]\w*(\.\w+|\.(head|tail|describe)\(\d*\))?[ \t]*\n\n", re.MULTILINE)


def enclosing(site: Site, wanted: str) -> Site | None:
    """The innermost node of a kind that holds the site."""
    return next((each for each in outwards(site) if kind(each) == wanted), None)


def is_a_trial(call: Call) -> bool:
    """The call is made by a test, or to see how long it takes."""
    for site in (call.site, *call.at.callers):
        for each in outwards(site):
            if kind(each) == "With" and _EXPECTING.search(each.statement.text):
                return True
            if kind(each) == "FunctionDef" and _is_a_test(each):
                return True
    timed = call.use != "kept" and _TIMING.search(call.site.location.lines[0])
    return bool(timed) or "%%timeit" in call.site.block.cell.text


def _is_a_test(function: Site) -> bool:
    """A `test_model` that only scores a model is none."""
    name = child(function, "name").text
    if not name.startswith("test"):
        return bool(_BENCHMARK.match(name))
    return "assert" in function.text or bool(_TESTING.search(function.block.source.code))


def is_previewed(call: Call) -> bool:
    """A notebook shows the result, or did before it was saved as a script without its cell marks."""
    site, cell = call.site, call.site.block.cell
    if call.use == "displayed":
        return kind(child(site.statement, "semicolon")) != "Semicolon"
    if cell.displays:
        return "ast_node_interactivity" in site.block.source.code and not enclosing(site, "FunctionDef")
    region = site.location.region
    after = cell.table.offset(region.end_line, region.end_column)
    ends_paragraph = not "".join(cell.text[after : after + 200].split("\n")[1:2]).strip()
    return not site.indent and ends_paragraph and len(_BARE_LOOK.findall(cell.text)) > 1


def ends_its_cell(site: Site) -> bool:
    """It comes last in the `if`, `with` or loop that ends a cell, where many expect it to be shown."""
    block = site.block
    if not (block.cell.displays and block.ends_cell) or enclosing(site, "FunctionDef"):
        return False
    return site.at(block.body[-1]).location.region.end_line == site.location.region.end_line
