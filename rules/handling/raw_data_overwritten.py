from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Const,
    Data,
    Flow,
    Loaded,
    Prediction,
    Problem,
    Rule,
    Saved,
    Score,
    Table,
    Value,
    story,
)

from .._repairs.record import call_behind
from .._repairs.syntax import children
from .._shared.placement import enclosing, is_a_trial

_READERS = ("pandas.", "polars.", "numpy.")
_EXISTENCE = ("os.exists", "os.isfile", ".exists", ".is_file")


class RawDataOverwritten(Rule):
    name = "raw-data-overwritten"
    code = "MLM304"
    level = "error"
    summary = "Data is written over the file that it was loaded from."
    why = """
        The original is gone after one run, and with it any chance to mend a cleaning step. A second run
        cleans the cleaned data: it scales or filters it again, and gives other results.
    """
    repair = """
        Treat raw data as read-only, and write to another path.
    """
    ignore_when = """
        The file is a store that this code keeps up to date, and can be made again.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("customers.csv").dropna()
        df.to_csv("customers.csv", index=False)
    """
    right = """
        import pandas as pd

        df = pd.read_csv("customers.csv").dropna()
        df.to_csv("customers_clean.csv", index=False)
    """
    triggers = (
        *[f".to_{kind}(" for kind in "csv parquet pickle feather excel json".split()],
        *[".write_csv(", ".write_parquet(", ".savetxt(", "np.save(", "numpy.save("],
    )

    def check(self, flow: Flow) -> Iterator[Problem]:
        for saved in flow.all(Saved):
            write = call_behind(flow, saved)
            if (
                not (write and isinstance(saved.value, Data))
                or write.constant(None, "mode", default="w") != "w"
            ):
                continue
            for loaded in flow.all(Loaded):
                read = call_behind(flow, loaded)
                if not (
                    read
                    and read.name.startswith(_READERS)
                    and loaded.time < saved.time
                    and _replaces(saved.value.table, loaded)
                ):
                    continue
                same = saved.path == loaded.path if saved.path else _file(read) is _file(write) is not None
                if not same or _is_unchanged(flow, loaded, read, write):
                    continue
                if saved.can_meet(loaded) and not _is_optional(flow, read) and not is_a_trial(write):
                    yield Problem(
                        saved.site,
                        f"`{saved.site.brief}` writes over the file that these rows were loaded from, so the "
                        "original is lost and a second run starts from other data; write to another path",
                        story(saved.value.table.rows, (saved, "and that file is overwritten here")),
                    )


def _file(call: Call) -> Value | None:
    return call.arg(0, "filepath_or_buffer", "path_or_buf", "path")


def _replaces(table: Table, loaded: Loaded) -> bool:
    """A file that this project wrote, that gains rows, or that receives results is not raw data."""
    original = loaded.value
    results = any(isinstance(mark, Prediction | Score) for mark in table.columns.marks)
    if loaded.saved or results or not isinstance(original, Data):
        return False
    return table.rows.datasets == original.table.rows.datasets


def _is_optional(flow: Flow, read: Call) -> bool:
    """The code can do without the file, so it is a cache or a log."""
    file = _file(read)
    for check in flow.calls(*_EXISTENCE):
        asked = check.receiver or check.arg(0)
        equal = isinstance(asked, Const) and isinstance(file, Const) and str(asked.value) == str(file.value)
        if asked is file or equal:
            return True
    attempt = enclosing(read.site, "Try")
    return attempt is not None and "DataFrame(" in "".join(
        each.text for each in children(attempt, "handlers")
    )


def _is_unchanged(flow: Flow, loaded: Loaded, read: Call, write: Call) -> bool:
    """The very frame that was read is written back, and nothing has had the chance to change it."""
    frame, original = write.receiver, loaded.value
    if frame is not read.result or not isinstance(original, Data) or write.table != original.table:
        return False
    between = (call for call in flow.all(Call) if read.time < call.time < write.time)
    return not any(
        call.receiver is frame or "inplace" in call.kwargs or frame in call.args for call in between
    )
