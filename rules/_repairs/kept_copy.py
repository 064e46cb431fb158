"""`unassigned-drop` and `discarded-result`: store the changed copy where it came from."""

from mlmistakes_lint.api import Call, Data, Fix, Flow, Site, Unseen, Use, Uses, effects, uses_of
from mlmistakes_lint.sources.syntax import (
    argument,
    arguments,
    attribute_of,
    call_on,
    callee_name,
    child,
    children,
    keys_of,
    kind,
    method_of,
    name_of,
    receiver_of,
    tokens,
)

from .changes import columns, gaps, rows
from .changes.reading import may_keep, strings
from .offering import present, repair, require

_OF_ROWS = frozenset("dropna drop_duplicates drop_nulls sort_values sort_index".split())
_OF_GAPS = frozenset("fillna ffill bfill interpolate fill_null clip round".split())
_OF_CODES = frozenset("astype replace map".split())
_NOT_NEW = frozenset("items values get pop zip enumerate next getattr list iter".split())
"""Their result may be an object that something else holds."""


@repair
def keep_copy(flow: Flow, call: Call, subject: Site) -> Fix:
    uses = uses_of(flow)
    require(
        kind(call.site.parent) == "Expr",
        "inplace" not in call.kwargs,
        call.complete,
        "\n" not in subject.text,
    )
    if name_of(subject) or name_of(child(subject, "value")) == "self":
        require(call.last_name in effects.REBINDABLE)
        require_sole_holder(uses, subject)
        starts, names = [Use(each) for each in uses.variable(subject).reads_after(subject)], None
    else:
        frame = child(subject, "value")
        is_column = isinstance(call.receiver, Data) and call.receiver.owner is not None
        require(is_column, call.last_name in effects.VALUE_BY_VALUE, subject == receiver_of(call.site))
        require(name_of(frame) or (attribute_of(frame) and name_of(child(frame, "value")) == "self"))
        starts = [*map(Use, uses.variable(frame).reads_after(frame)), *uses.others_after(frame)]
        starts = [each for each in starts if each.site != frame or call.last_name not in _OF_GAPS]
        label = attribute_of(subject)
        names = {label} if label else strings(uses, Use(keys_of(subject)[0]))
    step = call.site
    while step != subject:
        _require_bearable(uses, step, starts, names)
        step = receiver_of(step)
    return Fix(f"Assign the result to `{subject.brief}`", (call.site.before(f"{subject.text} = "),))


def require_sole_holder(uses: Uses, name: Site) -> None:
    """Giving the variable a new object leaves no other name with the old one."""
    variable = uses.variable(name)
    require(variable.is_own_at(name), not uses.others_after(name))
    require(not any(map(may_keep, uses.ends(uses.holders(name)))))
    is_lent = any(kind(each.parent) in ("Param", "For") for each in variable.bindings_seen_by(name))
    require(not is_lent or variable.reads_after(name))
    for source in uses.sources(Use(name)):
        if kind(source.site) == "Subscript":
            require(not uses.is_container(source.at(child(source.site, "value"))), not source.inside)
        else:
            require(
                kind(source.site) in ("Call", "BinaryOperation"), callee_name(source.site) not in _NOT_NEW
            )


def _require_bearable(uses: Uses, call: Site, starts: list[Use], names: set[str] | None) -> None:
    method = method_of(call)
    axis = argument(call, 1 if method == "drop" else None, "axis")
    by_name = argument(call, None, "columns")
    is_across = by_name is not None or (axis is not None and tokens(axis) in (["1"], ["columns"]))
    require(is_across or axis is None or tokens(axis) in (["0"], ["index"]))
    if method in ("drop", "rename") and is_across:
        require(argument(call, None, "index") is None)
        given = present(by_name or argument(call, 0, "labels", "mapper"))
        columns.require_bearable(uses, starts, _labels(uses, given), gone=True)
    elif method in _OF_GAPS:
        gaps.require_bearable(uses, starts, names)
    elif method in _OF_CODES:
        columns.require_bearable(uses, starts, names, gone=names is not None and not _gives_numbers(call))
        require(names is not None or _gives_numbers(call))
    elif method == "drop":
        # The labels that it drops must still be there on each later pass, and for each later drop.
        require(not any(method_of(call_on(each.site)) == "drop" for each in uses.ends(starts)))
        rows.require_bearable(uses, starts)
    elif (method in _OF_ROWS and not is_across) or (method == "reset_index" and _drops_the_index(call)):
        rows.require_bearable(uses, starts)
    else:
        raise Unseen


def _labels(uses: Uses, given: Site) -> set[str]:
    """The columns that are dropped, or the keys of a dict of new names."""
    items = children(given, "elements") if kind(given) == "Dict" else None
    require(items is None or all(kind(each) == "DictElement" for each in items))
    written = [given] if items is None else [child(each, "key") for each in items]
    return {name for each in written for name in present(strings(uses, Use(each)))}


def _drops_the_index(call: Site) -> bool:
    return name_of(argument(call, None, "drop")) == "True"


def _gives_numbers(call: Site) -> bool:
    """Other new values are as good as no column to the code that reads the old ones."""
    given = present(next(reversed(arguments(call)), None))
    if method_of(call) == "astype":
        return tokens(given)[-1].startswith(("int", "float", "uint"))
    values = (
        [child(each, "value") for each in children(given, "elements")] if kind(given) == "Dict" else [given]
    )
    return all(kind(each) in ("Integer", "Float") for each in values)
