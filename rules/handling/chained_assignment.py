from collections.abc import Iterator

from mlmistakes_lint.api import (
    Basis,
    Data,
    Edited,
    Event,
    Flow,
    Guess,
    Problem,
    Rule,
    Site,
    Supposed,
    effects,
    load_of,
    runs_on_older,
    triggers,
)
from mlmistakes_lint.sources.syntax import attribute_of, child, method_of, receiver_of

_INDEXERS = ("loc", "iloc", "at", "iat")
_PART = r"(?:self\.|(?!self\.))\w+(?:\.(?!i?(?:loc|at)\b)\w+|[\w.]*\[.*\])"


class ChainedAssignment(Rule):
    name = "chained-assignment"
    code = "MLM310"
    level = "warning"
    summary = "A frame is changed through one of its columns, which does nothing from pandas 3 on."
    why = """
        From pandas 3 on, whatever is taken from a frame is a copy. `df[a][mask] = v` and
        `df[a].fillna(v, inplace=True)` change that copy and throw it away, so code that once cleaned the
        data now leaves it as it was. pandas only warns, and many programs silence its warnings.
    """
    repair = """
        Change the frame in one step: `df.loc[mask, a] = v`, or `df[a] = df[a].fillna(v)`.
    """
    ignore_when = """
        The code will only run on an older pandas. Pin that: nothing is reported where the requirements or a
        lock file hold pandas below 3, or Python, NumPy, TensorFlow or PyTorch below what pandas 3 needs, or
        a notebook was saved by such a Python.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df["age"].fillna(0, inplace=True)
    """
    right = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df["age"] = df["age"].fillna(0)
    """
    local = (
        rf"^{_PART}\.(?:update\(|\w+\(.*inplace *= *True)",
        rf"^{_PART}(?:\.i?(?:loc|at))?\[.*\] *[-+*/]?=(?!=)",
    )
    triggers = triggers.FRAMES

    def check(self, flow: Flow) -> Iterator[Problem]:
        lost = [each for each in _changes(flow) if each[1].taken_at == each[2] and _may_be_of_pandas(each[1])]
        if not lost or any(runs_on_older(flow, *each) for each in effects.PANDAS_3_NEEDS.items()):
            return
        for event, part, site in lost:
            if part.table.marks(Supposed) and attribute_of(site):
                continue  # Any object may have attributes.
            repair = (
                "assign through one `.loc[rows, column]`"
                if isinstance(event, Edited)
                else "assign the result"
            )
            yield Problem(
                event.site,
                f"`{site.brief}` is a copy in pandas 3 and later, so this leaves the frame as it was; "
                + repair,
                witnesses=[event],
                basis=_doubts(part, site),
            )


def _changes(flow: Flow) -> Iterator[tuple[Event, Data, Site]]:
    """Each change in place, with what it changes and the expression that gives that."""
    for edit in flow.all(Edited):
        if isinstance(part := getattr(edit.owner, "data", edit.owner), Data) and part.taken_at:
            site = child(edit.site, "value")
            yield edit, part, child(site, "value") if attribute_of(site) in _INDEXERS else site
    for call in flow.calls(".update", *[f".{name}" for name in effects.NONE_ON_REQUEST]):
        in_place = call.name == ".update" or call.constant(None, "inplace") is True
        if in_place and call.use != "kept" and isinstance(call.receiver, Data) and method_of(call.site):
            yield call, call.receiver, receiver_of(call.site)


def _may_be_of_pandas(part: Data) -> bool:
    """Several sheets are read as a dict of frames."""
    loads = filter(None, map(load_of, part.table.rows.datasets))
    return all(
        not load.name.startswith(("polars.", "pyspark."))
        and ("sheet_name" not in load.kwargs or isinstance(load.constant(None, "sheet_name"), str | int))
        for load in loads
    )


def _doubts(part: Data, site: Site) -> Basis:
    pickled = any((load := load_of(each)) and "pickle" in load.name for each in part.table.rows.datasets)
    supposed = pickled or part.table.marks(Supposed)
    return (Guess(site, "this is taken from a frame of pandas"),) if supposed else ()
