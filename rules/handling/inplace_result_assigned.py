from collections.abc import Iterator

from mlmistakes_lint.api import Call, Data, Fix, Flow, Names, Problem, Rule, Seq, Site, triggers

from .copies import WITH_INPLACE, is_on_a_table
from .placement import child, is_a_trial, kind_of, receiver_of

_ON_REQUEST = [f".{name}" for name in (*WITH_INPLACE, "query", "where", "mask", "rename_axis")]
_SHUFFLES = ("numpy.shuffle", "random.shuffle")
_OF_LISTS = (".remove", ".sort", ".append", ".extend", ".reverse")
_OF_FRAMES = (".insert", ".update")


class InplaceResultAssigned(Rule):
    name = "inplace-result-assigned"
    code = "MLM303"
    level = "error"
    summary = "The `None` that an in-place call returns is kept."
    why = """
        A call that changes its object in place returns `None`. Assigned to a variable, that raises later,
        far from its cause; assigned to a column, it wipes out the column with no error at all. (From pandas
        3 on, `fillna`, `replace` and a few more return the object; on any older version they do not.)
    """
    repair = """
        Either assign the result or work in place, never both.
    """
    ignore_when = """
        The object belongs to a library whose in-place calls return the object.
    """
    wrong = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df = df.dropna(inplace=True)
    """
    right = """
        import pandas as pd

        df = pd.read_csv("customers.csv")
        df = df.dropna()
    """
    triggers = ("inplace", "random.shuffle(", *triggers.FRAMES)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for call in flow.calls(*_ON_REQUEST, *_SHUFFLES, *_OF_LISTS, *_OF_FRAMES):
            if call.use != "kept" or not _returns_none(call):
                continue
            if (effect := _effect(call)) and not is_a_trial(call):
                repair = (
                    "remove `inplace=True`" if "inplace" in call.kwargs else "call it on a line of its own"
                )
                yield Problem(
                    call.site,
                    f"`{call.site.brief}` works in place and returns None, {effect}; {repair}",
                    fix=_fix(call),
                )


def _returns_none(call: Call) -> bool:
    data = call.receiver
    if call.name in _ON_REQUEST:
        certain = call.last_name in WITH_INPLACE - {"clip", "rename", "interpolate"}
        return call.constant(None, "inplace") is True and (certain or is_on_a_table(call))
    if call.name in _OF_LISTS:
        return isinstance(data, Names) or (isinstance(data, Seq) and data.kind == "list")
    if call.name in _OF_FRAMES:
        loaded = call.table is not None and call.table.made_of("file")
        return isinstance(data, Data) and data.kind == "frame" and loaded and "polars" not in _code(call)
    return len(call.args) == 1


def _code(call: Call) -> str:
    return call.site.block.source.code


def _target(statement: Site | None) -> Site | None:
    if statement and kind_of(statement) == "Assign":
        return statement.at(getattr(statement.node, "targets", ())[0].target)
    return child(statement, "target") if statement and kind_of(statement) == "AnnAssign" else None


def _effect(call: Call) -> str | None:
    """What becomes of the None, unless it is plainly ignored."""
    parent = call.site.parent
    if kind_of(parent) == "Return":
        callers = call.at.callers
        if not callers:
            return "so the function returns None" if "inplace" in call.kwargs else None
        parent = callers[-1].parent
    if target := _target(parent):
        return None if target.text == "_" else f"so `{target.brief}` becomes None"
    return "so what follows it raises" if kind_of(parent) in ("Attribute", "Subscript") else None


def _fix(call: Call) -> Fix | None:
    """Only where the result goes back to where it came from."""
    statement = call.site.parent
    target = _target(statement)
    subject = call.arg_site(0) if call.name in _SHUFFLES else receiver_of(call.site)
    if not (statement and target and subject and target.text == subject.text):
        return None
    if len(getattr(statement.node, "targets", ())) > 1:
        return None
    if kind_of(target) == "Name" or "inplace" not in call.kwargs:
        return Fix("Remove the assignment", (statement.replace(call.site.text),))
    arguments = getattr(call.site.node, "args", ())
    if not arguments[-1].keyword or arguments[-1].keyword.value != "inplace":
        flag = call.arg_site(None, "inplace")
        return flag and Fix("Pass `inplace=False`", (flag.replace("False"),))
    parts = [call.site.at(node) for node in (*[each.comma for each in arguments[-2:-1]], arguments[-1])]
    if any("#" in part.text for part in parts):
        return None
    return Fix("Remove `inplace=True`", tuple(part.replace("") for part in parts))
