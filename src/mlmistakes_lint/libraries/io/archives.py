"""Files that hold several tables, each under a name or at a position."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import load_of
from mlmistakes_lint.values.rows import Rows

_ARCHIVES = ("numpy.load", "scipy.loadmat", "h5py.File", "torch.load")
"""What they give is never a frame."""


def is_stored_apart(rows: Rows, key: Hashable) -> bool:
    """Whether this member of what a file holds is sure to be an object of its own. A word may name a column
    of a pickled frame, but not a part of that column."""
    if len(rows) != 1 or any(cut.split.method != "item" for cut in rows.cuts):
        return False
    dataset, cuts = rows[0]
    load = load_of(dataset) if dataset.kind == "file" else None
    if load is None or (load.name == "numpy.load" and (dataset.path or "").endswith(".npy")):
        return False
    if isinstance(key, str):
        return load.name in _ARCHIVES or any(isinstance(cut.side, str) for cut in cuts)
    return not any(isinstance(cut.side, str) for cut in cuts)
