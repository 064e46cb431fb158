"""Columns that are computed by a formula in a string: `df.eval("ratio = price / area")`."""

import re

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import operate
from mlmistakes_lint.libraries.dataframes.indexing import read_column, write_columns
from mlmistakes_lint.libraries.deriving import result_of
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data

_LINE = re.compile(r"^[ \t]*(?:(\w+|`[^`]+`)[ \t]*=(?!=))?(.*\S.*)", re.MULTILINE)
_COLUMN = re.compile(r"""'[^']*'|"[^"]*"|(`[^`]+`|(?<![\w.@])[^\W\d]\w*+(?!\s*\())""")
"""It passes over strings, variables, attributes and functions."""
_KEYWORDS = frozenset(["", "and", "or", "not", "in", "True", "False"])


@method("eval", Data)
def _eval(walk: Walker, call: Call, data: Data) -> Value | None:
    text = call.constant(0, "expr")
    if data.kind != "frame" or not isinstance(text, str):
        return None
    result = Data(data.table, "frame")
    for name, formula in _LINE.findall(text):
        column = _computed(walk, result, formula, call.site)
        if not name:
            return column
        write_columns(walk, result, [name.strip("`")], column, call.site)
    return result_of(walk, call, data, result.table)


def _computed(walk: Walker, frame: Data, formula: str, site: Site) -> Value:
    """Only the columns that it reads matter, and not what it does with them."""
    value: Value = walk.number()
    for name in _COLUMN.findall(formula):
        if name not in _KEYWORDS:
            value = operate(walk, "*", (read_column(walk, frame, name.strip("`"), site), value), site)
    return value
