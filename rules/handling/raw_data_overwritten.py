from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import product

from mlmistakes_lint.api import (
    Adjusted,
    Basis,
    Call,
    Const,
    Data,
    Flow,
    Guess,
    Learned,
    Loaded,
    Prediction,
    Problem,
    Rule,
    Saved,
    Score,
    Table,
    Value,
    call_behind,
    effects,
    story,
    text_of,
)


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
        for saved, loaded in product(flow.all(Saved), flow.all(Loaded)):
            write, read = call_behind(flow, saved), call_behind(flow, loaded)
            if not (write and read and isinstance(saved.value, Data) and isinstance(loaded.value, Data)):
                continue
            new, old = saved.value.table, loaded.value.table
            same = saved.path == loaded.path if saved.path else _file(read) is _file(write) is not None
            if not (same and read.time < write.time and write.constant(None, "mode", default="w") == "w"):
                continue
            between = [call for call in flow.all(Call) if read.time < call.time < write.time]
            edited = any("inplace" in call.kwargs for call in between) or new.columns != old.columns
            changed = edited or new.rows != old.rows or write.receiver is not read.result
            if changed and _is_raw(flow, loaded, read) and _replaces(flow, saved, old):
                yield Problem(
                    saved.site,
                    f"`{saved.site.brief}` writes over the file that these rows were loaded from, so the "
                    "original is lost and a second run starts from other data; write to another path",
                    story(new.rows, (saved, "and that file is overwritten here")),
                    witnesses=[loaded],
                    basis=() if _is_cleaned(old, new, between) else _not_a_register(saved),
                )


def _file(call: Call) -> Value | None:
    return call.arg(0, "filepath_or_buffer", "path_or_buf", "path")


def _is_raw(flow: Flow, loaded: Loaded, read: Call) -> bool:
    """A file that the project writes or downloads, or whose existence it checks, is a cache or a log."""
    file = _file(read)
    checked = [each.receiver or each.arg(0) for each in flow.calls(*effects.EXISTENCE_CHECKS)]
    downloads = (each for each in flow.all(Call) if each.last_name in effects.DOWNLOADS)
    fetched = [value for each in downloads if each.time < read.time for value in each.arguments]
    if any(_names(each, file) for each in (*checked, *fetched)):
        return False
    for write in (call_behind(flow, each) for each in flow.all(Saved) if each.time < read.time):
        spelled = text_of(_file(write)) if write else ""
        if spelled.strip("\0") and fnmatchcase(text_of(file), spelled.replace("\0", "*")):
            return False
    return not loaded.saved and read.name.startswith(effects.TABLE_READERS)


def _names(value: Value | None, file: Value | None) -> bool:
    return value is file or (isinstance(value, Const) and text_of(value) == text_of(file))


def _replaces(flow: Flow, saved: Saved, old: Table) -> bool:
    """On no path does the file gain rows or results."""
    written = (each.value for each in flow.all(Saved) if each.site == saved.site and each.path == saved.path)
    return all(
        isinstance(value, Data)
        and value.table.rows.datasets == old.rows.datasets
        and not any(isinstance(mark, Prediction | Score) for mark in value.table.columns.marks)
        for value in written
    )


def _is_cleaned(old: Table, new: Table, between: list[Call]) -> bool:
    """All rows went through a step that loses something, as opposed to an edit of single records."""
    cleaned = (call.table for call in between if call.last_name in effects.CLEANING)
    return (
        any(table and table.rows.related(old.rows) for table in cleaned)
        or new.columns.dropped != old.columns.dropped
        or bool(new.marks(Learned) or new.marks(Adjusted))
    )


def _not_a_register(saved: Saved) -> Basis:
    """A function that edits a file is mostly there to keep it up to date."""
    what = "the file is raw data, and not a register that this code keeps"
    return (Guess(saved.site, what, "low" if saved.at.callers else "medium"),)
