import re
from collections.abc import Iterator

from mlmistakes_lint.api import Call, Data, Fix, Flow, Names, Problem, Rule, Seq, triggers

from .._repairs.syntax import child, kind, method_of, receiver_of, target_of
from .._shared.copies import WITH_INPLACE, is_on_a_table
from .._shared.placement import is_a_trial

_ON_REQUEST = [f".{name}" for name in (*WITH_INPLACE, "query", "where", "mask", "rename_axis")]
_SHUFFLES = ("numpy.shuffle", "random.shuffle")
_OF_LISTS = (".remove", ".sort", ".append", ".extend", ".reverse")
_FLAG = re.compile(r",\s*inplace *= *True\b|(?<=\()inplace *= *True\b,? *")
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
    local = (
        triggers.kept(r"inplace *=|\.(?:shuffle|remove|sort|append|extend|reverse|insert|update)\("),
        r"inplace *= *True.*\) *[.\[]|\.(?:remove|sort|append|extend|reverse)\([^()]*\) *[.\[]",
    )
    triggers = (
        *("inplace=", "inplace = True", *triggers.FRAMES, *triggers.TABLES),
        *("= random.shuffle(", "=random.shuffle(", "return random.shuffle("),
    )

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
    if call.name == ".rename" and isinstance(call.constant(0), str):
        return False  # A series that is given a name returns itself.
    if call.name in _ON_REQUEST:
        certain = call.last_name in WITH_INPLACE - {"clip", "rename", "interpolate"}
        return call.constant(None, "inplace") is True and (certain or is_on_a_table(call))
    if call.name in _OF_LISTS:
        listed = isinstance(data, Names) and call.last_name != "append"  # An `Index` appends to a copy.
        return listed or (isinstance(data, Seq) and data.kind == "list")
    if call.name in _OF_FRAMES:
        loaded = call.table is not None and call.table.made_of("file")
        is_frame = isinstance(data, Data) and data.kind == "frame"
        return is_frame and loaded and "polars" not in call.site.block.source.code
    return len(call.args) == 1


def _effect(call: Call) -> str | None:
    """What becomes of the None, unless it is plainly ignored."""
    site = call.site
    if kind(site.parent) == "Return":
        if not call.at.callers or kind(call.at.callers[-1]) == "FunctionDef":  # Nothing calls it.
            return "so the function returns None" if "inplace" in call.kwargs else None
        site = call.at.callers[-1]
    parent = site.parent
    if target := child(parent, "target") if parent and kind(parent) == "AnnAssign" else target_of(site):
        return None if target.text == "_" else f"so `{target.brief}` becomes None"
    return "so what follows it raises" if kind(parent) in ("Attribute", "Subscript") else None


def _fix(call: Call) -> Fix | None:
    """Only where the result goes back to where it came from."""
    site, target = call.site, target_of(call.site)
    subject = receiver_of(site) if call.receiver and method_of(site) else call.arg_site(0)
    if not (target and subject and target.text == subject.text):
        return None
    if kind(target) == "Name" or "inplace" not in call.kwargs:
        return Fix("Remove the assignment", (site.statement.replace(site.text),))
    text, count = _FLAG.subn("", site.text)
    return Fix("Remove `inplace=True`", (site.replace(text),)) if count == 1 else None
