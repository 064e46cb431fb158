"""`swapped-split`: unpack each input's training side, and then its test side."""

from mlmistakes_lint.api import Fit, Fix, Flow, Prediction, Split, Table, naming

from .record import fix_of
from .syntax import unpacked


def reorder_results(flow: Flow, split: Split, fit: Fit) -> Fix | None:
    targets = unpacked(split.site)
    if fit.labels is None or len(targets) != 2 * len(split.inputs):
        return None
    sides = _side(fit.features, split), _side(fit.labels, split)
    if sides == (1, 1):
        order = [index ^ 1 for index in range(len(targets))]
    elif sides == (0, 1) and len(targets) == 4:
        # The first two are the training features and labels. Whichever of the others is predicted on
        # is the test features.
        held = [_side(each.features, split) for each in flow.all(Prediction) if each.fit is fit]
        order = [0, 3, 1, 2] if 1 in held else [0, 2, 1, 3]
    else:
        return None
    names = [targets[index].text for index in order]
    roles = [naming.role_of(name) for name in names]
    if "test" in roles[::2] or "train" in roles[1::2]:
        return None  # The names were right, so the mistake is in their use.
    edits = (old.replace(name) for old, name in zip(targets, names, strict=True) if old.text != name)
    return fix_of(f"Unpack as `{', '.join(names)}`", edits)


def _side(table: Table, split: Split) -> object:
    return next((cut.side for cut in table.rows.cuts if cut.split is split), None)
