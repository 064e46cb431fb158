"""`statistic-of-test`: use the training rows' value."""

from collections.abc import Hashable

from mlmistakes_lint.api import (
    Adjusted,
    Applied,
    Data,
    Edit,
    Fix,
    Flow,
    Holdout,
    Named,
    Origin,
    Site,
    Table,
    query,
)

from .record import call_behind, calls_by_site, fix_of, same_columns
from .syntax import (
    attribute_of,
    children,
    keyword_of,
    kind,
    line_before,
    mirrors,
    name_of,
    outwards,
    root_of,
    target_of,
    tokens,
    variable_for,
)
from .variables import is_target, program_of, rebound, uses, variables_in

_UNTELLING = frozenset("np numpy axis dropna values loc iloc".split())


def use_training_statistic(flow: Flow, mark: Adjusted, holdout: Holdout) -> Fix | None:
    """The finding stands for all the statistics of its statement, so this repairs them all."""
    trained, site = holdout.trained, mark.statistic.site
    if trained is None:
        return None
    statement = site.statement
    nearby = [each for each in _adjustments(flow) if each.statistic.site.block.cell is site.block.cell]
    marks = [each for each in nearby if each.statistic.site.statement == statement]
    sites = {each.statistic.site for each in marks if each.statistic.rows.reaches(holdout.held.rows)}
    repairs: dict[Site, list[Edit | None]] = {}
    for each in marks:
        statistic = each.statistic
        if statistic.site in sites:
            if statistic.by or not statistic.rows.disjoint(trained.rows):
                return None  # One value for each row, or a line that serves both sides.
            edits = _share(flow, each, _twins(flow, each, trained)) or [_from_frame(flow, each, trained)]
            if repairs.setdefault(statistic.site, edits) != edits:
                return None
    return fix_of("Use the training rows' value", (edit for edits in repairs.values() for edit in edits))


@query
def _adjustments(flow: Flow) -> list[Adjusted]:
    return list(dict.fromkeys(each.mark for each in flow.all(Applied) if isinstance(each.mark, Adjusted)))


def _measured(flow: Flow, mark: Adjusted) -> Table | None:
    call = call_behind(flow, mark.statistic)
    if call is None:
        return None
    data = call.arg(0, "a")
    return call.table or (data.table if isinstance(data, Data) else None)


def _twins(flow: Flow, mark: Adjusted, trained: Table) -> list[Site]:
    """Where the same statistic was taken of the training rows, to the same end."""
    own, found = _measured(flow, mark), []
    for other in _adjustments(flow):
        statistic = other.statistic
        alike = statistic.name == mark.statistic.name and (other.how == "fills") == (mark.how == "fills")
        if alike and statistic.rows.reaches(trained.rows) and statistic.rows.disjoint(mark.statistic.rows):
            table = _measured(flow, other)
            same = own and table and same_columns(table, own) is not False
            if same and mirrors(statistic.site, mark.statistic.site):
                found.append(statistic.site)
    return list(dict.fromkeys(found))


def _share(flow: Flow, mark: Adjusted, twins: list[Site]) -> list[Edit | None]:
    """Keep the twin's value in a variable: taken again later, it would be of rows that it has changed."""
    if not twins:
        return []
    program, twin, site, how = program_of(flow), twins[0], mark.statistic.site, mark.statistic.name
    passed = program.between(twin, site)
    if passed is None or any(each.statement != twin.statement for each in twins):
        return [None]
    common = [name for name in variables_in(site) if name.text in tokens(twin)]
    named = variable_for(twin)
    if rebound(common, passed) or (named and rebound([named], passed)):
        return [None]
    if named:
        own = target_of(site)
        return [program.removal(site) if own and own.text == named.text else site.replace(named.text)]
    words = [token.lower() for token in tokens(twin) if token.isidentifier() and token not in _UNTELLING]
    subject = [word for word in words if word != how][:2]
    name = program.new_name("_".join([*subject, how]), twin)
    return [line_before(twin, f"{name} = {twin.text}"), *(each.replace(name) for each in (*twins, site))]


def _from_frame(flow: Flow, mark: Adjusted, trained: Table) -> Edit | None:
    """Only the held-out rows had gaps. Fill them from the same column of the training frame, as loaded."""
    site, table = mark.statistic.site, _measured(flow, mark)
    if mark.how != "fills" or table is None or table.columns.single is None:
        return None
    [column] = table.columns.named
    names = [each for each in flow.all(Named) if each.role == "train" and each.time < mark.statistic.time]
    frames = [
        each
        for each in {each.name: each for each in names}.values()
        if each.name.isidentifier()
        and each.table.rows.same(trained.rows)
        and _holds_as_loaded(each.table, column)
    ]
    root = root_of(site)
    plain = name_of(root) and len(variables_in(site)) == 1 and column in tokens(site)
    if len(frames) != 1 or not plain or not _holds_as_loaded(table, column):
        return None
    [frame] = frames
    passed = program_of(flow).between(frame.site, site)
    if passed is None or not any(map(is_target, uses(frame.name, [frame.site.statement]))):
        return None
    changed = any(_may_change(flow, use, column) for use in uses(frame.name, passed))
    return None if changed else root.replace(frame.name)


def _holds_as_loaded(table: Table, name: Hashable) -> bool:
    columns = table.columns
    if name in columns.dropped or (name not in columns.named and columns.rest is None):
        return False
    column = columns.get(name)
    return column.origin == Origin(name) and column.form == () and not column.marks and not column.reads


def _may_change(flow: Flow, frame: Site, column: Hashable) -> bool:
    """Whether this use of a frame may alter the column, now or through another name."""
    whole = frame
    for outer in outwards(frame.parent):
        if root_of(outer) != frame:
            break
        whole = outer
        if kind(outer) == "Call" and "inplace" in map(keyword_of, children(outer, "args")):
            return _may_name(frame, column)
    if whole == frame:
        call = frame.parent.parent if frame.parent and kind(frame.parent) == "Arg" else None
        return call not in calls_by_site(flow)
    return is_target(whole) and _may_name(frame, column)


def _may_name(frame: Site, column: Hashable) -> bool:
    """False for `frame["other"]`."""
    part = frame.parent
    if part is None or attribute_of(part):
        return True
    return column in tokens(part) or len(variables_in(part)) > 1
