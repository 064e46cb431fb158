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
    Use,
    Uses,
    call_behind,
    query,
    uses_of,
)
from mlmistakes_lint.sources.syntax import (
    is_target,
    line_before,
    mirrors,
    name_of,
    root_of,
    target_of,
    tokens,
    variable_for,
    variables_in,
)

from .changes.reading import is_shown, require_intact
from .offering import fix_of, is_rebound, only, parting_of, present, removal, repair, require, same_columns

_UNTELLING = frozenset("np numpy axis dropna values loc iloc".split())


@repair
def use_training_statistic(flow: Flow, mark: Adjusted, holdout: Holdout) -> Fix:
    """The finding stands for all the statistics of its statement, so this repairs them all."""
    uses, trained, site = uses_of(flow), present(holdout.trained), mark.statistic.site
    statement = site.statement
    nearby = [each for each in _adjustments(flow) if each.statistic.site.block.cell is site.block.cell]
    marks = [each for each in nearby if each.statistic.site.statement == statement]
    sites = dict.fromkeys(
        each.statistic.site for each in marks if each.statistic.rows.reaches(holdout.held.rows)
    )
    edits: list[Edit] = []
    for site in sites:
        passes = [each for each in marks if each.statistic.site == site]
        # Not one value for each row, nor a line that serves both sides.
        require(all(not each.statistic.by and each.statistic.rows.disjoint(trained.rows) for each in passes))
        require(uses.every_call_is_seen((each.statistic for each in passes), since=parting_of(holdout)))
        _require_only_adjusting(flow, site, passes)
        edits += only(_replacement(flow, each, trained) for each in passes)
    return fix_of("Use the training rows' value", edits)


@query
def _adjustments(flow: Flow) -> list[Adjusted]:
    return list(dict.fromkeys(each.mark for each in flow.all(Applied) if isinstance(each.mark, Adjusted)))


def _require_only_adjusting(flow: Flow, site: Site, passes: list[Adjusted]) -> None:
    """The value is not also reported as the held-out rows' own, nor taken again to undo the scaling."""
    uses, adjusting = uses_of(flow), {each.site.statement for each in passes}
    require(all(each.site.statement in adjusting for each in uses.ends([Use(site)])))
    if passes[0].how != "fills":
        again = (each.site for each in flow.calls(present(call_behind(flow, passes[0].statistic)).name))
        require(
            all(
                each.statement == site.statement or tokens(each) != tokens(site) or is_shown(each)
                for each in again
            )
        )


def _replacement(flow: Flow, mark: Adjusted, trained: Table) -> tuple[Edit, ...]:
    twins = _twins(flow, mark, trained)
    return _share(uses_of(flow), mark, twins) if twins else (_from_frame(flow, mark, trained),)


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
            if own and table and same and mirrors(statistic.site, mark.statistic.site):
                # Of two files, one may have a column more, which arithmetic would add to the other.
                require(
                    mark.how == "fills"
                    or not own.columns.rest
                    or own.rows.related(table.rows)
                    or table.columns.dropped
                )
                found.append(statistic.site)
    return list(dict.fromkeys(found))


def _share(uses: Uses, mark: Adjusted, twins: list[Site]) -> tuple[Edit, ...]:
    """Keep the twin's value in a variable: taken again later, it would be of rows that it has changed."""
    twin, site, how = twins[0], mark.statistic.site, mark.statistic.name
    require(uses.precedes(twin, site), all(each.statement == twin.statement for each in twins))
    common = [name for name in variables_in(site) if name.text in tokens(twin)]
    require(not any(is_rebound(uses, name, twin, site) for name in common))
    if named := variable_for(twin):
        require_intact(uses, named, twin, site)
        own = target_of(site)
        return (removal(site) if own and own.text == named.text else site.replace(named.text),)
    words = [token.lower() for token in tokens(twin) if token.isidentifier() and token not in _UNTELLING]
    subject = [word for word in words if word != how][:2]
    name = uses.new_name("_".join([*subject, how]), twin)
    return present(line_before(twin, f"{name} = {twin.text}")), *(
        each.replace(name) for each in (*twins, site)
    )


def _from_frame(flow: Flow, mark: Adjusted, trained: Table) -> Edit:
    """Only the held-out rows had gaps. Fill them from the same column of the training frame, as loaded."""
    uses, site, table = uses_of(flow), mark.statistic.site, present(_measured(flow, mark))
    require(mark.how == "fills", table.columns.single)
    [column] = table.columns.named
    names = [each for each in flow.all(Named) if each.role == "train" and each.time < mark.statistic.time]
    frame = only(
        each
        for each in {each.name: each for each in names}.values()
        if each.name.isidentifier()
        and each.table.rows.same(trained.rows)
        and _holds_as_loaded(each.table, column)
    )
    root = root_of(site)
    require(
        name_of(root), len(variables_in(site)) == 1, column in tokens(site), _holds_as_loaded(table, column)
    )
    require(name_of(frame.site), is_target(frame.site), uses.precedes(frame.site, site))
    require_intact(uses, frame.site, frame.site, site, column)
    return root.replace(frame.name)


def _holds_as_loaded(table: Table, name: Hashable) -> bool:
    columns = table.columns
    if name in columns.dropped or (name not in columns.named and columns.rest is None):
        return False
    column = columns.get(name)
    return column.origin == Origin(name) and column.form == () and not column.marks and not column.reads
