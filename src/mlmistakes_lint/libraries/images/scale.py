"""The scale of pixels, kept in the `form` of their columns. Whatever else changes the values forgets it."""

import math
from collections.abc import Hashable, Sequence

from mlmistakes_lint.events.inputs import Divider, Rescaled
from mlmistakes_lint.interpreter.folding import is_number
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deriving import with_form
from mlmistakes_lint.libraries.tables.images import BRIGHTEST
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import UNKNOWN, Transform, unknown_form
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.configured import Setting
from mlmistakes_lint.values.kinds import Const, Data, Names, Ref
from mlmistakes_lint.values.moment import Event, Moment
from mlmistakes_lint.values.paths import Assumption
from mlmistakes_lint.values.table import Table

DIVIDED, CENTRED = "pixels divided", "pixels centred"


def _form(table: Table) -> tuple[Transform, ...] | None:
    return table.columns.blended().form


def division_of(table: Table) -> Rescaled | None:
    """What has divided these pixels, if they are known to be as it left them, or only centred since."""
    steps = [each for each in _form(table) or () if each.name != CENTRED]
    return steps[-1].by if steps and isinstance(steps[-1].by, Rescaled) else None


def divided(walk: Walker, table: Table, at: Moment, by: Divider) -> Table:
    form = _form(table)
    if form is None:
        form = unknown_form(at)
    elif form and form[-1].name == DIVIDED and not isinstance(form[-1].by, Rescaled):
        form = form[:-1]  # So that conversion got floats, and left them alone.
    of_pixels = not form or form[0].name != UNKNOWN
    earlier = division_of(table)
    if earlier and any(_is_about_data(each.subject) for each in at.when if each not in earlier.at.when):
        return table  # `if pixels.max() > 1` keeps this from happening.
    if earlier and set(earlier.at.when) - set(at.when) and set(at.when) - set(earlier.at.when):
        at = at.assuming(Guess(at.site, "the conditions of both divisions are taken to hold together"))
    event = walk.record(Rescaled(at, by, earlier, of_pixels))
    if event.earlier:  # Nothing more is said of them, so that the mistake is told once.
        return with_form(table, None).knowing(event)
    optional = bool(at.when) and all(_is_a_setting(each.subject) for each in at.when)
    return with_form(table, (*form, Transform(DIVIDED, event, optional)))


def _is_a_setting(subject: Hashable) -> bool:
    """Whether a test is known to read no data: it is of an option, or of a constant from elsewhere."""
    source = subject[0] if type(subject) is tuple and subject else None
    return source is Ref or isinstance(source, Setting)


def _is_about_data(subject: Hashable) -> bool:
    """Whether a test looks at the values or the type of some data, rather than at a setting."""
    if isinstance(subject, Assumption):
        return _is_about_data(subject.subject)
    if isinstance(subject, tuple | frozenset):
        return any(map(_is_about_data, subject))
    return isinstance(subject, Names) or (isinstance(subject, Data) and subject.kind is not None)


def perhaps_divided(table: Table, at: Moment) -> Table:
    """After a conversion that divides bytes only, of values whose type is not known."""
    return with_form(table, (Transform(DIVIDED, Event(at)),)) if _form(table) == () else table


def centred(table: Table, by: Event) -> Table:
    """After a mean was taken off."""
    form = _form(table)
    known = form is not None and all(each.name != CENTRED for each in form)
    return with_form(table, (*(form or ()), Transform(CENTRED, by)) if known else None)


def restored(table: Table) -> Table:
    """After a multiplication by 255."""
    form = _form(table)
    return with_form(table, form[:-1] if form and form[-1].name == DIVIDED else None)


def is_factor(value: Value | None, factor: float) -> bool:
    return isinstance(value, Const) and is_number(value) and math.isclose(value.value, factor, rel_tol=1e-3)


def rescaled(walk: Walker, table: Table, factor: Value | None, at: Moment, by: Divider) -> Table:
    """After a multiplication. Dividing by 127.5 leads to the range from -1 to 1."""
    if is_factor(factor, 1 / BRIGHTEST):
        return divided(walk, table, at, by)
    if is_factor(factor, 2 / BRIGHTEST) and division_of(table):
        return divided(walk, table, at, by)
    if is_factor(factor, 1):
        return table
    return restored(table) if is_factor(factor, BRIGHTEST) else with_form(table, None)


def factor_of(symbol: str, operands: Sequence[Value]) -> Const | None:
    """The number by which an operator multiplies its other operand."""
    left, right = operands
    if symbol == "*":
        return next((each for each in (right, left) if isinstance(each, Const) and is_number(each)), None)
    divides = symbol == "/" and isinstance(right, Const) and is_number(right) and right.value
    return Const(1 / right.value) if divides and isinstance(right, Const) else None


def after_arithmetic(walk: Walker, before: Table, after: Table, factor: Const, at: Moment) -> Table:
    """The product of a table and a number, with the scale that it has if they are pixels."""
    if not any(is_factor(factor, each) for each in (BRIGHTEST, 1 / BRIGHTEST, 2 / BRIGHTEST)):
        return after
    scaled = rescaled(walk, before, factor, at, "operator")
    return with_form(after, _form(scaled)).knowing(*scaled.facts)
