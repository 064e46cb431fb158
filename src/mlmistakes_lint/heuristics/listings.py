"""Which columns the items of a list stand for, by what they are called."""

import re
from collections.abc import Sequence

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import children, field, inwards, name_of, string_of
from mlmistakes_lint.values.confidence import Guess


def listed_columns(row: Site, columns: Sequence[str]) -> tuple[list[str], Guess]:
    """The column that each item of `[age, form["income"], float(body.debt)]` names, if it names just one."""
    known = {_plain(name): name for name in columns}
    listed = []
    for item in children(row, "elements") if field(row, "elements") else ():
        spelled = {_plain(name_of(each) or string_of(each)) for each in inwards(item)}
        named = [known[name] for name in spelled if name in known]
        listed += named if len(named) == 1 else []
    return listed, Guess(row, "each of these values is of the column that it is named after")


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()
