"""Picks rows: by slice, mask, index or position."""

import re
from collections.abc import Hashable

from mlmistakes_lint.events.data import Split, split_of
from mlmistakes_lint.events.models import Learned
from mlmistakes_lint.interpreter.folding import is_number, numbers
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.arithmetic import other_side
from mlmistakes_lint.libraries.dataframes.column_names import correlation_filters
from mlmistakes_lint.libraries.deriving import as_data, marks_of, only, own_name
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Number, Pick, Ref, Seq, Slice, Span, key_of
from mlmistakes_lint.values.marks import Correlated, Labelled, Ordered, Resampled, Transposed
from mlmistakes_lint.values.rows import Cut, Dataset, Rows
from mlmistakes_lint.values.sides import NULL, Bound, Interval, Test
from mlmistakes_lint.values.table import Table, of_type

_DATE = re.compile(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")
SMALLEST_PIECE = 100
"""A number below this is not taken for the length of a stacked table's first piece."""


class _TakenSides(dict[tuple[Rows, Bound], dict[str, Table]]):
    """The head and the tail that were sliced off at each bound. Two branches may take one each."""


class _Batches(set[Cut]):
    """The slices that a loop moves over all the rows of a table."""


def select_rows(walk: Walker, table: Table, key: Value, site: Site) -> Table:
    if not table.rows and isinstance(key, Slice) and (_bound(key.start) or _bound(key.stop)):
        return table.marked(correlation_filters(Data(table, None)))
    if not table.rows and isinstance(key, Data) and table.marks(Correlated):
        return table.marked(marks_of(key.table, Learned))
    if not table.rows or key_of(key) in (None, ..., (Ref, "numpy.newaxis")):
        return table
    if isinstance(key, Span):
        key = Slice(key.start, key.stop)
    if isinstance(key, Seq) and key.kind == "range" and key.items.values:
        last = (key.constants() or [0])[-1]
        key = Slice(key.items.values[0], Const(last + 1))
    if isinstance(key, Slice):
        return _slice(walk, table, key, site)
    if isinstance(key, Number) or is_number(key):
        return _row(walk, table, key, site)
    if isinstance(key, Const):
        return _piece_by_key(table, key.value) or _cut(walk, table, "label", key.value, site)
    index = as_data(walk, key, site)
    if index.kind == "mask":
        return _masked(walk, table, index, site)
    if index.kind == "index":
        return _indexed(walk, table, index.table, site)
    if isinstance(key, Seq) and _holds_labels_of(key, table):
        return table.holding(table.rows.cut(*among(walk, key, site)))
    if index.table.grain == "row" and not _is_part_of_an_unknown_item(index.table):
        return _looked_up(table, index.table)
    return _cut(walk, table, "unknown", key, site)


def _looked_up(table: Table, key: Table) -> Table:
    """What a row of one file finds in the whole of another belongs to that row, as after a join."""
    row = picked_row(table)._replace(order=key.order or table.order)
    joins = key.made_of("file") and table.made_of("file") and not table.rows.related(key.rows)
    is_whole = not any(cut.deliberate for cut in table.rows.cuts)
    return row._replace(rows=key.rows) if joins and is_whole else row


def _is_part_of_an_unknown_item(index: Table) -> bool:
    """Each of a pair that unknown code yields, as a splitter does, may hold any number of positions."""
    return [cut.split.method for cut in index.rows.cuts[-2:]] == ["derived", "item"]


def _holds_labels_of(collected: Seq, table: Table) -> bool:
    labels = [
        each for each in collected.parts() if isinstance(each, Data) and own_name(each.table) == "index"
    ]
    return not collected.items.exact and any(each.table.rows.related(table.rows) for each in labels)


def among(walk: Walker, labels: Seq, site: Site) -> Pick:
    """The cut that takes the rows whose labels are in a list."""
    return Pick(("labels", labels), 0, Split(walk.at(site), "mask", respects="unknown"))


def picked_row(table: Table) -> Table:
    """One row, which may have come from any piece of a stacked table."""
    return table._replace(grain="row", pieces=())


def subset(walk: Walker, bundle: Bundle, key: Value, site: Site) -> Bundle:
    """The same rows of each of a bundle's arrays."""
    return bundle.holding([select_rows(walk, field.table, key, site) for field in bundle.fields])


def _cut(walk: Walker, table: Table, criterion: Hashable, side: Hashable, site: Site) -> Table:
    at = walk.guessing(site, "no other selection from this table holds any of the same rows")
    return table.holding(table.rows.cut(criterion, side, Split(at, "mask", respects="unknown")))


def filtered(walk: Walker, table: Table, criterion: Hashable, site: Site) -> Table:
    """Some of the rows, by a test whose other side nothing will ask for."""
    rows = table.rows.cut(criterion, 1, Split(walk.at(site), "filter"))
    return table._replace(rows=rows)


def _bound(value: Value | None) -> Bound | None:
    if value is None or (isinstance(value, Const) and value.value in (None, 0)):
        return None
    if isinstance(value, Number):
        return Bound(value.base, value.scale, value.offset) if value.scale or value.offset else None
    if isinstance(value, Const) and is_number(value):
        return Bound(None, 0, value.value)
    if isinstance(value, Const) and (date := _DATE.fullmatch(str(value.value))):
        day = int(date[1]) * 372 + int(date[2] or 1) * 31 + int(date[3] or 1)
        seconds = int(date[4] or 0) * 3600 + int(date[5] or 0) * 60 + int(date[6] or 0)
        return Bound("days", day + seconds / 86400, 0)
    return Bound(key_of(value), 1, 0)


def _interval(rows: Rows, start: Value | None, stop: Value | None) -> Interval:
    low, high = (_from_the_start(_bound(end), rows) for end in (start, stop))
    to_the_end = high and high.base == rows and high.scale == 1 and high.offset >= 0
    return Interval(low, None if to_the_end else high)


def _from_the_start(bound: Bound | None, rows: Rows) -> Bound | None:
    """The last fifth of the rows begins at four fifths."""
    from_the_end = bound and bound.base == rows and -1 < bound.scale < 0
    return bound._replace(scale=round(1 + bound.scale, 6)) if bound and from_the_end else bound


def _is_zero(value: Value | None) -> bool:
    if isinstance(value, Number):
        return not (value.scale or value.offset)
    return isinstance(value, Const) and value.value == 0


def _slice(walk: Walker, table: Table, key: Slice, site: Site) -> Table:
    moving = [end for end in (key.start, key.stop) if isinstance(end, Number) and end.loop]
    if len(moving) == 2:
        return _window(walk, table, moving[0], moving[1], site)
    if _is_zero(key.stop) and key.step is None and table.grain == "rows":
        return table.holding(Rows.of(Dataset(site, "blank")))
    interval = _interval(table.rows, key.start, key.stop)
    if (
        interval == (None, None)
        and key.step
        and key_of(key.step) == -1
        and table.order
        and table.order.direction
    ):
        return table._replace(order=table.order.reversed(walk.at(site)), pieces=())
    if interval == (None, None):
        return table if key.step is None else filtered(walk, table, ("step", key_of(key.step)), site)
    if table.grain == "row":
        return table
    return _pieces_by_length(table, interval) or sliced(walk, table, interval, site)


def sliced(walk: Walker, table: Table, interval: Interval, site: Site) -> Table:
    order = table.order
    split = Split(walk.at(site), "slice", random=bool(order and order.random), inputs=[table])
    side = table.holding(table.rows.cut(("slice", order and order.key), interval, split))
    bound = interval.start or interval.stop
    if bound and bound.is_share and None in interval:
        sides = walk.state(_TakenSides).setdefault((table.rows, bound), {})
        which = "tail" if interval.stop is None else "head"
        if which not in sides:
            sides[which] = side
            if len(sides) == 2:  # Both sides have now been taken, so this is a split by hand.
                split.outputs = [[sides["head"], sides["tail"]]]
                walk.record(split)
    return side


def _window(walk: Walker, table: Table, start: Number, stop: Number, site: Site) -> Table:
    """Rows `i` to `i + n`: a batch, a fold, or a window that slides."""
    if table.grain == "row" or table.made_of("positions"):
        return table
    assert start.loop is not None
    over = start.loop.over
    sliding = (start.consecutive or stop.consecutive) and start.scale == stop.scale == 1
    if not sliding and (not isinstance(over, Span) or key_of(numbers("+", start, over.step)) == key_of(stop)):
        batch = sliced(walk, table, Interval(_bound(start), _bound(stop)), site)
        if _sweeps(over, start, table.rows):
            walk.state(_Batches).update(cut for cut in batch.rows.cuts if cut not in table.rows.cuts)
        return batch
    table = _within_loop(walk, table, start, site)
    fact = Ordered(walk.at(site), "cut into sliding windows", table.rows, in_order=True)
    return picked_row(table).having(table.columns.renewed(fact)).knowing(fact)


def _sweeps(over: Value | None, start: Number, rows: Rows) -> bool:
    """Whether a position goes from the first of these rows to the last, as in `range(0, len(X), size)`."""
    if not (isinstance(over, Span) and key_of(over.start) == 0 and isinstance(over.stop, Number)):
        return False
    return over.stop.base == rows and round(over.stop.scale * start.scale, 6) == 1


def all_batches(walk: Walker, table: Table) -> Table:
    """What a model has learned from once it has been given each batch like this one."""
    batches = walk.state(_Batches).intersection(table.rows.cuts)
    return table._replace(rows=table.rows.without(batches)) if batches else table


def _within_loop(walk: Walker, table: Table, counter: Number, site: Site) -> Table:
    """A loop over a share of the positions splits the rows as a slice would."""
    over = counter.loop.over if counter.loop else None
    if not isinstance(over, Span) or _sweeps(over, counter, table.rows):
        return table
    ends = [end if _is_share_of_rows(end) else None for end in (over.start, over.stop)]
    return sliced(walk, table, _interval(table.rows, *ends), site) if any(ends) else table


def _is_share_of_rows(value: Value) -> bool:
    return isinstance(value, Number) and isinstance(value.base, Rows) and 0 < value.scale < 1


def _row(walk: Walker, table: Table, key: Value, site: Site) -> Table:
    if table.grain == "row" and table.made_of("file") and (flipped := only(table.facts, Transposed)):
        return table._replace(grain="rows", facts=table.facts - flipped)
    if isinstance(key, Number) and table.grain != "row":
        table = _within_loop(walk, table, key, site)
        if key.loop and isinstance(key.loop.over, Data) and not key.consecutive:  # Shuffled row numbers.
            table = table._replace(order=key.loop.over.table.order or table.order)
        if key.loop and (key.offset or key.base is not key.loop):
            table = table.having(table.columns.renewed(("rows away", key_of(key))))
    elif isinstance(key, Const) and table.grain != "row":
        table = table._replace(
            facts=table.facts - only(table.facts, Ordered)
        )  # Its first or last row is no series.
    return picked_row(table)


def _holding_pieces(table: Table, pieces: tuple[Table, ...]) -> Table | None:
    if not pieces:
        return None
    whole = table.holding(Rows.union(piece.rows for piece in pieces))
    return whole._replace(pieces=pieces if len(pieces) > 1 else pieces[0].pieces)


def _pieces_by_length(table: Table, interval: Interval) -> Table | None:
    """A stacked table, sliced where its pieces meet."""
    pieces = table.pieces
    if len(pieces) < 2:
        return None
    start = _pieces_before(table, interval.start) if interval.start else 0
    stop = _pieces_before(table, interval.stop) if interval.stop else len(pieces)
    if start == 1 and stop is None and len(pieces) == 2:
        stop = 2
    if start is None or stop is None:
        return None
    return _holding_pieces(table, pieces[start : stop + 1 if start == stop else stop])


def _pieces_before(table: Table, bound: Bound) -> int | None:
    """How many pieces lie before a bound; None unless it falls between two of them."""
    pieces = table.pieces
    if isinstance(bound.base, Rows):
        owners = [index for index, piece in enumerate(pieces) if piece.rows.same(bound.base)]
        owners = owners or [index for index, piece in enumerate(pieces) if piece.rows.related(bound.base)]
        if owners == [0] and bound.scale == 1:
            return 1
        last = len(pieces) - 1
        return last if owners == [last] and bound.scale == -1 else None
    may_be_length = bound.base is not None or abs(bound.offset) >= SMALLEST_PIECE
    return 1 if may_be_length and len(pieces) == 2 and _test_piece(table) == 1 else None


def _test_piece(table: Table) -> int | None:
    """The position of the only piece that holds test rows alone."""
    tests = [
        position
        for position, piece in enumerate(table.pieces)
        if all(dataset.role == "test" for dataset in piece.rows.datasets)
    ]
    return tests[0] if len(tests) == 1 else None


def _piece_by_key(table: Table, key: Hashable) -> Table | None:
    """The names that `concat(keys=...)` gives are kept in a flag column without a name."""
    return _pieces_by_flag(table, ("column", None), Test("==", key))


def _pieces_by_flag(table: Table, criterion: Hashable, test: Hashable) -> Table | None:
    """A stacked table, parted by a column that is constant in each piece, or missing from one."""
    if not table.pieces or not isinstance(criterion, tuple):
        return None
    if not isinstance(test, Test) or test.operator not in ("==", "!="):
        return None
    columns = [piece.columns.named.get(criterion[-1]) for piece in table.pieces]
    flags: list[Hashable] = [column.constant if column else None for column in columns]
    unlabelled = _test_piece(table)
    if test.operand == NULL and not any(flags) and unlabelled is not None and not columns[unlabelled]:
        flags[unlabelled] = (NULL,)
    wanted, equal = (test.operand,), test.operator == "=="
    if wanted not in flags:
        return None
    chosen = [piece for piece, flag in zip(table.pieces, flags, strict=True) if (flag == wanted) == equal]
    return _holding_pieces(table, tuple(chosen))


def _masked(walk: Walker, table: Table, mask: Data, site: Site) -> Table:
    if table.made_of("made", "aggregate"):  # A list of columns, say, filtered by their importances.
        table = table.marked(marks_of(mask.table, Learned))
    if not mask.picks:
        return filtered(walk, table, mask, site)
    for pick in mask.picks:
        pieces = _pieces_by_flag(table, pick.criterion, pick.side)
        table = pieces or table._replace(rows=table.rows.cut(*pick))
    return table if all(pick.split.method == "filter" for pick in mask.picks) else table._replace(pieces=())


def _indexed(walk: Walker, table: Table, index: Table, site: Site) -> Table:
    """Row numbers or labels bring along the cuts, the order and the repeats that made them."""
    if index.made_of("blank"):
        return table.holding(index.rows)
    if index.rows.related(table.rows):
        rows = index.rows if table.rows.covers(index.rows) else table.rows.extended(index.rows.cuts)
    elif len(index.rows) == 1:
        rows = table.rows.extended(_rebased(index.rows.cuts, table.rows))
    else:
        return _cut(walk, table, "unknown", index.rows, site)
    pieces = tuple(piece for piece in table.pieces if piece.rows.related(rows) and not index.order)
    grain = "row" if index.grain == "row" else table.grain
    chosen = table._replace(
        rows=rows, order=index.order or table.order, grain=grain, pieces=pieces if len(pieces) > 1 else ()
    )
    repeats = [Resampled(each.at, each.how, table.rows) for each in of_type(index.facts, Resampled)]
    return chosen.knowing(*repeats)


def _rebased(cuts: list[Cut], rows: Rows) -> list[Cut]:
    """Cuts of row numbers, kept apart from any equal cut that the rows have already been through."""
    taken = {cut.key for cut in rows.cuts}
    return [Cut((cut.key, len(taken)), cut.side, cut.split) if cut.key in taken else cut for cut in cuts]


def renumbered(index: Table, cut: Cut) -> Cut:
    """The cut that a sample's labels make. Numbered afresh, they pick other rows than it did."""
    changes = [each for each in index.marks(Labelled) if each.time >= cut.split.time]
    if cut.split.method != "sample" or not changes or not changes[-1].afresh:
        return cut
    split = Split(changes[-1].at, "sample", "renumbered", random=True, inputs=split_of(cut).inputs)
    return Cut((changes[-1], 0), cut.side, split)


def complement(walk: Walker, table: Table, index: Table, site: Site) -> Table:
    """The rows that are not in `index`, as after `df.drop(sample.index)`."""
    extra = [cut for cut in index.rows.cuts if cut not in table.rows.cuts]
    if any(cut.split.method == "derived" for cut in extra):
        return table.holding(table.rows.derived(walk.at(site), "which of them are taken away"))
    if len(extra) != 1 or extra[0].split.method == "filter":
        return filtered(walk, table, ("not", hash(index.rows)), site)
    cut = renumbered(index, extra[0])
    if isinstance(cut.side, Interval):
        side: Hashable = Interval(cut.side.stop, None) if cut.side.stop else Interval(None, cut.side.start)
    else:
        side = other_side(cut.side)
    return table.holding(table.rows.extended([Cut(cut.key, side, cut.split)]))


def matched(walk: Walker, table: Table, keys: Table, site: Site) -> Table:
    """The rows whose keys are in another table. If that is one side of a split, so are they."""
    taken = {cut.key for cut in table.rows.cuts}
    cuts = [cut for cut in keys.rows.cuts if cut.deliberate and cut.key not in taken]
    if cuts and len(keys.rows) == 1:
        return table.holding(table.rows.extended(cuts))
    return filtered(walk, table, keys.rows, site)
