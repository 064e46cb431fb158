from collections.abc import Iterator

from mlmistakes_lint.api import (
    Applied,
    Call,
    Const,
    Data,
    Escaped,
    Estimator,
    Fit,
    Flow,
    Learned,
    Map,
    Mention,
    Number,
    Problem,
    Rows,
    Rule,
    Site,
    effects,
    story,
    triggers,
    uses,
)
from mlmistakes_lint.sources.syntax import attribute_of, child, inwards, kind, method_of, receiver_of

from .._repairs.kept_copy import keep_copy
from .._shared.copies import is_on_pandas, is_unused_copy, subject_of

_METHODS = [f".{name}" for name in effects.COPYING_METHODS]
_ON_TEXT = [f".{name}" for name in effects.COPYING_TEXT_METHODS]
_ON_AN_ARGUMENT = [*effects.COPYING_FUNCTIONS, ".transform", ".fit_transform"]


class DiscardedResult(Rule):
    name = "discarded-result"
    code = "MLM302"
    level = "error"
    summary = "The result of a copying call, such as `dropna`, `fillna` or `transform`, is thrown away."
    why = """
        Most methods of frames and arrays, and every `transform`, return a changed copy. On a line of its
        own the call does nothing: the gaps stay unfilled, the rows unsorted, the features unscaled.
    """
    repair = """
        Assign the result, or delete the line.
    """
    ignore_when = """
        The call is there only to raise on bad data. A cell's last expression is taken for a preview.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df["age"].fillna(0)
        df.to_csv("features.csv")
    """
    right = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df["age"] = df["age"].fillna(0)
        df.to_csv("features.csv")
    """
    local = (
        triggers.thrown_away([*effects.COPYING_METHODS - {"append"}, *_ON_TEXT, *_ON_AN_ARGUMENT]),
        r"^(?:np|numpy)\.append\(|\.append\(.*ignore_index",
        r"^([\w.]+) = .*(?:DataFrame|read_)(?s:.*)^\1\.append\(",
    )
    triggers = (
        *triggers.FRAMES,
        ".astype(",
        ".reshape(",
        "sklearn",
        ".withColumn(",
        "np.append(",
        "np.delete(",
    )

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call in flow.calls(*_METHODS):
            if is_unused_copy(call) and _copies(call):
                subject = subject_of(call)
                looks = call.last_name not in effects.CHANGING
                if subject and not (looks and _is_a_look(call, subject)) and _is_lost(flow, call):
                    yield _problem(flow, call, subject, fixable=True)
        for call in flow.calls(*_ON_TEXT):
            accessor = receiver_of(call.site) if call.use != "kept" and method_of(call.site) else None
            if accessor and attribute_of(accessor) == "str" and _is_lost(flow, call):
                yield _problem(flow, call, child(accessor, "value"), fixable=False)
        for call in flow.calls(*_ON_AN_ARGUMENT):
            if call.use != "kept" and _copies_its_argument(flow, call) and _is_lost(flow, call):
                subject = call.arg_site(0, "X", "data")
                if subject and not (call.receiver is None and uses.ends_its_cell(call)):
                    yield _problem(flow, call, subject, fixable=False)


def _problem(flow: Flow, call: Call, subject: Site, *, fixable: bool) -> Problem:
    table = call.table if call.table else getattr(call.arg(0), "table", None)
    return Problem(
        call.site,
        f"`{call.site.brief}` returns a changed copy that is thrown away, so `{subject.brief}` stays as it "
        "was; assign the result",
        story(Rows(), (call, "the result is thrown away")) if table else (),
        witnesses=[call],
        basis=uses.own_method_doubt(flow, call),
        fix=keep_copy(flow, call, subject) if fixable else None,
    )


def _copies(call: Call) -> bool:
    """A function may be applied for its effects, a sample is for looking at, and lists have `append`."""
    if call.last_name in ("map", "apply"):
        action = call.arg_site(0)
        pure = action and kind(action) == "Lambda" and "Call" not in map(kind, inwards(action))
        return bool(pure) or isinstance(call.arg(0), Map)
    if call.last_name in effects.COPYING_ON_FRAMES:
        foreign = call.last_name != "filter" and is_on_pandas(call)  # It has become something else.
        return isinstance(call.receiver, Data) and call.receiver.kind == "frame" and not foreign
    if call.last_name == "sample":
        return bool(call.constant(None, "frac") == 1)
    if call.last_name == "append":
        made = [each.load for each in call.table.rows.datasets] if call.table else []
        is_frame = isinstance(call.receiver, Data) and call.receiver.kind == "frame"
        return is_frame and ("ignore_index" in call.kwargs or any(made))
    return True


def _copies_its_argument(flow: Flow, call: Call) -> bool:
    step = call.receiver
    if step is None:
        in_place = "out" in call.kwargs or "copy" in call.kwargs
        given = call.arg(0)
        on_a_number = isinstance(given, Const | Number)
        return (
            not in_place and not on_a_number and not (call.last_name.startswith("log") and len(call.args) > 1)
        )
    if (
        not isinstance(step, Estimator)
        or step.role == "unknown"
        or step.param("copy")
        or "copy" in call.kwargs
    ):
        return False
    data = call.arg(0, "X")
    if not (method_of(call.site) and isinstance(data, Data)):
        return False
    if any(step in each.values for each in flow.all(Escaped) if each.time < call.time):
        return False
    return call.last_name == "transform" or not _serves_as_a_fit(flow, call, step, data)


def _serves_as_a_fit(flow: Flow, call: Call, step: Estimator, data: Data) -> bool:
    """What `fit_transform` learned is used, and no model is left with the rows as they were."""
    marks = {each.mark for each in flow.all(Applied) if each.site == call.site}
    later = [each for each in flow.all(Applied) if each.mark in marks and each.site != call.site]
    starved = any(
        fit.time > call.time
        and fit.features.rows == data.table.rows
        and marks.isdisjoint(fit.features.marks(Learned))
        for fit in flow.all(Fit)
    )
    redone = any(each.table.rows == data.table.rows for each in later) or any(
        each.use == "kept" and each.time > call.time and each.receiver is step and each.arg(0) is data
        for each in flow.calls(call.name)
    )
    return redone or (bool(later) and not starved) or uses.is_consulted(flow, step)


def _is_a_look(call: Call, subject: Site) -> bool:
    selection = kind(subject) == "Subscript" and call.last_name != "round"
    return selection or uses.ends_its_cell(call)


def _is_lost(flow: Flow, call: Call) -> bool:
    if uses.is_previewed(call) and not _new_name_is_read(flow, call):
        return False
    tried = call.last_name not in effects.WITH_INPLACE and uses.is_tried(call)
    checks = call.last_name in effects.PARSING and uses.is_in_a_validator(call)
    return not tried and not checks and not uses.is_timed(flow, call)


def _new_name_is_read(flow: Flow, call: Call) -> bool:
    """Later code counts on a previewed `rename`."""
    mapping, data = call.arg(None, "columns"), call.receiver
    if call.last_name != "rename" or not isinstance(mapping, Map) or not isinstance(data, Data):
        return False
    new = {each.value for each in mapping.parts() if isinstance(each, Const)} - set(data.table.columns.named)
    reads = [each for each in flow.all(Mention) if each.name in new and each.rows == data.table.rows]
    return bool(reads) and reads[0].time > call.time and not _redone(flow, call)


def _redone(flow: Flow, call: Call) -> bool:
    """Later code makes the same change to the table's labels again, or relies on the old labels."""
    table = call.table
    if table is None or call.last_name not in ("rename", "set_index", "reset_index"):
        return False
    given = call.arg(0, "columns", "keys")
    old = list(given.entries) if isinstance(given, Map) else [getattr(given, "value", None)]
    again = [each for each in flow.calls(call.name) if each.table and each.table.rows.related(table.rows)]
    reads = [each for each in flow.all(Mention) if each.name in old and each.rows.related(table.rows)]
    return any(each.time > call.time and each.site != call.site for each in (*again, *reads))
