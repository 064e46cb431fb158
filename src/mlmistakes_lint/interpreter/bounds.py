"""The bounds that keep a walk short. docs/limits.md explains them to users."""

CALL_DEPTH = 48
CALLS_OF_ONE_FUNCTION = 400
IDLE_CALLS_OF_ONE_FUNCTION = 12
"""Calls that are given no data and no model."""
STATEMENTS = 30_000
STATEMENTS_PER_LINE = 30
"""Past `STATEMENTS` plus this many for each line of the file, calls are no longer followed."""
UNROLLED_PASSES = 128
"""The product of the lengths of the nested loops that are walked item by item."""
COMPREHENSION_PASSES = 20_000
ITEMS = 2048
TEXT = 4096
OPTIONS = 8
CASES = 16
"""The ways in which one operation is done, where several of its operands depend on branches."""
ASSUMPTIONS = 48
