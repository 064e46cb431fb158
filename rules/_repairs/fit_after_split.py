"""`fit-before-split`: in straight-line code, fit on the training side and apply the step to both."""

from mlmistakes_lint.api import (
    Edit,
    Estimator,
    Fit,
    Fix,
    Flow,
    Holdout,
    Learned,
    Site,
    Uses,
    call_behind,
    contents,
    lines_after,
    uses_of,
)
from mlmistakes_lint.sources.syntax import (
    arguments,
    call_on,
    children,
    keys_of,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    root_of,
    starts_line,
    string_of,
    target_of,
    tokens,
    unpacked,
    variables_in,
)

from .changes.reading import require_intact
from .fitted_step import WITHOUT_TRANSFORM, step_name
from .offering import fix_of, is_rebound, only, present, removal, repair, require


@repair
def fit_after_split(flow: Flow, mark: Learned, holdout: Holdout) -> Fix:
    uses, fit = uses_of(flow), mark.site
    split, step = present(holdout.split), present(call_behind(flow, mark)).receiver
    require(split.name == "train_test_split", isinstance(step, Estimator), not mark.at.loops)
    require(method_of(fit) in ("fit", "fit_transform"), mark.step not in WITHOUT_TRANSFORM)
    require(present(holdout.cut).side == 1, split.inputs and mark.rows.same(split.inputs[0].rows))
    require(_are_plainly_written(fit, split.site), _serves_fewer_rows(flow, mark))
    made = getattr(step, "made", None)
    require(uses.every_call_is_seen((each for each in flow.all(Learned) if each.site == fit), since=made))
    if split.time < mark.time:
        return fix_of("Fit on the training rows", _narrow(uses, fit, split.site))
    require(uses.precedes(fit, split.site), starts_line(split.site.statement))
    applied = _application(uses, fit, split.site)
    edits = _move(uses, mark, split.site, *applied) if applied else _postpone(uses, fit, split.site)
    return fix_of("Split first, and fit on the training rows", edits)


def _serves_fewer_rows(flow: Flow, mark: Learned) -> bool:
    """On fewer rows an encoder misses categories, and a vocabulary no longer has a network's width."""
    steps = contents(mark.estimator) if mark.estimator else ()
    families = {mark.family, *(each.family for each in steps if isinstance(each, Estimator))}
    has_network = any("network" in each.model.traits for each in flow.all(Fit))
    return "encoder" not in families and not (has_network and families & {"vectorizer", "selector"})


def _are_plainly_written(fit: Site, split: Site) -> bool:
    """Both stand in one suite, the fit has only positional arguments, and each side gets a variable."""
    lines = [present(each.statement.parent) for each in (fit, split)]
    return (
        lines[0].parent == lines[1].parent
        and 0 < len(positional(fit)) == len(children(fit, "args"))
        and 0 < len(unpacked(split)) == 2 * len(positional(split))
    )


def _sides(split: Site, whole: Site) -> list[Site]:
    """The two variables that the split makes of this expression."""
    inputs = [tokens(each) for each in positional(split)]
    require(inputs.count(tokens(whole)) == 1)
    index = 2 * inputs.index(tokens(whole))
    return unpacked(split)[index : index + 2]


def _narrow(uses: Uses, fit: Site, split: Site) -> list[Edit]:
    """The split is made already, and the fit still gets the whole."""
    require(method_of(fit) == "fit", uses.precedes(split, fit))
    edits = []
    for whole in positional(fit):
        side, _ = _sides(split, whole)
        for name in (side, *variables_in(whole)):
            require(name is side or name.text not in [each.text for each in unpacked(split)])
            require_intact(uses, name, split, fit)
        edits.append(whole.replace(side.text))
    return edits


def _application(uses: Uses, fit: Site, split: Site) -> tuple[Site, Site] | None:
    """The call that transforms what was fitted on, and the step that it is a method of."""
    if method_of(fit) == "fit_transform":
        return fit, receiver_of(fit)
    applied, step = call_on(fit), receiver_of(fit)
    if applied is None:
        step = step if kind(fit.parent) == "Expr" else present(target_of(fit))
        passed = uses.variable(step).between(fit, split)
        applied = call_on(passed[0]) if passed else None
        for name in variables_in(positional(fit)[0]) if applied else ():
            require_intact(uses, name, fit, present(applied))
    if applied is None or method_of(applied) != "transform":
        return None
    same = [tokens(each) for each in arguments(applied)] == [tokens(positional(fit)[0])]
    return (applied, step) if same else None


def _postpone(uses: Uses, fit: Site, split: Site) -> list[Edit]:
    """The whole is fitted on before the split, and only its sides are transformed."""
    step = receiver_of(fit) if kind(fit.parent) == "Expr" else present(target_of(fit))
    _require_idle(uses, step, fit, split)
    for name in (name for each in positional(fit) for name in variables_in(each)):
        require_intact(uses, name, fit, split)
    line = f"{step.text}.fit({', '.join(_sides(split, each)[0].text for each in positional(fit))})"
    unfitted = fit.replace(receiver_of(fit).text) if receiver_of(fit).text != step.text else removal(fit)
    return [unfitted, lines_after(split.statement, [line])]


def _require_idle(uses: Uses, step: Site, last: Site, split: Site) -> None:
    """Nothing needs the step to be fitted until the split is made."""
    require(name_of(step), step.text not in tokens(split.statement))
    require(not uses.variable(step).between(last, split))
    require(not any(uses.may_run_between(each.site, last, split) for each in uses.holders(step)))


def _move(uses: Uses, mark: Learned, split: Site, applied: Site, step: Site) -> list[Edit]:
    fit, dense = mark.site, call_on(applied)
    value, suffix = (dense, ".toarray()") if dense and method_of(dense) == "toarray" else (applied, "")
    result = present(target_of(value))
    require(name_of(result), uses.precedes(applied, split))
    data, *labels = positional(fit)
    reader = only(uses.variable(result).reads_after(result))
    require(reader in positional(split), uses.variable(reader).bindings_seen_by(reader) == [result])
    if kind(step) == "Call":
        require(not any(is_rebound(uses, each, fit, split) for each in variables_in(step)))
    else:
        _require_idle(uses, step, applied, split)
    for name in [*(name for each in labels for name in variables_in(each)), *filter(name_of, [data])]:
        require_intact(uses, name, applied, split)
    if kind(data) in ("Subscript", "Attribute") and name_of(whole := root_of(data)):  # It may be a view.
        column = string_of(keys_of(data)[0]) if kind(data) == "Subscript" else None
        if whole.text != result.text:
            require_intact(uses, whole, applied, split, column)

    edits, lines, held = [], [], step.text
    if kind(step) == "Call":
        held = step_name(uses, mark)
        lines.append(f"{held} = {step.text}")
    if fit.statement != applied.statement:
        bare = kind(fit.parent) == "Expr" or receiver_of(fit).text == held
        edits.append(removal(fit) if bare else fit.replace(receiver_of(fit).text))
    if name_of(data):
        edits.append(removal(applied))
        edits += [reader.replace(data.text)] if data.text != result.text else []
    else:
        edits.append(value.replace(data.text))
    train, test = (side.text for side in _sides(split, result))
    given = ", ".join([train, *(_sides(split, each)[0].text for each in labels)])
    lines += [
        f"{train} = {held}.fit_transform({given}){suffix}",
        f"{test} = {held}.transform({test}){suffix}",
    ]
    return [*edits, lines_after(split.statement, lines)]
