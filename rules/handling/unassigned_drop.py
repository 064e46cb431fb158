from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Call,
    Const,
    Event,
    Fit,
    Flow,
    Prediction,
    Problem,
    Rows,
    Rule,
    Table,
    contents,
    naming,
    story,
    targets,
    triggers,
    uses,
)

from .._repairs.kept_copy import keep_copy
from .._shared.copies import is_unused_copy, subject_of


class UnassignedDrop(Rule):
    name = "unassigned-drop"
    code = "MLM301"
    level = "error"
    summary = "The result of a frame's `drop` is thrown away."
    why = """
        `drop` returns a new frame and leaves the old one as it was. The columns or rows stay, and no error
        says so. If one of them is the target or gives it away, the model looks excellent and is useless.
    """
    repair = """
        Assign the result, as in `df = df.drop(columns="x")`. In a loop over frames, assigning to the loop's
        variable changes none of them: collect the results in a new list.
    """
    ignore_when = """
        The call only checks that the columns exist. A cell's last expression is taken for a preview, and
        is reported only if later code shows that the column was meant to go.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df.drop(columns="refund_paid")
        df.to_csv("features.csv")
    """
    right = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df = df.drop(columns="refund_paid")
        df.to_csv("features.csv")
    """
    local = (triggers.thrown_away(["drop"]),)
    triggers = (".drop(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call in flow.calls(".drop"):
            if not (call.table and (call.args or call.kwargs) and is_unused_copy(call)):
                continue
            names = _names(call)
            proof, reason = _meant_to_go(flow, call, call.table, names)
            subject = subject_of(call)
            if not subject or (uses.is_previewed(call) and not proof) or uses.is_timed(flow, call):
                continue
            kept = f"`{names[0]}`" if len(names) == 1 else "what it was to lose"
            yield Problem(
                call.site,
                f"`{call.site.brief}` returns a new frame that is thrown away, so `{subject.brief}` still "
                f"holds {kept}; assign the result",
                story(Rows(), (call, "the result is thrown away"), (proof, reason)),
                basis=uses.own_method_doubt(flow, call),
                fix=keep_copy(flow, call, subject),
            )


def _names(call: Call) -> list[Hashable]:
    given = call.arg(0, "columns", "labels")
    parts = contents(given) if given else ()
    return [part.value for part in parts if isinstance(part, Const) and isinstance(part.value, str)]


def _holds(features: Table, source: Table, name: Hashable) -> bool:
    column = features.columns.named.get(name)
    present = column.sure if column else features.columns.extent_of(source.columns.get(name)) == "all"
    return present and features.rows.related(source.rows)


def _meant_to_go(flow: Flow, call: Call, table: Table, names: list[Hashable]) -> tuple[Event | None, str]:
    """A later use that makes sense only without one of the columns."""
    for name in names:
        for fit in flow.all(Fit):
            if fit.time > call.time and _holds(fit.features, table, name):
                if name in dict(targets(fit)):
                    return fit, f"the target `{name}` is still among the features"
                if naming.is_row_identifier(name):
                    return fit, f"the identifier `{name}` is still among the features"
        for each in flow.all(Prediction):
            unseen = each.fit and name in each.fit.features.columns.dropped
            if unseen and each.time > call.time and _holds(each.features, table, name):
                return each, f"the model gets `{name}`, which it was trained without"
    return None, ""
