"""The rule API: all that a rule, built in or third party, imports. See docs/writing-rules.md."""

from mlmistakes_lint.data.evidence import evidence
from mlmistakes_lint.data.questions import (
    identifiers_in_data,
    largest_class_in_data,
    names_identifier,
    repeated_entity_in_data,
    time_order_in_data,
)
from mlmistakes_lint.findings import Edit, Fix
from mlmistakes_lint.flow import naming
from mlmistakes_lint.flow.columns import Column, Columns, Origin, Transform
from mlmistakes_lint.flow.events import (
    Applied,
    Call,
    Choice,
    Escaped,
    Fit,
    Loaded,
    Mention,
    Named,
    Prediction,
    Saved,
    Score,
    Split,
)
from mlmistakes_lint.flow.exposure import Exposure, exposures
from mlmistakes_lint.flow.holdouts import (
    Holdout,
    holdouts,
    is_test_side,
    looks_held_out,
    scores_of,
    trained_models,
)
from mlmistakes_lint.flow.marks import (
    Adjusted,
    Alternative,
    Assigned,
    Learned,
    Ordered,
    Reordered,
    Resampled,
    Statistic,
    Thinned,
    Windowed,
)
from mlmistakes_lint.flow.moment import Event, Loop
from mlmistakes_lint.flow.questions import blind_splits, holds_loaded, targets, untouched_rows_exist
from mlmistakes_lint.flow.record import Flow, query
from mlmistakes_lint.flow.reported import SUSPICIOUS_SCORE, reported
from mlmistakes_lint.flow.rows import Cut, Dataset, Part, Rows
from mlmistakes_lint.flow.searches import Axis, Search, searches
from mlmistakes_lint.flow.sides import Interval
from mlmistakes_lint.flow.story import called_from, story
from mlmistakes_lint.flow.table import Table, of_type
from mlmistakes_lint.flow.values import (
    Bundle,
    Const,
    Data,
    Estimator,
    Map,
    Names,
    Number,
    Seq,
    Thing,
    Value,
    contents,
    marks_in,
    text_of,
)
from mlmistakes_lint.library.tables import hyperparameters, metrics, operations, packages, triggers
from mlmistakes_lint.rule import Problem, Rule
from mlmistakes_lint.sources.site import Site
from mlmistakes_lint.sources.surroundings import lines_after, statements_of, without_item, without_line

__all__ = [
    "SUSPICIOUS_SCORE",
    "Adjusted",
    "Alternative",
    "Applied",
    "Assigned",
    "Axis",
    "Bundle",
    "Call",
    "Choice",
    "Column",
    "Columns",
    "Const",
    "Cut",
    "Data",
    "Dataset",
    "Edit",
    "Escaped",
    "Estimator",
    "Event",
    "Exposure",
    "Fit",
    "Fix",
    "Flow",
    "Holdout",
    "Interval",
    "Learned",
    "Loaded",
    "Loop",
    "Map",
    "Mention",
    "Named",
    "Names",
    "Number",
    "Ordered",
    "Origin",
    "Part",
    "Prediction",
    "Problem",
    "Reordered",
    "Resampled",
    "Rows",
    "Rule",
    "Saved",
    "Score",
    "Search",
    "Seq",
    "Site",
    "Split",
    "Statistic",
    "Table",
    "Thing",
    "Thinned",
    "Transform",
    "Value",
    "Windowed",
    "blind_splits",
    "called_from",
    "contents",
    "evidence",
    "exposures",
    "holdouts",
    "holds_loaded",
    "hyperparameters",
    "identifiers_in_data",
    "is_test_side",
    "largest_class_in_data",
    "lines_after",
    "looks_held_out",
    "marks_in",
    "metrics",
    "names_identifier",
    "naming",
    "of_type",
    "operations",
    "packages",
    "query",
    "repeated_entity_in_data",
    "reported",
    "scores_of",
    "searches",
    "statements_of",
    "story",
    "targets",
    "text_of",
    "time_order_in_data",
    "trained_models",
    "triggers",
    "untouched_rows_exist",
    "without_item",
    "without_line",
]
