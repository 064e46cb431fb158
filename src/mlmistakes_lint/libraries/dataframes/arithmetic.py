"""Operators on data: scaling by a statistic, masks, scores by hand, and comparisons of scores."""

from collections.abc import Hashable, Sequence
from typing import Literal

import libcst as cst

from mlmistakes_lint.events.data import Split
from mlmistakes_lint.events.models import Choice, Prediction, Score
from mlmistakes_lint.heuristics.naming import is_period
from mlmistakes_lint.interpreter import folding
from mlmistakes_lint.interpreter.carried import may_be_renewed
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.column_names import correlation_filters, name_operation
from mlmistakes_lint.libraries.deriving import (
    adjusting,
    as_data,
    has_rows,
    mention,
    only,
    own_name,
    pending,
    with_form,
)
from mlmistakes_lint.libraries.images import scale
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Marks, Transform, blend
from mlmistakes_lint.values.configured import spelling_of
from mlmistakes_lint.values.kinds import (
    HOLE,
    Const,
    Data,
    Implied,
    Names,
    Number,
    Pick,
    Seq,
    Text,
    key_of,
    marks_in,
)
from mlmistakes_lint.values.marks import Windowed
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import Rows
from mlmistakes_lint.values.sides import NULL, Test
from mlmistakes_lint.values.table import Table, of_type

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_EVEN_ODDS = 0.5
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_ENDS = ("min", "amin", "max", "amax")


def operate(walk: Walker, symbol: str, operands: Sequence[Value], site: Site) -> Value:
    if result := name_operation(symbol, operands):
        return result
    if symbol in ("in", "not in"):
        return walk.number()
    if len(operands) == 1:
        return _unary(symbol, as_data(walk, operands[0], site))
    left, right = operands
    if not any(map(_is_table, operands)) and (result := _without_tables(walk, symbol, left, right)):
        return result
    return _binary(walk, symbol, left, right, site)


def _without_tables(walk: Walker, symbol: str, left: Value, right: Value) -> Value | None:
    """Strings, lists and numbers, of which one may be unknown."""
    if symbol == "+" and (folding.is_text(left) or folding.is_text(right)):
        return folding.text(spelling_of(left) + spelling_of(right))
    if symbol == "+" and isinstance(left, Seq) != isinstance(right, Seq):
        sequence = left if isinstance(left, Seq) else right
        return Seq.of([*sequence.parts(), Text(HOLE)], exact=False)
    if isinstance(left, Number) or isinstance(right, Number):
        return walk.number() if symbol in COMPARISONS else folding.numbers(symbol, left, right)
    return None


def _binary(walk: Walker, symbol: str, left: Value, right: Value, site: Site) -> Data:
    first, second = as_data(walk, left, site), as_data(walk, right, site)
    if symbol == "-" and first.kind == second.kind == "index":
        return Data.new(site)  # As sets, these leave rows that no cut describes.
    if symbol == "+" and _are_lists_of_other_rows(first, second):
        rows = Rows.union([first.table.rows, second.table.rows])
        joined = first.table.holding(rows).marked(second.table.columns.marks)
        return Data(joined._replace(pieces=(first.table, second.table)), "array")
    table = _combine(walk, symbol, first.table, second.table, site)
    if symbol == "+" and _is_a_running_score(walk, first.table, table, site):
        return Data.summary(only(table.columns.marks, Score, Choice))
    kind = first.kind if first.table.rows else second.kind
    if has_rows(table) and (factor := scale.factor_of(symbol, (left, right))):
        pixels = first if first.table.rows else second
        table = scale.after_arithmetic(walk, pixels.table, table, factor, walk.at(site))
    if symbol in COMPARISONS:
        if symbol not in ("==", "!=") and _are_rivals(walk, (left, right), site):
            note_choice(walk, "comparison", table, site)
        return _mask(walk, symbol, (left, right), Data(table, kind), site)
    if symbol in ("&", "|") and "mask" in (first.kind, second.kind):
        both = tuple(dict.fromkeys(first.picks + second.picks))
        split = both[0].split if both else Split(walk.at(site), "filter")
        return Data(table, "mask", both if symbol == "&" else (Pick(_jointly(both), 1, split),))
    picks_no_rows = kind == "mask" or (kind == "index" and symbol not in ("+", "-"))
    return Data(table, "array" if picks_no_rows else kind)


def _is_a_running_score(walk: Walker, total: Table, result: Table, site: Site) -> bool:
    """A loop adds each row's score to a total, which belongs to no row."""
    adds_up = isinstance(site.node, cst.AugAssign) and walk.repeating is not None and not has_rows(total)
    return adds_up and result.grain == "row" and any(each.summed_up for each in result.marks(Score))


def _are_lists_of_other_rows(first: Data, second: Data) -> bool:
    """Adding the two sides of a split only makes sense for lists, which `+` joins end to end."""
    tables = first.table, second.table
    if (
        first.kind != "array"
        or second.kind != "array"
        or any(table.grain != "rows" or table.marks(Prediction) for table in tables)
    ):
        return False
    cut = first.table.rows.parted_by(second.table.rows)
    roles = {dataset.role for table in tables for dataset in table.rows.datasets}
    return cut.split.method == "holdout" if cut else len(roles - {None}) > 1


def _is_table(value: Value) -> bool:
    return isinstance(value, Data) and not value.unknown


def _jointly(picks: tuple[Pick, ...]) -> frozenset[object]:
    """The criterion of several picks. A set keeps its hash, where nested tuples would take ever longer."""
    return frozenset(pick[:2] for pick in picks)


def other_side(side: Hashable) -> Hashable:
    """The opposite of a test, or of one of the sides 0 and 1."""
    return side.negated() if isinstance(side, Test) else int(side == 0)


def negated(data: Data) -> Data:
    picks = tuple(each for each in data.picks if not isinstance(each, Implied))
    if not picks:
        return Data(data.table, "mask")
    criterion, side, split = picks[0]
    if len(picks) == 1:
        return Data(data.table, "mask", (Pick(criterion, other_side(side), split),))
    return Data(data.table, "mask", (Pick(_jointly(picks), 0, split),))


def _unary(symbol: str, data: Data) -> Data:
    return negated(data) if symbol == "~" else Data(with_form(data.table, None), data.kind)


def _combine(walk: Walker, symbol: str, left: Table, right: Table, site: Site) -> Table:
    """The main operand keeps its rows, and gains the marks of the other."""
    main, other = (right, left) if _rank(right) > _rank(left) else (left, right)
    marks = _marks_gained(walk, symbol, main, other.columns.marks, site)
    if symbol in ("-", "==", "!=", "&") and (score := _score_by_hand(walk, symbol, left, right, site)):
        marks |= {score}

    def change(column: Column) -> Column:
        return column._replace(marks=column.marks | marks, form=None, constant=None, dated=False)

    mine, theirs = main.columns.single, other.columns.blended()
    if mine and (_brings_inputs(theirs, mine) or other.made_of("made")):
        column = blend([mine, theirs._replace(marks=marks)])._replace(form=None)
        if symbol == "-" and main is left and of_type(mine.marks, Windowed) and theirs.origin in mine.reads:
            column = column._replace(reads=mine.reads - theirs.inputs)  # A running total less its own row.
        columns = Columns.one(column)
    else:
        columns = (main.columns.mixed() if symbol == "@" else main.columns).map(change)
    return main.having(columns).knowing(*other.facts)


def _marks_gained(walk: Walker, symbol: str, main: Table, marks: Marks, site: Site) -> Marks:
    """A statistic scales what it is taken from or divides, and leaves no trace in a comparison."""
    # One group statistic over another is a new statistic, and scales nothing yet.
    of_statistics = main.columns.single and any(each.by for each in pending(main.columns.marks - marks))
    if symbol in ("-", "/") and not of_statistics:
        origins = [each for each in pending(marks) if each.name in _ENDS and symbol == "-" and has_rows(main)]
        marks = marks.difference(origins, pending(main.columns.marks) if has_rows(main) else ())
        shifts = adjusting(walk, main, frozenset(origins), "shifts", site)
        return shifts | adjusting(walk, main, marks, "scales", site)
    return marks.difference(pending(marks)) if symbol in COMPARISONS else marks


def _brings_inputs(theirs: Column, mine: Column) -> bool:
    """The result is a new column made of both, rather than `mine` changed."""
    return bool(theirs.inputs) and (mine.origin != theirs.origin or not theirs.inputs <= mine.inputs)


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
        if predictions and has_rows(truth) and _may_be_labels(truth, predictions[-1]):
            score = Score(walk.at(site), "by hand", predictions, truth, predicted)
            if predicted.grain == "row" and (symbol != "-" or walk.repeating):
                return walk.record(score)
            score.summed_up = False
            return score
    return None


def _may_be_labels(table: Table, prediction: Prediction) -> bool:
    """It holds no predictions, and is not another column than the one that the model learned."""
    labels = prediction.fit.labels if prediction.fit else None
    origins = [each.columns.blended().origin for each in (table, labels) if each and each.made_of("file")]
    names = {origin.name for origin in origins if origin and isinstance(origin.name, str)}
    other_column = len(names) > 1 and labels is not None and labels.rows.related(table.rows)
    return not table.marks(Prediction) and not other_column


def _are_rivals(walk: Walker, operands: Sequence[Value], site: Site) -> bool:
    """Each side is a score, or something that a loop renews, as it does the best so far. A goal is fixed."""
    written: Sequence[cst.BaseExpression | None] = (None, None)
    if isinstance(site.node, cst.Comparison) and len(site.node.comparisons) == 1:
        written = (site.node.left, site.node.comparisons[0].comparator)
    for value, node in zip(operands, written, strict=True):
        if isinstance(value, Const) or (isinstance(value, Data) and value.kind and has_rows(value.table)):
            return False
        if node and not of_type(marks_in(value), Score) and not may_be_renewed(walk, node):
            return False
    shared = of_type(marks_in(operands[0]) & marks_in(operands[1]), Score)
    return not any(score.is_matrix for score in shared)


def note_choice(walk: Walker, how: Literal["best", "comparison"], table: Table, site: Site) -> Marks:
    """Record a choice by the table's scores, and give its mark. The cells of one matrix are no rivals."""
    scores = [
        score
        for score in of_type(table.columns.marks, Score)
        if score.summed_up and not (how == "best" and score.is_matrix and not _outlives(walk, score))
    ]
    return frozenset([walk.record(Choice(walk.at(site), how, scores))] if scores else ())


def _outlives(walk: Walker, score: Score) -> bool:
    """A loop that took the score has ended, so there may be one for each pass."""
    return any(loop not in walk.loops for loop in score.at.loops)


def _mask(walk: Walker, symbol: str, operands: tuple[Value, Value], result: Data, site: Site) -> Data:
    subject, other = operands
    if not isinstance(subject, Data) or not subject.table.rows:
        subject, other, symbol = other, subject, _MIRRORED[symbol]
    if not isinstance(subject, Data) or not subject.table.rows:
        return Data(result.table.marked(correlation_filters(result)), result.kind)
    if symbol == "==" and not isinstance(other, Const):
        mention(walk, subject.table, [own_name(subject.table)], "==", site)
    table = result.table
    if symbol not in ("==", "!="):
        table = hardened(walk, table, site, surely=key_of(other) == _EVEN_ODDS)
    return Data(table, "mask", (pick(walk, subject, Test(symbol, key_of(other)), site),))


def pick(walk: Walker, subject: Data, test: Test, site: Site) -> Pick:
    """The cut that a test of a column makes."""
    table, name = subject.table, own_name(subject.table)
    column = table.columns.blended()
    if table.made_of("made", "positions") and name is None:
        random = table.made_of("made")
        return Pick(table.rows[0].dataset, test, Split(walk.at(site), "mask", random=random))
    criterion: Hashable = ("column", name if name is not None else subject)
    may_be_time = column.dated or is_period(name) or subject.kind == "index"
    if may_be_time and test.operand != NULL and test.operator.startswith(("<", ">")):
        return Pick(criterion, test, Split(walk.at(site), "mask", respects="time"))
    kind = "null" if test.operand == NULL else ""
    return Pick(criterion, test, Split(walk.at(site), "filter", kind, inputs=[table]))


def hardened(walk: Walker, table: Table, site: Site, *, surely: bool = False) -> Table:
    """Predictions, once a threshold, a rounding or an `argmax` has made labels of them. Values out of unknown
    code count as such where the step is `surely` one that decides on a class."""
    if not (of_type(table.columns.marks, Prediction) or (surely and table.made_of("opaque"))):
        return table
    return with_form(table, (Transform("labels", Event(walk.at(site))),))


def is_name(value: Value) -> bool:
    """It names one column, though the walk cannot tell which."""
    return isinstance(value, Text) or (isinstance(value, Names) and value.one)
