"""The printer leans on libcst's inside, so it is held against libcst's public positions."""

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from mlmistakes_lint.sources.cell import LineTable
from mlmistakes_lint.sources.positions.printer import Printer

CODE = """\
import a.b as c, d; from . import (e as f, g,)
x: int = ( (a + b) ) * -c[1:2, ..., ::3].d(*e, k = f'{g!r:>{h}}' "é", **i)  # note
y = [v async for v in (yield) if not v is None], {1: 2, **z}, {*s}, lambda p, /, q=1, *, r: (w := p)
@deco(1)
async def f(a: int = 1, *b) -> None:
    with g() as h, i:
        del h[0], \\
            j
    return await k if a else b
try: raise A from B
except (A, B) as error: assert a < b <= c, "no"
match a:
    case [1, *rest] | {"k": C(v, w=2)} if rest: pass
"""


def test_spans_are_those_of_the_position_provider():
    module = cst.parse_module(CODE)
    printer, table = Printer(module), LineTable(CODE)
    expected = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    assert printer.code == CODE
    assert len(expected) > 300
    for node, at in expected.items():
        ends = (table.offset(each.line, each.column + 1) for each in (at.start, at.end))
        assert printer.span(node) == tuple(ends), node
