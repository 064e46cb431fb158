"""`fit-before-split`: in straight-line code, fit on the training side and apply the step to both."""

from mlmistakes_lint.api import Edit, Estimator, Fix, Flow, Holdout, Learned, Site, lines_after

from .fitted_step import step_name
from .record import WITHOUT_TRANSFORM, call_behind, fix_of
from .syntax import (
    call_on,
    children,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    starts_line,
    target_of,
    tokens,
    unpacked,
)
from .variables import Program, line_of, program_of, rebound, uses, variables_in


def fit_after_split(flow: Flow, mark: Learned, holdout: Holdout) -> Fix | None:
    split, call, program = holdout.split, call_behind(flow, mark), program_of(flow)
    if not (split and split.name == "train_test_split" and call and isinstance(call.receiver, Estimator)):
        return None
    fit = mark.site
    if method_of(fit) not in ("fit", "fit_transform") or mark.step in WITHOUT_TRANSFORM or mark.at.loops:
        return None
    fits_what_is_split = holdout.cut and holdout.cut.side == 1 and mark.rows.same(split.inputs[0].rows)
    if not fits_what_is_split or not _are_plainly_written(program, fit, split.site):
        return None
    if split.time < mark.time:
        return fix_of("Fit on the training rows", _narrow(program, fit, split.site))
    applied = _application(program, fit)
    edits = _move(program, mark, split.site, *applied) if applied else _postpone(program, fit, split.site)
    return fix_of("Split first, and fit on the training rows", edits)


def _are_plainly_written(program: Program, fit: Site, split: Site) -> bool:
    """Both stand in one suite, the fit has only positional arguments, and each side gets a variable."""
    return (
        line_of(split) in program.suite(fit)
        and 0 < len(positional(fit)) == len(children(fit, "args"))
        and 0 < len(unpacked(split)) == 2 * len(positional(split))
    )


def _sides(split: Site, whole: Site) -> list[Site]:
    """The two variables that the split makes of this expression."""
    inputs = [tokens(each) for each in positional(split)]
    if inputs.count(tokens(whole)) != 1:
        return []
    index = 2 * inputs.index(tokens(whole))
    return unpacked(split)[index : index + 2]


def _narrow(program: Program, fit: Site, split: Site) -> list[Edit | None]:
    """The split is made already, and the fit still gets the whole."""
    passed, edits = program.between(split, fit), []
    for whole in positional(fit):
        sides = _sides(split, whole)
        if method_of(fit) != "fit" or not sides or passed is None:
            return [None]
        if rebound(variables_in(whole), [line_of(split), *passed]) or rebound(sides[:1], passed):
            return [None]
        edits.append(whole.replace(sides[0].text))
    return [*edits]


def _application(program: Program, fit: Site) -> tuple[Site, Site] | None:
    """The call that transforms what was fitted on, and the step that it is a method of."""
    if method_of(fit) == "fit_transform":
        return fit, receiver_of(fit)
    applied, step = call_on(fit), receiver_of(fit)
    if applied is None:
        step = step if kind(fit.parent) == "Expr" else target_of(fit) or fit
        suite = program.suite(fit)
        following = suite[suite.index(line_of(fit)) + 1 :][:1]
        applied = next(map(call_on, uses(step.text, following)), None) if name_of(step) else None
    if applied is None or method_of(applied) != "transform":
        return None
    same = [tokens(each) for each in positional(applied)] == [tokens(positional(fit)[0])]
    return (applied, step) if same else None


def _postpone(program: Program, fit: Site, split: Site) -> list[Edit | None]:
    """The whole is fitted on before the split, and only its sides are transformed."""
    target, passed = target_of(fit), program.between(fit, split)
    step = receiver_of(fit) if kind(fit.parent) == "Expr" else target
    if step is None or not name_of(step) or passed is None or not starts_line(split.statement):
        return [None]
    sides = [_sides(split, each) for each in positional(fit)]
    if not all(sides) or any(uses(step.text, [*passed, line_of(split)])):
        return [None]
    if any(any(uses(name.text, passed)) for each in positional(fit) for name in variables_in(each)):
        return [None]
    line = f"{step.text}.fit({', '.join(each[0].text for each in sides)})"
    unfitted = (
        fit.replace(receiver_of(fit).text) if receiver_of(fit).text != step.text else program.removal(fit)
    )
    return [unfitted, lines_after(split.statement, [line])]


def _move(program: Program, mark: Learned, split: Site, applied: Site, step: Site) -> list[Edit | None]:
    fit = mark.site
    dense = call_on(applied)
    value, suffix = (dense, ".toarray()") if dense and method_of(dense) == "toarray" else (applied, "")
    result, passed = target_of(value), program.between(applied, split)
    if result is None or not name_of(result) or passed is None or not starts_line(split.statement):
        return [None]
    data, *labels = positional(fit)
    sides, readers = _sides(split, result), program.later_uses(result.text, applied)
    label_sides = [_sides(split, each) for each in labels]
    if not sides or len(readers) != 1 or readers[0] not in positional(split) or not all(label_sides):
        return [None]
    steady = [name for each in (*labels, step) for name in variables_in(each)]
    steady += [data] if name_of(data) else []
    if name_of(step) and any(uses(step.text, [*passed, line_of(split)])):
        return [None]
    if rebound(steady, passed) or any(_may_be_changed(each, passed) for each in (data, *labels)):
        return [None]

    edits: list[Edit | None] = []
    lines = []
    name = step.text
    if kind(step) == "Call":
        name = step_name(program, mark)
        lines.append(f"{name} = {step.text}")
    if line_of(fit) != line_of(applied):
        bare = kind(fit.parent) == "Expr" or receiver_of(fit).text == name
        edits.append(program.removal(fit) if bare else fit.replace(receiver_of(fit).text))
    if name_of(data):
        edits.append(program.removal(applied))
        edits += [readers[0].replace(data.text)] if data.text != result.text else []
    else:
        edits.append(value.replace(data.text))
    train, test = (side.text for side in sides)
    given = ", ".join([train, *(each[0].text for each in label_sides)])
    lines += [
        f"{train} = {name}.fit_transform({given}){suffix}",
        f"{test} = {name}.transform({test}){suffix}",
    ]
    return [*edits, lines_after(split.statement, lines)]


def _may_be_changed(data: Site, passed: list[Site]) -> bool:
    """An input that is now read later than it was must not be touched on the way."""
    return bool(name_of(data)) and any(uses(data.text, passed))
