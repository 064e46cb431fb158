"""Single steps that are fitted and then transform or resample data."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.data import Applied
from mlmistakes_lint.events.models import Estimator, Family, Learned
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import in_form, reshaped
from mlmistakes_lint.libraries.dataframes.seeds import seed_of
from mlmistakes_lint.libraries.deriving import along_columns, as_data, assigned
from mlmistakes_lint.libraries.estimators.predicting import FEATURE_KEYWORDS, are_labels
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.libraries.tables.estimators import COLUMN_SCORES
from mlmistakes_lint.project.specs import Sampler, Transformer
from mlmistakes_lint.sources.syntax import attribute_of
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Transform
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import NONE, Data, Seq, key_of, marks_in
from mlmistakes_lint.values.marks import Reordered, Resampled, Thinned
from mlmistakes_lint.values.paths import Versions
from mlmistakes_lint.values.rows import NO_ROWS, Rows
from mlmistakes_lint.values.table import Table, of_type

_GIVEN = ("mapping", "mean", "categories", "classes", "knots")
"""Arguments that hand a step what it would learn, unless they are a word such as `auto`."""
_SWITCHED_OFF = (
    {"strategy": "constant"},
    {"prefit": True},
    {"k": "all"},
    {"percentile": 100},
    {"with_mean": False, "with_std": False},
    {"with_centering": False, "with_scaling": False},
)
_DRAWN = frozenset(
    """GaussianRandomProjection SparseRandomProjection RBFSampler SkewedChi2Sampler
    PolynomialCountSketch""".split()
)
"""They learn nothing, but without a seed each fit draws other features."""


def _family(step: Estimator) -> Family:
    if step.loaded and step.family == "unknown":
        return "declared"  # Only what has learned something is worth saving.
    if step.made is None or step.role != "step":
        return step.family
    if step.label in _DRAWN and seed_of(step.made) is None and "random_state" not in step.attributes:
        return "encoder"
    return "stateless" if _has_nothing_to_learn(step.made) else step.family


def _has_nothing_to_learn(made: Call) -> bool:
    if any(all(made.constant(None, key) == value for key, value in each.items()) for each in _SWITCHED_OFF):
        return True
    if made.last_name.startswith("Tfidf") and made.constant(None, "use_idf", default=True) is True:
        return False
    given = [made.kwargs[name] for name in (*_GIVEN, "vocabulary") if name in made.kwargs]
    hidden = not made.complete and isinstance(made.result, Estimator) and made.result.family == "encoder"
    return (
        made.last_name == "TfidfTransformer"
        or hidden
        or any(not isinstance(key_of(each), str | None) for each in given)
    )


def _runs_along_rows(call: Call) -> bool:
    """`step.fit_transform(X.T).T`"""
    return attribute_of(call.site.parent) == attribute_of(call.arg_site(0, "X")) == "T"


def learn(walk: Walker, call: Call, step: Estimator, features: Table, labels: Table | None) -> Learned:
    supervised = "supervised" in step.traits or (step.role == "model" and labels is not None)
    mark = Learned(walk.at(call.site), step.label, _family(step), features.rows, supervised, step, labels)
    if call.last_name == "partial_fit" and step.role == "step" and step.learned:
        mark.rows = Rows.union([step.learned.rows, features.rows])  # It keeps what it had learned.
    if step.loaded and step.family == "unknown":
        mark.at = mark.at.assuming(
            Guess(step.loaded, "what is loaded here learns from the rows it is fitted on")
        )
    if (features.grain == "row" or _runs_along_rows(call)) and step.family != "encoder":
        mark.family = "stateless"  # Fitted within one sample, such as an image or a window.
    walk.journal.set(step, "learnings", Versions.of(walk.record(mark)))
    return mark


def transformed(walk: Walker, call: Call, step: Estimator, table: Table) -> Table:
    # A step that was fitted out of sight still leaves its trace.
    marks = [mark for _, mark in step.learnings.within(walk.when)]
    marks = marks or [Learned(walk.at(call.site), step.label, "unknown", NO_ROWS, False, step)]
    mark = marks[-1]
    if "keeps-columns" in step.traits:
        result = table
    elif step.family in ("selector", "unknown", "declared"):
        result = table.having(table.columns.some())
    elif step.family == "vectorizer":
        result = table.having(Columns.all_of(mark, mark, table.columns.marks))
    else:
        result = table.having(table.columns.mixed())
    for each in marks:
        walk.record(Applied(walk.at(call.site), each, table))
    result = result.marked(frozenset(marks))
    if step.family == "scaler":
        return in_form(result, Transform("scaled", mark))
    if step.family == "encoder" and are_labels(table.columns.blended().form):
        return result
    return result if step.family in ("imputer", "selector") else reshaped(Data(result)).table


def with_own_labels(walk: Walker, call: Call, step: Estimator, table: Table) -> Table:
    """The result of a bare `transform`. Only in `fit_transform` does scikit-learn's `TargetEncoder` keep a
    row's own label out of its code."""
    mark = step.learned
    if step.name != "sklearn.TargetEncoder" or not (mark and mark.labels) or mark.rows != table.rows:
        return table
    whole = table.columns.blended()
    code = Column(reads=whole.inputs | mark.labels.columns.blended().inputs, marks=whole.marks, form=None)
    return table.having(
        table.columns.put(call, assigned(walk, call, table.having(Columns.one(code)), call.site))
    )


def inverted(call: Call, step: Estimator, table: Table) -> Table:
    """Take a scaling off, or leave an `unscaled` that shows that another step was undone."""

    def undo(column: Column) -> Column:
        form = column.form
        if form is None or step.family != "scaler":
            return column._replace(form=None)
        last = form[-1].by if form else None
        if isinstance(last, Learned) and last.estimator and last.estimator.root is step.root:
            return column._replace(form=form[:-1], marks=column.marks - {last})
        return column._replace(form=(*form, Transform("unscaled", call)))

    return table.having(table.columns.map(undo))


def resampled(call: Call, sampler: Estimator, table: Table) -> Table:
    adds_rows = isinstance(sampler.spec, Sampler) and sampler.spec.oversamples
    fact = Resampled(call.at, "oversampled", table.rows) if adds_rows else Thinned(call.at)
    return table._replace(pieces=(), order=Reordered(call.at, call, random=False)).knowing(fact)


def sampling_function(walk: Walker, call: Call, sampler: Estimator) -> Value | None:
    """It gives back each table that it gets."""
    given = [each for each in call.arguments if isinstance(each, Data) and each.table.rows]
    if not given:
        return None
    first = resampled(call, sampler, given[0].table)
    results = [
        Data(each.table._replace(order=first.order, pieces=()).knowing(*first.facts), each.kind)
        for each in given
    ]
    return Seq.of(results) if len(results) > 1 else results[0]


def fitted_at_once(walk: Walker, call: Call, data: Data, spec: Transformer) -> Data:
    step = Estimator(call.name, call, role="step", family=spec.family, traits=spec.traits | {"keeps-columns"})
    learn(walk, call, step, data.table, None)
    return Data(transformed(walk, call, step, data.table), data.kind)


def learning_function(walk: Walker, call: Call, spec: Transformer) -> Value | None:
    """It fits and transforms in one call. A scaler may be told to work within each row, or what to
    scale by."""
    given = call.arg(0, *FEATURE_KEYWORDS, "a") or next(iter(call.kwargs.values()), None)
    data = as_data(walk, given, call.site)
    if (
        spec.family == "scaler"
        and along_columns(call, 1 if call.name == "scipy.zscore" else None) is not False
    ):
        return reshaped(data)
    if (told := call.kwargs.get("params", NONE)) is not NONE:
        steps = [each.estimator for each in of_type(marks_in(told), Learned) if each.estimator]
        return Data(transformed(walk, call, steps[-1], data.table), data.kind) if steps else None
    result = fitted_at_once(walk, call, data, spec)
    learned = Data.summary(frozenset(result.table.marks(Learned)[-1:]))
    return pair(result, learned) if call.constant(None, "return_params") is True else result


@function("scipy.boxcox scipy.yeojohnson")
def _power_transform(walk: Walker, call: Call) -> Value:
    """Without an exponent, it estimates one and returns that too."""
    data = as_data(walk, call.arg(0, "x"), call.site)
    if call.arg(1, "lmbda") is not None:
        return reshaped(data)
    return pair(reshaped(fitted_at_once(walk, call, data, Transformer("scaler"))), Data.summary())


@function("sklearn.normalize")
def _normalize(walk: Walker, call: Call) -> Value:
    """Each row is divided by its own norm, unless the axis says each column."""
    data = as_data(walk, call.arg(0, "X"), call.site)
    by_column = call.constant(2, "axis") == 0 and data.table.grain == "rows"
    return fitted_at_once(walk, call, data, Transformer("scaler")) if by_column else reshaped(data)


@function(f"sklearn.{name}" for name in COLUMN_SCORES)
def _column_scores(walk: Walker, call: Call) -> Value:
    """Whatever picks columns by these scores is a selector that saw the labels."""
    rows = as_data(walk, call.arg(0, "X"), call.site).table.rows
    return Data.summary(frozenset([Learned(call.at, call.last_name, "selector", rows, supervised=True)]))
