"""`random-split-on-time`: where the rows are known to run oldest first, keep that order."""

from mlmistakes_lint.api import (
    Call,
    Edit,
    Estimator,
    Fix,
    Flow,
    Ordered,
    Seq,
    Site,
    Split,
    Table,
    Thing,
    Use,
    Uses,
    naming,
    query,
    uses_of,
    without_item,
)
from mlmistakes_lint.sources.syntax import (
    attribute_of,
    backward_slices,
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

from .offering import fix_of, only, present, repair, require

_SCORING = ("cross_val_score", "cross_validate", "GridSearchCV", "RandomizedSearchCV")
"""These take any folds. `cross_val_predict` and hand-written loops may need every row to be tested once."""
_SPLITTER = "TimeSeriesSplit"
_REVERSALS = (".sort_index", ".sort_values", ".sort", "numpy.flip", "numpy.flipud", "builtins.reversed")


@repair
def keep_time_order(flow: Flow, split: Split) -> Fix:
    uses, call = uses_of(flow), present(split.call)
    passes = [each for each in flow.all(Split) if each.site == split.site]
    for each in passes:
        require(each.inputs)
        require(uses.every_call_is_seen(passes, since=_sorted_at(flow, each.inputs[0], each)))
    if call.name == "sklearn.train_test_split":
        # Two splits with one seed may be meant to pick the same rows.
        seeds = [
            each.seed
            for each in flow.all(Split)
            if each.site != split.site and each.method == "holdout" and _is_alongside(each, split)
        ]
        require(call.complete, split.seed is None or split.seed not in seeds)
        return fix_of("Test on the last rows", _unshuffle(call.site))
    if isinstance(call.receiver, Estimator):
        only(each for each in flow.calls(".fit") if each.receiver is call.receiver)
        call = present(call.receiver.made)
    require(call.last_name in _SCORING, call.complete, split.method == "fold")
    return fix_of(f"Use `{_SPLITTER}`", _forward_folds(uses, call, present(split.folds)))


def _is_alongside(other: Split, split: Split) -> bool:
    """Whether it parts rows that are not a side of the split."""
    return not any(cut.split is split for table in other.inputs for cut in table.rows.cuts)


def _sorted_at(flow: Flow, table: Table, split: Split) -> Ordered:
    """What shows the order. It must be by time before all else: by shop and date, shops would be split."""
    facts, order = [fact for fact in table.marks(Ordered) if fact.in_order], table.order
    require(facts, not table.pieces, not any(cut.split.random for cut in table.rows.cuts))
    if order is None:
        require(
            not any(
                _gathers_subjects(call, table)
                for call in flow.calls(".groupby", ".sort_values")
                if call.time < split.time
            )
        )
    else:
        facts = [fact for fact in facts if fact.site == order.site]
        require(facts, not order.random, isinstance(order.key, tuple))
        _, first, *others = order.key if isinstance(order.key, tuple) else ()
        require(not others or naming.is_date(first))
    for call in flow.calls(*_REVERSALS):
        is_of_these = call.table is None or call.table.rows.related(table.rows)
        if is_of_these and (order.time if order else -1) < call.time < split.time:
            require(call.table and call.constant(None, "ascending", default=True) is True)
    require(not _is_reversed(flow, split))
    return facts[0]


def _gathers_subjects(call: Call, table: Table) -> bool:
    """Lags within groups, or a sort or a grouping by several keys, show a series for each subject."""
    if call.table and call.table.rows.related(table.rows):
        return True
    return isinstance(call.arg(0, "by"), Seq) and not table.made_of("file", "bundled")


def _is_reversed(flow: Flow, split: Split) -> bool:
    """Whether a statement before the split slices anything backwards."""
    earlier = (each for since, each in _backward_slices(flow) if since <= split.time)
    return not all(uses_of(flow).precedes(split.site, each) for each in earlier)


@query
def _backward_slices(flow: Flow) -> list[tuple[int, Site]]:
    """Each with the time of the first call in its file."""
    calls = sorted(flow.all(Call), key=lambda call: -call.time)
    starts = {call.site.block.source: call.time for call in calls}
    return [(since, each) for source, since in starts.items() for each in backward_slices(source)]


def _add_argument(call: Site, text: str) -> Edit:
    return children(call, "args")[-1].after(f", {text}")


def _unshuffle(call: Site) -> list[Edit | None]:
    """A seed means nothing without shuffling, and scikit-learn refuses to stratify."""
    written = children(call, "args")
    require(not any(field(each, "star") == "**" for each in written))
    spent = [each for each in written if keyword_of(each) in ("shuffle", "random_state", "stratify")]
    if not spent:
        return [_add_argument(call, "shuffle=False")]
    return [*(without_item(written, each) for each in spent[:-1]), spent[-1].replace("shuffle=False")]


def _forward_folds(uses: Uses, call: Call, folds: int) -> list[Edit]:
    callee, given, written = child(call.site, "func"), call.arg(None, "cv"), call.arg_site(None, "cv")
    require(written or not given, len(call.args) <= 3)
    prefix = f"{receiver_of(call.site).text}." if attribute_of(callee) else ""
    imported = None if prefix else _import_of(uses, callee)
    imports = [imported.after(f", {_SPLITTER}")] if imported and not _is_imported(uses, callee) else []
    splitter = f"{prefix}{_SPLITTER}(n_splits={folds})"
    if written is None:
        return [*imports, _add_argument(call.site, f"cv={splitter}")]
    if type(call.constant(None, "cv")) is int:
        return [*imports, written.replace(f"{prefix}{_SPLITTER}(n_splits={written.text})")]
    if isinstance(given, Thing) and given.made and name_of(target_of(made := given.made.site)):
        is_its_only_use = [each.site for each in uses.ends([Use(made)])] == [written]
        if (
            is_its_only_use
            and made.path == written.path
            and (prefix or (imports and uses.precedes(present(imported), made)))
        ):
            written = made
    return [*imports, written.replace(splitter)]


def _import_of(uses: Uses, callee: Site) -> Site:
    """The last name in the import that brought the callee."""
    statement = present(next(iter(uses.variable(callee).bindings_seen_by(callee)), None)).statement
    require(tokens(statement)[:4] == ["from", "sklearn", ".", "model_selection"])
    return children(statement, "names")[-1]


def _is_imported(uses: Uses, callee: Site) -> bool:
    """Whether the splitter's name is at hand there. It must stand for nothing else."""
    bindings = uses.variable(callee, _SPLITTER).bindings
    require(
        all(kind(each.parent) == "ImportAlias" and "sklearn" in tokens(each.statement) for each in bindings)
    )
    beside = _import_of(uses, callee)
    return any(
        each.statement == beside.statement or uses.precedes(each, beside) or uses.precedes(each, callee)
        for each in bindings
    )
