"""`random-split-on-time`: where the rows are known to be in time order, keep that order."""

from mlmistakes_lint.api import (
    Call,
    Edit,
    Estimator,
    Fix,
    Flow,
    Ordered,
    Site,
    Split,
    Table,
    Thing,
    naming,
    without_item,
)

from .record import fix_of
from .syntax import (
    attribute_of,
    child,
    children,
    field,
    keyword_of,
    kind,
    name_of,
    receiver_of,
    target_of,
    tokens,
)
from .variables import Program, program_of

_SCORING = ("cross_val_score", "cross_validate", "GridSearchCV", "RandomizedSearchCV")
"""These take any folds. `cross_val_predict` and hand-written loops may need every row to be tested once."""
_SPLITTER = "TimeSeriesSplit"


def keep_time_order(flow: Flow, split: Split) -> Fix | None:
    passes = [each for each in flow.all(Split) if each.site == split.site]
    call = split.call
    if call is None or not passes or not all(each.inputs and _is_sorted(each.inputs[0]) for each in passes):
        return None
    if call.name == "sklearn.train_test_split" and call.complete:
        return fix_of("Test on the last rows", _unshuffle(call.site))
    if isinstance(call.receiver, Estimator) and call.receiver.made:
        users = [each for each in flow.calls(".fit") if each.receiver is call.receiver]
        call = call.receiver.made if len(users) == 1 else None
    if call and call.last_name in _SCORING and call.complete and split.method == "fold" and split.folds:
        return fix_of(f"Use `{_SPLITTER}`", _forward_folds(program_of(flow), call, split.folds))
    return None


def _is_sorted(table: Table) -> bool:
    """By time before all else: rows sorted by shop and then by date would be split by shop."""
    facts = [fact for fact in table.marks(Ordered) if fact.in_order]
    if table.pieces or any(cut.split.random for cut in table.rows.cuts):
        return False
    order = table.order
    if order is None:
        return bool(facts) and not any("groupby" in tokens(fact.site) for fact in facts)
    if order.random or not isinstance(order.key, tuple) or all(fact.site != order.site for fact in facts):
        return False
    _, first, *others = order.key
    return not others or naming.is_date(first)


def _add_argument(call: Site, text: str) -> Edit:
    return children(call, "args")[-1].after(f", {text}")


def _unshuffle(call: Site) -> list[Edit | None]:
    """A seed means nothing without shuffling, and scikit-learn refuses to stratify."""
    arguments = children(call, "args")
    spent = [each for each in arguments if keyword_of(each) in ("shuffle", "random_state", "stratify")]
    if not spent:
        return [_add_argument(call, "shuffle=False")]
    return [*(without_item(arguments, each) for each in spent[:-1]), spent[-1].replace("shuffle=False")]


def _forward_folds(program: Program, call: Call, folds: int) -> list[Edit | None]:
    callee, given, written = child(call.site, "func"), call.arg(None, "cv"), call.arg_site(None, "cv")
    prefix = f"{receiver_of(call.site).text}." if attribute_of(callee) else ""
    imports = [] if prefix else _import_beside(program, callee)
    splitter = f"{prefix}{_SPLITTER}(n_splits={folds})"
    if written is None:
        return [*imports, _add_argument(call.site, f"cv={splitter}")]
    if not isinstance(given, Thing):
        return [*imports, written.replace(f"{prefix}{_SPLITTER}(n_splits={written.text})")]
    if given.made and given.made.site != written:
        made, variable = given.made.site, target_of(given.made.site)
        if variable and name_of(variable) and program.later_uses(variable.text, made) == [written]:
            imported = all(edit and _precedes(edit, made) for edit in imports)
            written = made if imported else written
    return [*imports, written.replace(splitter)]


def _precedes(edit: Edit, site: Site) -> bool:
    first, second = edit.location, site.location
    return (first.cell or 0, first.region.line) < (second.cell or 0, second.region.line)


def _import_beside(program: Program, callee: Site) -> list[Edit | None]:
    """Add the splitter to the import that brought the callee, unless it is imported by then."""
    for line in program.top_level(callee):
        for statement in children(line, "body") if kind(line) == "SimpleStatementLine" else ():
            if kind(statement) == "ImportFrom" and tokens(statement)[1:4] == [
                "sklearn",
                ".",
                "model_selection",
            ]:
                if not isinstance(field(statement, "names"), tuple | list):
                    return []
                aliases = children(statement, "names")
                names = [alias.text for alias in aliases]
                if _SPLITTER in names:
                    return []
                if callee.text in names:
                    return [aliases[-1].after(f", {_SPLITTER}")]
    return [None]
