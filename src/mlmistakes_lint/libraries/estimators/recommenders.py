"""Surprise, LightFM and implicit. A row is one rating or interaction, and is its own label."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Estimator, Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.estimators.predicting import examples, scored
from mlmistakes_lint.libraries.estimators.protocol import apply_model, cross_validate, fit
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.io.bundled import labelled
from mlmistakes_lint.libraries.io.saving import load
from mlmistakes_lint.libraries.specs import built_in
from mlmistakes_lint.project.specs import Model
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import NONE, Bundle, Data, Map, Ref
from mlmistakes_lint.values.table import Table

_OF_MATRICES = [name for name in built_in(Model) if name.startswith(("lightfm.", "implicit."))]
_NUMBERING = "lightfm.Dataset"


def _ratings(walk: Walker, call: Call, given: Value | None) -> tuple[Table, Table]:
    """Who rated what, and how. The ids are the features on purpose, so no column is named."""
    table, _ = examples(walk, call, given, None)
    pairs = table.having(Columns({}, Column(marks=table.columns.marks, form=None)))
    return pairs, table.having(Columns.one(Column(form=None)))


def _as_dataset(walk: Walker, call: Call, given: Value | None) -> Bundle:
    return Bundle(tuple(Data(table, "array") for table in _ratings(walk, call, given)))


@function("surprise.load_from_df")
def _from_frame(walk: Walker, call: Call) -> Value:
    return _as_dataset(walk, call, call.arg(0, "df"))


@function("surprise.load_from_file")
def _from_file(walk: Walker, call: Call) -> Value:
    return _as_dataset(walk, call, load(walk, call, "array"))


@function("surprise.load_builtin")
def _shipped(walk: Walker, call: Call) -> Value:
    return Bundle(labelled(call))


@method("build_anti_testset", Bundle)
def _unrated(walk: Walker, call: Call, ratings: Bundle) -> Value:
    return Data.new(call.site, "made", "array")


@function("surprise.cross_validate")
def _cross_validate(walk: Walker, call: Call) -> Value | None:
    model, ratings = call.arg(0, "algo"), _ratings(walk, call, call.arg(1, "data"))
    return model and cross_validate(walk, call, model, *ratings, Ref("unknown"))[1]


@function("lightfm.fetch_movielens lightfm.fetch_stackexchange")
def _in_two_matrices(walk: Walker, call: Call) -> Value:
    return Map({"train": labelled(call, "train")[0], "test": labelled(call, "test")[0]})


things(_NUMBERING)


@method("fit fit_partial", _NUMBERING)
def _number(walk: Walker, call: Call, numbering: Thing) -> Value:
    """It only gives each user and item an id."""
    return NONE


@method("build_interactions", _NUMBERING)
def _interactions(walk: Walker, call: Call, numbering: Thing) -> Value:
    table, _ = _ratings(walk, call, call.arg(0, "data"))
    return pair(Data(table, "array"), Data(table, "array"))


@method("fit fit_partial", *_OF_MATRICES)
def _fit(walk: Walker, call: Call, model: Estimator) -> Value:
    fit(walk, call, model, *_ratings(walk, call, call.arg(0, "interactions", "user_items", "counts")))
    return model


@function(
    """lightfm.precision_at_k lightfm.recall_at_k lightfm.auc_score lightfm.reciprocal_rank
    implicit.precision_at_k implicit.mean_average_precision_at_k implicit.ndcg_at_k implicit.AUC_at_k
    implicit.ranking_metrics_at_k"""
)
def _rank(walk: Walker, call: Call) -> Value | None:
    """The training rows that it is given too are only left out of the ranking."""
    model = call.arg(0, "model")
    if not isinstance(model, Estimator):
        return None
    held = call.arg(1 if call.name.startswith("lightfm.") else 2, "test_interactions", "test_user_items")
    pairs, truth = _ratings(walk, call, held)
    return scored(walk, call, apply_model(walk, call, model, pairs, "predict").table, truth)
