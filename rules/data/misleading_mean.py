from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Call,
    Data,
    Flow,
    Mention,
    Problem,
    Rule,
    Saved,
    Statistic,
    evidence,
    marks_in,
    names_identifier,
    showings,
    story,
)

_PLOTS = (".plot", ".bar", ".barh", ".line")
_MOST_GROUPS = 12
_MOST_COLUMNS = 40


class MisleadingMean(Rule):
    name = "misleading-mean"
    code = "MLM705"
    level = "note"
    summary = "Reported group means reverse within another column's groups, or a mean is of a long tail."
    why = """
        A group can have the higher mean overall and the lower one in every subgroup, because it holds more
        of the easy cases (Simpson's paradox). And the mean of a heavily skewed column describes few of its
        rows.
    """
    repair = """
        Group by the other column too. For a skewed column, report the median or a few quantiles.
    """
    ignore_when = """
        The other column is an effect of the grouping rather than a cause, or the total is what matters.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("trial.csv")  # The better treatment went to the severe cases.
        print(df.groupby("treatment")["cured"].mean())
    """
    right = """
        import pandas as pd

        df = pd.read_csv("trial.csv")
        print(df.groupby(["severity", "treatment"])["cured"].mean())
    """
    triggers = ("mean", "average")
    options = {"ratio": 1.5}  # noqa: RUF012
    needs_data = True

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call, mean in _reported_means(flow):
            found = _reversal(flow, call, mean) if mean.by else self._skew(flow, call)
            if found:
                yield Problem(
                    call.site, found, story(mean.rows, (call, "the mean is taken here")), cause=found
                )

    def _skew(self, flow: Flow, call: Call) -> str | None:
        given = call.arg(0, "a")
        table = call.table or (given.table if isinstance(given, Data) else None)
        if (
            table is None
            or not table.columns.single
            or table.rows.cuts
            or not (data := evidence(flow, table))
        ):
            return None
        for name, column in data.held.items():
            robust = ("median", "quantile", "percentile", "describe")
            if any(each.name == name and each.how in robust for each in flow.all(Mention)):
                continue
            skew = data.skew(name) if data.whole and column.form == () and not column.marks else None
            if skew and skew[0] >= self.option["ratio"]:
                return (
                    f"the mean of `{name}` is {skew[0]:,.1f} times its median, and above {skew[1]:.0%} of "
                    f"the {data.extent}, so it is not typical; report the median too"
                )
        return None


def _reported_means(flow: Flow) -> Iterator[tuple[Call, Statistic]]:
    plotted = marks_in(*[call.receiver for call in flow.calls(*_PLOTS) if call.receiver])
    for call in flow.calls(".mean", ".agg", ".aggregate", "numpy.mean", "numpy.nanmean"):
        for mark in call.result.table.marks(Statistic) if isinstance(call.result, Data) else ():
            shown = mark in plotted or any(
                not isinstance(each, Saved) for each in showings(flow).get(mark, ())
            )
            if mark.name == "mean" and mark.site == call.site and shown:
                yield call, mark


def _reversal(flow: Flow, call: Call, mean: Statistic) -> str | None:
    groupings = [each for each in flow.calls(".groupby") if each.table and each.table.rows == mean.rows]
    table = next((each.table for each in reversed(groupings) if each.time < mean.time), None)
    data = evidence(flow, table) if table and not table.rows.cuts and len(mean.by) == 1 else None
    if not data or not data.whole or not isinstance(call.result, Data):
        return None
    plain = [name for name, column in data.held.items() if column.form == () and not column.marks]
    [by] = mean.by
    if by not in plain or data.distinct(by) > _MOST_GROUPS:
        return None
    finer = _grouped_with(flow, by)
    others = [
        name
        for name in data.names[:_MOST_COLUMNS]
        if name not in finer and not names_identifier(name) and data.distinct(name) <= _MOST_GROUPS
    ]
    averaged = call.result.table.columns
    for value in [
        name for name in plain[:_MOST_COLUMNS] if name in averaged.named or (averaged.rest and name != by)
    ]:
        for other in others:
            if other != value and (groups := data.reversal(value, by, other)):
                return (
                    f"two groups of `{by}` swap the order of their means of `{value}` within each of "
                    f"{groups} groups of `{other}` ({data.extent}), so the overall comparison misleads; "
                    f"group by `{other}` too"
                )
    return None


def _grouped_with(flow: Flow, name: Hashable) -> set[Hashable]:
    """The name, and the columns that the code groups by along with it."""
    groupings = [each for each in flow.all(Mention) if each.how == "groupby"]
    sites = {each.site for each in groupings if each.name == name}
    return {name, *[each.name for each in groupings if each.site in sites]}
