"""The bounds that keep a walk short. docs/limits.md explains them to users."""

from mlmistakes_lint.project.index.entries import Distances
from mlmistakes_lint.values.kinds import MOST_ITEMS

CALL_DEPTH = 48
CALLS_OF_ONE_FUNCTION = 400
IDLE_STATEMENTS = 60
"""What the calls of one function may spend while they are given no data and no model, and make none."""
DETOUR = 60
"""Statements, after which such a call leads into no other function that cannot reach data or a model."""
DROUGHTS = ((1_000, Distances(2, 2, 0)),)
"""After so many statements of other files without a load or a step, their calls that are given no data and
no model are followed only within one of these distances."""
STAGE_DROUGHTS = ((2_000, Distances(2, 2, 0)),)
"""The same for calls within one file whose result is kept."""
SHARED_DROUGHTS = ((200, Distances(3, 1, 0)), (1_000, Distances(2, 0, -1)))
"""The same for calls into a shared module, which each of its many users would walk again."""
SHARED_DROUGHTS_WITH_DATA = ((600, Distances(3, 1, 1)), (2_000, Distances(2, 0, 0)))
"""The same for the other calls into one."""
GETTER = 2
"""Statements, with the docstring. No drought stops a call of such a function whose result is kept."""
CHECK = 12
"""The same for a function that returns the table that it was given."""
SHALLOW_DEPTH = 2
"""Calls. A shallow walk finds the data that is made this far below its entries."""
OWN_IDLE_CALLS = 12
"""So many such calls are followed whatever they spend, if they stand in the file that is being walked."""
MAKING_CALLS = 8
MAKING_STATEMENTS = 800
"""Calls from other files that only make data or a model out of none are followed until both are passed."""
SHORT_CALL = 6
"""Statements. Such calls of a function are always followed, if their result is kept."""
STATEMENTS = 30_000
STATEMENTS_PER_LINE = 30
"""Past `STATEMENTS` plus this many for each line of the file, calls are no longer followed. Each case of an
operation counts as a statement."""
RESERVE = STATEMENTS // 2
"""With fewer statements than this left, the layers of a network are not walked again."""
UNROLLED_PASSES = 128
"""The product of the lengths of the nested loops that are walked item by item."""
COMPREHENSION_PASSES = 20_000
ITEMS = MOST_ITEMS
JOINED_ITEMS = 32
"""Of a list from which any one item is taken."""
LONG_MODULE = 30
"""Lines outside definitions and imports. The constants of a longer module wait until they are used."""
BULK_LINES = 300
"""Of one top-level statement of an imported module."""
REGISTERED = 16
"""A registry is filled from this many definitions of a module, and modules of a package, or not at all."""
TEXT = 4096
OPTIONS = 8
CASES = 16
"""The ways in which one operation is done, where several of its operands depend on branches."""
ASSUMPTIONS = 48
