"""The file or folder that a list was filled from, where its items do not show that themselves."""

from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.io.places import is_open, spelled
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Seq, contents
from mlmistakes_lint.values.rows import Rows


class _Origins(dict[Value, str]):
    """What the loop that added each item went over. That holds on every path that has the item."""


def note_origin(walk: Walker, item: Value, born: int) -> None:
    """A loop adds an item to a list that was `born` before it."""
    loops = (loop for loop in walk.loops if loop.symbolic and loop.born > born)
    sources = (_source(walk, part) for loop in loops if loop.over for part in contents(loop.over, 2))
    if not isinstance(item, Const) and (source := [*filter(None, sources)][-1:]):
        walk.state(_Origins)[item] = source[0]


def _source(walk: Walker, value: Value) -> str | None:
    if is_open(value):
        return spelled(value)
    own = source_of(value.table.rows) if isinstance(value, Data) else None
    return own or walk.state(_Origins).get(value)


def source_of(rows: Rows) -> str | None:
    """The one file or folder that all these rows come from."""
    sources = {part.dataset.source for part in rows}
    return sources.pop() if len(sources) == 1 else None


def origin_of(walk: Walker, sequence: Seq) -> str | None:
    """The one that all of a list's items were added for."""
    sources = set(map(walk.state(_Origins).get, sequence.parts()))
    return sources.pop() if len(sources) == 1 else None
