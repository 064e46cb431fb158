"""The rule API: all that a rule, built in or third party, imports. See docs/writing-rules.md."""

from mlmistakes_lint.analyses import column_order, epochs, folds, modes
from mlmistakes_lint.analyses.best_epochs import best_epochs, report_of_epoch
from mlmistakes_lint.analyses.choices import (
    Selection,
    is_called_test,
    other_rows_are_scored,
    report_of,
    selections,
)
from mlmistakes_lint.analyses.coverage import trainings
from mlmistakes_lint.analyses.dependence import Sign, parts_whole_series, signs_of_groups, signs_of_time
from mlmistakes_lint.analyses.estimator_fits import is_within_a_model
from mlmistakes_lint.analyses.holdouts import (
    Holdout,
    holdouts,
    is_repetition,
    models_of_features,
    scores_of,
    trained_models,
    was_saved,
)
from mlmistakes_lint.analyses.leaks import Exposure, exposures, step_of
from mlmistakes_lint.analyses.monitors import better_for
from mlmistakes_lint.analyses.presented import (
    is_on_training_rows,
    presented_as_held_out,
    reshuffled_split,
    sides_of,
    why_called_test,
)
from mlmistakes_lint.analyses.reported import SUSPICIOUS_SCORE, reported
from mlmistakes_lint.analyses.reports import is_handed_back, is_only_drawn, judged_elsewhere, showings
from mlmistakes_lint.analyses.searches import searches
from mlmistakes_lint.analyses.separation import (
    crosses,
    is_test_side,
    looks_held_out,
    seem_apart,
    why_held_out,
)
from mlmistakes_lint.analyses.snapshots import overwritten
from mlmistakes_lint.analyses.splits import (
    blind_splits,
    crossed_splits,
    untouched_rows_exist,
    unused_validation_sets,
)
from mlmistakes_lint.analyses.targets import holds_loaded, is_by_target, targets
from mlmistakes_lint.analyses.traces import called_from, feeding_call, handed_in, in_own_file, story
from mlmistakes_lint.analyses.twin_loaders import twin_loaders
from mlmistakes_lint.analyses.uses import results as uses
from mlmistakes_lint.analyses.uses.files import Unseen
from mlmistakes_lint.analyses.uses.onwards import ANY, Use
from mlmistakes_lint.analyses.uses.questions import Uses, call_behind, uses_of
from mlmistakes_lint.analyses.versions import runs_on_older
from mlmistakes_lint.analyses.weights import stored_weights
from mlmistakes_lint.datafiles.evidence import evidence
from mlmistakes_lint.datafiles.questions import (
    identifiers_in_data,
    largest_class_in_data,
    repeated_entity_in_data,
    time_order_in_data,
)
from mlmistakes_lint.events.calls import Call, Displayed, Edited, Escaped, load_of
from mlmistakes_lint.events.data import Applied, Loaded, Mention, Named, Saved, Split, split_of
from mlmistakes_lint.events.inputs import Augmented, Divider, Listed, Rescaled, Served
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.events.models import Choice, Estimator, Fit, Learned, Prediction, Score, Thing
from mlmistakes_lint.events.networks import (
    AlongAxis,
    Backward,
    Compiled,
    Forward,
    Handed,
    Kept,
    LossInput,
    Padded,
    Paired,
    Weights,
)
from mlmistakes_lint.events.search_spaces import Axis, Search
from mlmistakes_lint.events.training import (
    Cleared,
    Frozen,
    Monitored,
    Optimising,
    RateSet,
    Scheduled,
    Stepped,
)
from mlmistakes_lint.findings import Edit, Fix
from mlmistakes_lint.heuristics import meanings, naming, purposes
from mlmistakes_lint.heuristics.meanings import names_identifier
from mlmistakes_lint.libraries.io.places import spelled
from mlmistakes_lint.libraries.tables import (
    effects,
    hyperparameters,
    metrics,
    networks,
    operations,
    packages,
    triggers,
)
from mlmistakes_lint.rule import Problem, Rule
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.positions.surroundings import (
    lines_after,
    statements_of,
    without_item,
    without_line,
)
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin, Transform
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.kinds import (
    Bundle,
    Const,
    Data,
    Map,
    Names,
    Number,
    Seq,
    contents,
    marks_in,
    text_of,
)
from mlmistakes_lint.values.marks import (
    Adjusted,
    Assigned,
    Doubted,
    Folded,
    Gathered,
    Mispaired,
    Ordered,
    Reordered,
    Resampled,
    Reshuffled,
    Statistic,
    Supposed,
    Thinned,
    Windowed,
)
from mlmistakes_lint.values.moment import Event, Loop
from mlmistakes_lint.values.rows import Cut, Dataset, Part, Rows
from mlmistakes_lint.values.sides import Interval, Test
from mlmistakes_lint.values.table import Table, of_type
from mlmistakes_lint.values.tensors import Tensor

__all__ = [
    "ANY",
    "SUSPICIOUS_SCORE",
    "Adjusted",
    "AlongAxis",
    "Applied",
    "Assigned",
    "Augmented",
    "Axis",
    "Backward",
    "Basis",
    "Bundle",
    "Call",
    "Choice",
    "Cleared",
    "Column",
    "Columns",
    "Compiled",
    "Const",
    "Cut",
    "Data",
    "Dataset",
    "Displayed",
    "Divider",
    "Doubted",
    "Edit",
    "Edited",
    "Escaped",
    "Estimator",
    "Event",
    "Exposure",
    "Fit",
    "Fix",
    "Flow",
    "Folded",
    "Forward",
    "Frozen",
    "Gathered",
    "Guess",
    "Handed",
    "Holdout",
    "Interval",
    "Kept",
    "Learned",
    "Listed",
    "Loaded",
    "Loop",
    "LossInput",
    "Map",
    "Mention",
    "Mispaired",
    "Monitored",
    "Named",
    "Names",
    "Number",
    "Optimising",
    "Ordered",
    "Origin",
    "Padded",
    "Paired",
    "Part",
    "Prediction",
    "Problem",
    "RateSet",
    "Reordered",
    "Resampled",
    "Rescaled",
    "Reshuffled",
    "Rows",
    "Rule",
    "Saved",
    "Scheduled",
    "Score",
    "Search",
    "Selection",
    "Seq",
    "Served",
    "Sign",
    "Site",
    "Split",
    "Statistic",
    "Stepped",
    "Supposed",
    "Table",
    "Tensor",
    "Test",
    "Thing",
    "Thinned",
    "Transform",
    "Unseen",
    "Use",
    "Uses",
    "Value",
    "Weights",
    "Windowed",
    "best_epochs",
    "better_for",
    "blind_splits",
    "call_behind",
    "called_from",
    "column_order",
    "contents",
    "crossed_splits",
    "crosses",
    "effects",
    "epochs",
    "evidence",
    "exposures",
    "feeding_call",
    "folds",
    "handed_in",
    "holdouts",
    "holds_loaded",
    "hyperparameters",
    "identifiers_in_data",
    "in_own_file",
    "is_by_target",
    "is_called_test",
    "is_handed_back",
    "is_on_training_rows",
    "is_only_drawn",
    "is_repetition",
    "is_test_side",
    "is_within_a_model",
    "judged_elsewhere",
    "largest_class_in_data",
    "lines_after",
    "load_of",
    "looks_held_out",
    "marks_in",
    "meanings",
    "metrics",
    "models_of_features",
    "modes",
    "names_identifier",
    "naming",
    "networks",
    "of_type",
    "operations",
    "other_rows_are_scored",
    "overwritten",
    "packages",
    "parts_whole_series",
    "presented_as_held_out",
    "purposes",
    "query",
    "repeated_entity_in_data",
    "report_of",
    "report_of_epoch",
    "reported",
    "reshuffled_split",
    "runs_on_older",
    "scores_of",
    "searches",
    "seem_apart",
    "selections",
    "showings",
    "sides_of",
    "signs_of_groups",
    "signs_of_time",
    "spelled",
    "split_of",
    "statements_of",
    "step_of",
    "stored_weights",
    "story",
    "targets",
    "text_of",
    "time_order_in_data",
    "trained_models",
    "trainings",
    "triggers",
    "twin_loaders",
    "untouched_rows_exist",
    "unused_validation_sets",
    "uses",
    "uses_of",
    "was_saved",
    "why_called_test",
    "why_held_out",
    "without_item",
    "without_line",
]
