"""Operators on data: scaling by a statistic, masks, scores by hand, and comparisons of scores."""

from collections.abc import Hashable, Sequence

from mlmistakes_lint.flow.columns import Column, Columns, Transform, blend
from mlmistakes_lint.flow.events import Choice, Prediction, Score, Split
from mlmistakes_lint.flow.marks import Windowed
from mlmistakes_lint.flow.moment import Event
from mlmistakes_lint.flow.naming import is_period
from mlmistakes_lint.flow.sides import Test
from mlmistakes_lint.flow.table import Table, of_type
from mlmistakes_lint.flow.values import (
    HOLE,
    Const,
    Data,
    Names,
    Number,
    Pick,
    Seq,
    Text,
    Value,
    key_of,
    text_of,
)
from mlmistakes_lint.library.column_names import name_operation
from mlmistakes_lint.library.data import adjusting, as_data, has_rows, mention, own_name, pending
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.walk import folding
from mlmistakes_lint.walk.walker import Walker

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
NULL = ("null",)
BRIGHTEST_PIXEL = 255


def operate(walk: Walker, symbol: str, operands: Sequence[Value], site: Site) -> Value:
    if result := name_operation(symbol, operands):
        return result
    if symbol in ("in", "not in"):
        return walk.number()
    if len(operands) == 1:
        return _unary(symbol, as_data(walk, operands[0], site))
    left, right = operands
    if (
        symbol == "+"
        and (folding.is_text(left) or folding.is_text(right))
        and not any(map(_is_table, operands))
    ):
        return folding.text(text_of(left) + text_of(right))
    if (
        symbol == "+"
        and isinstance(left, Seq) != isinstance(right, Seq)
        and not any(map(_is_table, operands))
    ):
        sequence = left if isinstance(left, Seq) else right
        return Seq.of([*sequence.parts(), Text(HOLE)], exact=False)
    if any(isinstance(each, Number) for each in operands) and not any(map(_is_table, operands)):
        return walk.number() if symbol in COMPARISONS else folding.numbers(symbol, left, right)
    first, second = as_data(walk, left, site), as_data(walk, right, site)
    result = Data(
        _combine(walk, symbol, first.table, second.table, site),
        first.kind if first.table.rows else second.kind,
    )
    if symbol == "/" and key_of(right) == BRIGHTEST_PIXEL and first.table.columns.blended().form == ():
        form = (Transform("pixels", Event(walk.at(site))),)
        result.table = result.table.having(
            result.table.columns.map(lambda column: column._replace(form=form))
        )
    if symbol in COMPARISONS:
        _note_choice(walk, symbol, result.table, (first, second), site)
        return _mask(walk, symbol, (left, right), result, site)
    if symbol in ("&", "|") and "mask" in (first.kind, second.kind):
        both = first.picks + second.picks
        split = both[0].split if both else Split(walk.at(site), "filter")
        picks = both if symbol == "&" else (Pick(tuple(pick[:2] for pick in both), 1, split),)
        return Data(result.table, "mask", picks)
    if result.kind == "mask" or (result.kind == "index" and symbol not in "+-"):
        result.kind = "array"
    return result


def _is_table(value: Value) -> bool:
    return isinstance(value, Data) and not value.unknown


def negated(data: Data) -> Data:
    picks: tuple[Pick, ...]
    if len(data.picks) == 1:
        criterion, side, split = data.picks[0]
        picks = (Pick(criterion, side.negated() if isinstance(side, Test) else int(side == 0), split),)
    else:
        picks = tuple(Pick(tuple(each[:2] for each in data.picks), 0, pick.split) for pick in data.picks[:1])
    return Data(data.table, "mask", picks)


def _unary(symbol: str, data: Data) -> Data:
    if symbol == "~":
        return negated(data)
    return Data(
        data.table.having(data.table.columns.map(lambda column: column._replace(form=None))), data.kind
    )


def _combine(walk: Walker, symbol: str, left: Table, right: Table, site: Site) -> Table:
    main, other = (right, left) if _rank(right) > _rank(left) else (left, right)
    marks = other.columns.marks
    # One group statistic over another is a new statistic, and scales nothing yet.
    of_statistics = main.columns.single and any(each.by for each in pending(main.columns.marks - marks))
    if symbol in ("-", "/") and not of_statistics:
        marks = adjusting(walk, main, marks, "scales", site)
    elif symbol in COMPARISONS:
        marks = marks.difference(pending(marks))
    if symbol in ("-", "==", "!=") and (score := _score_by_hand(walk, symbol, left, right, site)):
        marks |= {score}
    mine, theirs = main.columns.single, other.columns.blended()
    if mine and (theirs.inputs - mine.inputs or (theirs.inputs and mine.origin != theirs.origin)):
        column = blend([mine, theirs._replace(marks=marks)])._replace(form=None)
        if symbol == "-" and main is left and of_type(mine.marks, Windowed) and theirs.origin in mine.reads:
            column = column._replace(reads=mine.reads - theirs.inputs)  # A running total less its own row.
        columns = Columns.one(column)
    else:

        def change(column: Column) -> Column:
            return column._replace(marks=column.marks | marks, form=None, constant=None, dated=False)

        columns = main.columns.mixed().marked(marks) if symbol == "@" else main.columns.map(change)
    return main.having(columns).knowing(*other.facts)


def _rank(table: Table) -> tuple[bool, bool, bool, bool]:
    """The operand of the higher rank gives the result its rows."""
    return (
        bool(table.rows),
        has_rows(table),
        not pending(table.columns.marks),
        not table.made_of("made", "opaque"),
    )


def _score_by_hand(walk: Walker, symbol: str, left: Table, right: Table, site: Site) -> Score | None:
    """Predictions meet labels. It is recorded once it is summed up, or at once for a single row."""
    for predicted, truth in ((left, right), (right, left)):
        predictions = of_type(predicted.columns.marks, Prediction)
        if predictions and has_rows(truth) and not of_type(truth.columns.marks, Prediction):
            score = Score(walk.at(site), "by hand", predictions, truth, predicted)
            if predicted.grain == "row" and symbol != "-":
                return walk.record(score)
            walk.memory[score] = "not summed up"
            return score
    return None


def _note_choice(walk: Walker, symbol: str, result: Table, operands: Sequence[Data], site: Site) -> None:
    """A score is compared with a variable, as with the best so far; a fixed goal is no choice."""
    comparisons = getattr(site.node, "comparisons", ())
    literal = any(type(each.comparator).__name__ in ("Integer", "Float") for each in comparisons)
    numbers = all(not has_rows(each.table) or each.kind is None for each in operands)
    if symbol not in ("==", "!=") and not literal and numbers:
        note_choice(walk, "comparison", result, site)


def note_choice(walk: Walker, how: str, table: Table, site: Site) -> None:
    if scores := [score for score in of_type(table.columns.marks, Score) if score not in walk.memory]:
        walk.record(Choice(walk.at(site), "best" if how == "best" else "comparison", scores))


def _mask(walk: Walker, symbol: str, operands: tuple[Value, Value], result: Data, site: Site) -> Data:
    subject, other = operands
    if not isinstance(subject, Data) or not subject.table.rows:
        subject, other, symbol = other, subject, _MIRRORED[symbol]
    if not isinstance(subject, Data) or not subject.table.rows:
        return result
    if symbol == "==" and not isinstance(other, Const):
        mention(walk, subject.table, [own_name(subject.table)], "==", site)
    table = hardened(walk, result.table, site) if symbol not in ("==", "!=") else result.table
    return Data(table, "mask", (pick(walk, subject, Test(symbol, key_of(other)), site),))


def pick(walk: Walker, subject: Data, test: Test, site: Site) -> Pick:
    """The cut that a test of a column makes."""
    table, name = subject.table, own_name(subject.table)
    column = table.columns.blended()
    if table.made_of("made", "positions") and name is None:
        random = table.made_of("made")
        return Pick(table.rows[0].dataset, test, Split(walk.at(site), "mask", random=random))
    criterion: Hashable = ("column", name if name is not None else subject)
    if (
        (column.dated or is_period(name) or subject.kind == "index")
        and test.operand != NULL
        and test.operator[0] in "<>"
    ):
        return Pick(criterion, test, Split(walk.at(site), "mask", respects="time"))
    return Pick(criterion, test, Split(walk.at(site), "filter", "null" if test.operand == NULL else ""))


def hardened(walk: Walker, table: Table, site: Site) -> Table:
    """Predictions, once a threshold, a rounding or an `argmax` has made labels of them."""
    if not of_type(table.columns.marks, Prediction):
        return table
    form = (Transform("labels", Event(walk.at(site))),)
    return table.having(table.columns.map(lambda column: column._replace(form=form)))


def is_name(value: Value) -> bool:
    return isinstance(value, Text) or (isinstance(value, Names) and value.one)
