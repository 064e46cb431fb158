from collections.abc import Iterator

from mlmistakes_lint.api import (
    Call,
    Flow,
    Guess,
    Names,
    Problem,
    Rule,
    Seq,
    effects,
    triggers,
    uses,
)

from .._repairs.kept_object import keep_object
from .._shared.copies import is_on_a_table, is_on_pandas

_METHODS = effects.NONE_ON_REQUEST | effects.NONE_ON_LISTS | effects.NONE_ON_FRAMES


class InplaceResultAssigned(Rule):
    name = "inplace-result-assigned"
    code = "MLM303"
    level = "error"
    summary = "The `None` that an in-place call returns is kept."
    why = """
        A call that changes its object in place returns `None`. Assigned to a variable, that raises later,
        far from its cause; assigned to a column, it wipes out the column with no error at all. (From pandas
        3 on, `fillna`, `replace` and a few more return the object; on any older version they do not, so
        those are shown only with `--min-confidence low`.)
    """
    repair = """
        Assign the result and leave `inplace` out. Put a call that only works in place on a line of its own.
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
        for call in flow.calls(*[f".{name}" for name in _METHODS], *effects.SHUFFLES):
            if call.use == "kept" and _returns_none(call) and (effect := _effect(call)):
                repair = (
                    "remove `inplace=True`" if "inplace" in call.kwargs else "call it on a line of its own"
                )
                yield Problem(
                    call.site,
                    f"`{call.site.brief}` works in place and returns None, {effect}; {repair}",
                    fix=keep_object(flow, call),
                    witnesses=[call],
                    basis=_on_an_older_pandas(call),
                )


def _on_an_older_pandas(call: Call) -> tuple[Guess, ...]:
    changed = call.last_name in effects.SELF_FROM_PANDAS_3
    return (Guess(call.site, "the code runs on a pandas older than 3", "low"),) if changed else ()


def _returns_none(call: Call) -> bool:
    data, name = call.receiver, call.last_name
    if name == "rename" and isinstance(call.constant(0), str):
        return False  # A series that is given a name returns itself.
    if name in effects.NONE_ON_REQUEST:
        asked = call.constant(None, "inplace") is True
        return asked and (name in effects.NONE_IN_ANY_LIBRARY or is_on_a_table(call))
    if name in effects.NONE_ON_LISTS:
        listed = isinstance(data, Names) and name != "append"  # An `Index` appends to a copy.
        return listed or (isinstance(data, Seq) and data.kind == "list" and not _may_be_replaced(call, data))
    if name in effects.NONE_ON_FRAMES:
        return is_on_pandas(call)
    return len(call.args) == 1


def _may_be_replaced(call: Call, items: Seq) -> bool:
    """On an earlier pass, another branch may have put a frame in the place of this list."""
    loops = (each for each in call.at.loops if each.symbolic and each.born > items.born)
    return any(set(call.at.when) - set(each.when) for each in loops)


def _effect(call: Call) -> str | None:
    """What becomes of the None, unless it is plainly ignored."""
    site = uses.received_at(call)
    if site is None:
        return "so the function returns None" if "inplace" in call.kwargs else None
    if target := uses.assigned_to(site):
        return f"so `{target.brief}` becomes None"
    return "so what follows it raises" if uses.member_taken(site) else None
