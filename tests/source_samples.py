"""Ways to make and look into sources, for the tests of `mlmistakes_lint.sources`."""

import json
from pathlib import Path

import libcst as cst
import libcst.matchers as matchers

from mlmistakes_lint.sources.parsing.parse import parse
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.source import source_from_bytes


def script(text):
    return source_from_bytes(Path("train.py"), text if isinstance(text, bytes) else text.encode())


def code_cell(source, outputs=()):
    lines = source if isinstance(source, list) else [line + "\n" for line in source.split("\n")]
    if isinstance(source, str):
        lines[-1] = lines[-1][:-1]
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [*outputs],
        "source": lines,
    }


def document(*cells, **metadata):
    cells = [cell if isinstance(cell, dict) else code_cell(cell) for cell in cells]
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}


def stored(content):
    data = content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()
    return source_from_bytes(Path("study.ipynb"), data)


def notebook(*cells):
    return stored(document(*cells))


def walked(source):
    """The code that the walk is given."""
    parsed = parse(source)
    assert not parsed.errors
    return "".join(cst.Module(block.body).code for block in parsed.blocks)


def sites(source, kind):
    return [
        Site(block, node)
        for block in parse(source).blocks
        for statement in block.body
        for node in matchers.findall(statement, matchers.MatchIfTrue(lambda node: isinstance(node, kind)))
    ]


def call(source, name="fit"):
    """The one call of a function."""
    (site,) = (site for site in sites(source, cst.Call) if getattr(site.node.func, "value", None) == name)
    return site


def start(site):
    return site.location.region.line, site.location.region.column


def cut(text, region):
    """The part of a text that a region names."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")[region.line - 1 : region.end_line]
    lines[-1] = lines[-1][: region.end_column - 1]
    return "\n".join(lines)[region.column - 1 :]
