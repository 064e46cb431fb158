"""`swapped-split`: unpack each input's training side, and then its test side."""

from mlmistakes_lint.api import Fit, Fix, Flow, Prediction, Score, Split, Table, Use, naming, uses_of
from mlmistakes_lint.sources.syntax import attribute_of, call_given, callee_name, unpacked

from .changes.reading import is_shown
from .offering import fix_of, only, present, repair, require

_TELLING = ("fit", "predict", "predict_proba", "score", "transform", "fit_transform", "evaluate", "len")


@repair
def reorder_results(flow: Flow, split: Split, fit: Fit) -> Fix:
    uses, targets = uses_of(flow), unpacked(split.site)
    require(len(targets) == 2 * len(split.inputs))
    fits = [each for each in flow.all(Fit) if _side(each.features, split) is not None]
    sides = only((_side(each.features, split), _side(present(each.labels), split)) for each in fits)
    if sides == (1, 1):
        order = [index ^ 1 for index in range(len(targets))]
    else:
        require(sides == (0, 1), len(targets) == 4)
        # The first two are the training features and labels. Whichever of the others is predicted on
        # is the test features.
        held = [_side(each.features, split) for each in flow.all(Prediction) if each.fit is fit]
        order = [0, 3, 1, 2] if 1 in held else [0, 2, 1, 3]
    names = [targets[index].text for index in order]
    roles = [naming.role_of(name) for name in names]
    require("test" not in roles[::2], "train" not in roles[1::2])  # Or the mistake is in their use.
    moved = [old for old, name in zip(targets, names, strict=True) if old.text != name]
    for end in uses.ends(Use(read) for each in moved for read in uses.variable(each).reads_after(each)):
        # Any other use may have been written for what the name holds now.
        call = call_given(end.site)
        is_scored = any(each.site == call for each in flow.all(Score))
        require(
            is_shown(end.site)
            or attribute_of(end.site.parent) == "shape"
            or callee_name(call) in _TELLING
            or is_scored
        )
    edits = (old.replace(name) for old, name in zip(targets, names, strict=True) if old in moved)
    return fix_of(f"Unpack as `{', '.join(names)}`", edits)


def _side(table: Table, split: Split) -> object:
    return next((cut.side for cut in table.rows.cuts if cut.split is split), None)
