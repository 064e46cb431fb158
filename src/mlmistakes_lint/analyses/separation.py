"""Whether rows are apart from others, or are a test set, and what saying so rests on."""

from itertools import product

from mlmistakes_lint.events.inputs import Served
from mlmistakes_lint.heuristics.naming import role_of, said_by
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.moment import Event
from mlmistakes_lint.values.rows import STORED, Cut, Part, Role, Rows
from mlmistakes_lint.values.sides import Interval, Test
from mlmistakes_lint.values.table import Table, of_type

_FIRST_ROWS = 20
"""A slice that starts among these only skips a few rows."""


def is_test_side(cut: Cut) -> bool:
    """The side that a library calls the test side, or a slice of the last rows."""
    if isinstance(cut.side, Interval):
        start = cut.side.start
        starts_late = start is not None and (start.base is not None or not 0 <= start.offset < _FIRST_ROWS)
        return starts_late and cut.side.stop is None
    return cut.split.method in ("holdout", "fold") and cut.side != 0


def looks_held_out(rows: Rows) -> bool:
    """Apart from any use: every part is a test side, or is named as one."""
    return why_held_out(rows) is not None


def why_held_out(rows: Rows) -> Basis | None:
    """What `looks_held_out` rests on; None if the rows do not look so."""
    return _all_of([_why_held_out(part) for part in rows])


def _why_held_out(part: Part) -> Basis | None:
    if cuts := part.deliberate_cuts:
        return cuts[-1].split.at.basis + part.doubts(cuts[-1].split.time) if is_test_side(cuts[-1]) else None
    role, basis = role_of_part(part)
    return basis + part.doubts() if role in ("test", "validation") else None


def role_of_part(part: Part) -> tuple[Role | None, Basis]:
    """What rows are said to be for: by the key that they were taken under, or by their dataset."""
    for cut in part.cuts:
        if cut.split.method == "item" and isinstance(cut.side, str) and (role := role_of(cut.side)):
            return role, (Guess(cut.split.site, said_by(cut.side, role)),)
    return part.dataset.role, part.dataset.role_basis


def separation(held: Rows, trained: Rows) -> Basis | None:
    """What it rests on that no row of `held` is among `trained`; None if nothing says so.

    It is empty where the rows are `disjoint`, or are two members of an archive, which are like two files.
    """
    basis = _all_of([_separation(mine, theirs) for mine in held for theirs in trained])
    return _each_parted(held, trained) if basis is None else basis


def _each_parted(held: Rows, trained: Rows) -> Basis | None:
    """Both were gathered from the same several datasets, and a cut parts each of those."""
    datasets = held.datasets
    if len(datasets) < 2 or set(datasets) != set(trained.datasets):
        return None
    basis = _all_of([a.why_parted(b) for a in held for b in trained if a.dataset is b.dataset])
    distinct = Guess(datasets[0].site, "the datasets that are gathered share no rows")
    return None if basis is None else (*basis, distinct)


def seem_apart(first: Rows, second: Rows) -> bool:
    """Whether rows are disjoint, or are taken to be."""
    return separation(first, second) is not None


def _separation(mine: Part, theirs: Part) -> Basis | None:
    if _are_stored_apart(mine, theirs):
        return ()
    if mine.dataset is theirs.dataset:
        return mine.why_parted(theirs)
    if mine.dataset.differs_from(theirs.dataset):
        return ()
    (role, basis), (other_role, other_basis) = role_of_part(mine), role_of_part(theirs)
    if role == other_role:
        return None
    if role and other_role:
        return basis + other_basis
    # Rows that are only called training rows may be those of the other dataset under another name.
    return None if "train" in (role, other_role) else basis or other_basis


def _are_stored_apart(mine: Part, theirs: Part) -> bool:
    """A member that has named members of its own is no column either."""
    cut = mine.parted_by(theirs) if mine.dataset.kind == theirs.dataset.kind == "file" else None
    if cut is None or cut.split.method != "item":
        return False
    return any(each.split.name == STORED for each in mine.cuts[mine.cuts.index(cut) :])


def _all_of(bases: list[Basis | None]) -> Basis | None:
    known = [basis for basis in bases if basis is not None]
    whole = bases and len(known) == len(bases)
    return tuple(dict.fromkeys(guess for basis in known for guess in basis)) if whole else None


def is_taken_from(some: Rows, whole: Rows) -> bool:
    """Whether a part of them went through every cut of a part of the others, filters included."""
    return any(a.dataset is b.dataset and set(b.cuts) <= set(a.cuts) for a in some for b in whole)


def made_for_each_pass(table: Table, use: Event) -> Event | None:
    """The load or the dataset object that a finished loop repeated. The table then stands for many, and two
    that look the same may be two of them."""
    made = (*(each.load for each in table.rows.datasets if each.load), *of_type(table.facts, Served))
    repeated = (each for each in made for loop in each.at.loops if loop.symbolic and loop not in use.at.loops)
    return next(repeated, None)


def crosses(first: Cut, second: Cut) -> bool:
    """Whether two different cuts are sure to share rows."""
    if isinstance(first.side, Interval) and isinstance(second.side, Interval):
        return first.key == second.key and first.side.overlaps(second.side)
    if isinstance(first.side, Test) and isinstance(second.side, Test):
        return first.key == second.key and first.side.operator[0] == "<"
    a, b = first.split, second.split
    if a.method == b.method == "sample":
        return first.side == second.side == 0 or "renumbered" in (a.name, b.name)
    if {a.method, b.method} == {"sample", "slice"}:
        return b.method == "sample" and second.side == 0
    drawn_apart = a.seed is None or b.seed is None or (a.seed != b.seed and "unknown" not in (a.seed, b.seed))
    alike = a.name == b.name == "validation_split"  # Then it is enough that one of them shuffles.
    at_random = (a.random or b.random) if alike else a.random and b.random
    return drawn_apart and at_random and all(split.method in ("holdout", "fold") for split in (a, b))


def counted_from_both_ends(first: Rows, second: Rows) -> Cut | None:
    """The later of two slices such as `[:800]` and `[-200:]`, which are apart if the table is long enough."""
    pairs = (*product(first.cuts, second.cuts), *product(second.cuts, first.cuts))
    return next((late for early, late in pairs if early.key == late.key and _meet_blindly(early, late)), None)


def _meet_blindly(early: Cut, late: Cut) -> bool:
    stop = early.side.stop if isinstance(early.side, Interval) else None
    start = late.side.start if isinstance(late.side, Interval) else None
    return bool(start and stop and (start.scale or start.offset) < 0 < (stop.scale or stop.offset))
