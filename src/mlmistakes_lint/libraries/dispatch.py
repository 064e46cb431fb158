"""Answers the walk's questions about libraries, by finding the table entry or the handler."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from mlmistakes_lint.events.calls import Call, Edited, load_of
from mlmistakes_lint.events.data import Named
from mlmistakes_lint.events.models import Estimator, Learned, Thing
from mlmistakes_lint.heuristics.naming import is_frame, role_of_variable, said_by
from mlmistakes_lint.interpreter.containers import any_item, pair
from mlmistakes_lint.interpreter.objects import Class, Function, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries import (  # noqa: F401
    declared,
    hosting,
    importing,
    stdlib,
)
from mlmistakes_lint.libraries.configuration import (
    command_line,  # noqa: F401
    hydra,  # noqa: F401
    reading,  # noqa: F401
)
from mlmistakes_lint.libraries.converters import converted

# Importing these registers their handlers.
from mlmistakes_lint.libraries.dataframes import (
    arithmetic,
    arrays,  # noqa: F401
    attributes,
    collecting,
    column_names,
    combining,
    formulas,  # noqa: F401
    indexing,
    smoothing,  # noqa: F401
    summaries,
)
from mlmistakes_lint.libraries.dataframes.attributes import Accessor, Shape
from mlmistakes_lint.libraries.dataframes.grouping import Grouped
from mlmistakes_lint.libraries.dataframes.indexing import Indexer
from mlmistakes_lint.libraries.dataframes.ordering import remaining
from mlmistakes_lint.libraries.dataframes.row_selection import picked_row
from mlmistakes_lint.libraries.dataframes.series import Rolling
from mlmistakes_lint.libraries.deep_learning import (
    evaluations,
    forward_passes,
    hub_datasets,  # noqa: F401
    layers,
    loaders,  # noqa: F401
    losses,  # noqa: F401
    sessions,  # noqa: F401
    trainers,  # noqa: F401
)
from mlmistakes_lint.libraries.deriving import as_data, change, has_rows, suppose
from mlmistakes_lint.libraries.described import call_described
from mlmistakes_lint.libraries.estimators import (
    boosting,  # noqa: F401
    displays,  # noqa: F401
    h2o,  # noqa: F401
    recommenders,  # noqa: F401
    regressions,  # noqa: F401
    searching,  # noqa: F401
    splitting,
    uplift,  # noqa: F401
    validating,  # noqa: F401
    weak_labels,  # noqa: F401
)
from mlmistakes_lint.libraries.estimators.own_estimators import adopt
from mlmistakes_lint.libraries.estimators.protocol import step_named
from mlmistakes_lint.libraries.forecasting import darts, prophet, sktime  # noqa: F401
from mlmistakes_lint.libraries.frameworks import (
    dagster,  # noqa: F401
    hopsworks,  # noqa: F401
    kedro,
    metaflow,  # noqa: F401
    mlflow,  # noqa: F401
    serving,
    tasks,  # noqa: F401
)
from mlmistakes_lint.libraries.handlers import FUNCTIONS, METHODS, dispatch
from mlmistakes_lint.libraries.io import (
    bundled,  # noqa: F401
    saving,  # noqa: F401
)
from mlmistakes_lint.libraries.io.listings import lines_of
from mlmistakes_lint.libraries.io.places import is_open
from mlmistakes_lint.libraries.io.stages import run_later_stages
from mlmistakes_lint.libraries.polars import (
    frame_methods,  # noqa: F401
    lazy_expressions,
)
from mlmistakes_lint.libraries.spark import frame_operations, stages
from mlmistakes_lint.libraries.specs import BUILT_IN
from mlmistakes_lint.libraries.tables import packages
from mlmistakes_lint.libraries.tables.hyperparameters import GRIDS
from mlmistakes_lint.libraries.tables.networks import LIGHTNING
from mlmistakes_lint.libraries.tables.operations import OF_THEIR_RECEIVER
from mlmistakes_lint.libraries.unknown import DERIVED, by_its_name, dotted_method, unknown_call
from mlmistakes_lint.project.specs import Model, Sampler, Splitter, Transformer
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Bundle, Const, Data, Either, Names, Number, Ref, Seq, Slice, Span
from mlmistakes_lint.values.marks import Supposed
from mlmistakes_lint.values.moment import Loop
from mlmistakes_lint.values.table import Table

_LIKE_ARRAY_FUNCTIONS = ("statsmodels.add_constant", "collections.Counter")
_WELL_KNOWN = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "keras", "torch")


@lru_cache(maxsize=4096)
def _canonical(dotted: str) -> str:
    """`package.last_name`, however the package lays out its modules."""
    aliases = (each for each in packages.ALIASES if f"{dotted}.".startswith(f"{each}."))
    package = packages.ALIASES.get(max(aliases, key=len, default="")) or dotted.partition(".")[0]
    return f"{package}.{dotted.rpartition('.')[2]}"


def _is_described(name: str) -> bool:
    return name in FUNCTIONS or name in BUILT_IN


def _is_estimator(name: str) -> bool:
    return isinstance(BUILT_IN.get(name), Model | Transformer | Sampler) or name in GRIDS


def _call_by_name(walk: Walker, call: Call, dotted: str) -> Value | None:
    """A declared entry comes first, then a handler, then a built-in entry."""
    spec = declared.spec_for(walk, dotted)
    if spec is None and (handler := FUNCTIONS.get(call.name)):
        return handler(walk, call)
    spec = spec or BUILT_IN.get(call.name)
    return spec and call_described(walk, call, spec)


def _as_method(walk: Walker, call: Call) -> Value | None:
    """`np.mean(x, axis=0)` is `x.mean(axis=0)`."""
    if call.name in ("builtins.max", "builtins.min") and len(call.args) > 1:
        return summaries.extreme(walk, call)
    first, name = call.arg(0, "a", "x", "arr", "data", "input", "left", "sequences"), call.last_name
    if first is None or (Data, name) not in METHODS or call.name == "builtins.eval":
        return None
    if call.name.partition(".")[0] not in packages.ARRAYS and call.name not in _LIKE_ARRAY_FUNCTIONS:
        return None
    if isinstance(first, Const | Number) and name in ("repeat", "tile"):
        return Data.new(call.site, "blank", "array")
    if isinstance(first, Const | Number | Span) and name not in ("list", "set"):
        return walk.number()
    if isinstance(first, Instance) and name == "len":
        first = Data.new(call.site)
    as_it_is = (isinstance(first, Names) and name != "len") or (
        isinstance(first, Grouped) and name in ("list", "tuple")
    )
    receiver = first if as_it_is else as_data(walk, first, call.site)
    return dispatch(walk, replace(call, args=call.args[1:]), receiver, name)


def _name_item(names: Names, key: Value) -> Value:
    if isinstance(key, Seq | Names):  # A test on the names has already picked them.
        return key if names.selection.extent == "all" else column_names.some(names, key)
    return Names(column_names.some(names, key).selection, one=isinstance(key, Const | Number))


def _iterated(value: Value) -> Value:
    """A loop over a frame goes through the names of its columns."""
    return indexing.all_names(value) if isinstance(value, Data) and value.kind == "frame" else value


def _data_element(data: Data, loop: Loop) -> Value:
    table = data.table
    all_positions = data.kind == "index" and table.made_of("positions") and not table.rows.cuts
    if all_positions and not table.facts:
        return Number(loop, loop=loop, consecutive=table.order is None)
    return Data(picked_row(table) if table.rows else table, data.kind)


def _is_a_table(value: Value | None) -> bool:
    return isinstance(value, Data) and not value.unknown and has_rows(value.table)


def _is_as_loaded(table: Table) -> bool:
    """All rows of one source, untouched. Any others may be anything that the walk lost sight of."""
    dataset, cuts = table.rows[0]
    return len(table.rows) == 1 and dataset.kind in ("opaque", "file") and not (cuts or table.columns.marks)


class Libraries:
    """The `Semantics` of the libraries that this package describes."""

    def canonical(self, dotted: str) -> str:
        return _canonical(dotted)

    def knows(self, dotted: str) -> bool:
        package = dotted.partition(".")[0]
        return package in packages.DESCRIBED or package in LIGHTNING

    def unbound(self, name: str, stars: Sequence[str]) -> Value | None:
        if name in packages.CONVENTIONAL:
            return Ref(packages.CONVENTIONAL[name])
        for star in reversed(stars):
            dotted = f"{star}.{name}"
            if _is_described(_canonical(dotted)) or (star in packages.ARRAYS and (Data, name) in METHODS):
                return Ref(dotted)
        if found := layers.starred(name, stars):
            return found
        distinctive = name[:1].isupper() or "_" in name
        known = (f"{package}.{name}" for package in _WELL_KNOWN if _is_described(f"{package}.{name}"))
        return next(map(Ref, known), None) if distinctive else None

    def is_instance(self, value: Value, dotted: str) -> bool | None:
        name = _canonical(dotted)
        if isinstance(value, Thing) and (value.name == name or all(map(_is_estimator, (value.name, name)))):
            return value.name.removesuffix("CV") == name.removesuffix("CV")
        if (
            isinstance(value, Data)
            and value.kind == "frame"
            and name in ("pandas.DataFrame", "numpy.ndarray")
        ):
            loads = [load_of(dataset) for dataset in value.table.rows.datasets]
            if (
                all(load and load.name.startswith("pandas.") for load in loads)
                and loads
                and not value.table.marks(Learned)
            ):
                return name == "pandas.DataFrame"
        return False if isinstance(value, Const) and self.knows(dotted) else None

    def declared(self, walk: Walker, definition: Function | Class) -> Value | None:
        return declared.stand_in(walk, definition)

    def hosted(self, walk: Walker, definition: Function | Class, call: Call) -> Value | None:
        return hosting.hosted(walk, definition, call)

    def returned(self, walk: Walker, result: Value, site: Site) -> None:
        kedro.run_pipelines(walk, result, site)

    def finished(self, walk: Walker) -> None:
        run_later_stages(walk)

    def parameter(self, walk: Walker, site: Site, name: str, annotation: Value | None) -> Value:
        annotated = isinstance(annotation, Ref) and annotation.name.endswith(".DataFrame")
        value = Data.new(site, kind="frame" if annotated else None)
        value.table.rows[0].dataset.is_a_parameter = True
        if not annotated and is_frame(name):
            suppose(walk, value, "frame", site)
        self.named(walk, name, value, site)
        return value

    def call(self, walk: Walker, callee: Value, call: Call) -> Value:
        if isinstance(callee, Ref):
            call.dotted = callee.name
            if sent := serving.from_request(callee.name, call.site):
                return sent
            result = _call_by_name(walk, call, callee.name) or layers.construct(call, callee.name)
            return result or _as_method(walk, call) or unknown_call(walk, call, callee.name)
        if isinstance(callee, Function) and (same := converted(walk, callee, call)):
            return same
        name = callee.name if isinstance(callee, Thing | Function) else ""
        return dispatch(walk, call, callee, "__call__") or unknown_call(walk, call, name)

    def call_method(self, walk: Walker, receiver: Value, call: Call) -> Value:
        call.dotted = dotted_method(receiver, call.last_name)
        if (spec := declared.spec_for(walk, call.dotted)) and (result := call_described(walk, call, spec)):
            return result
        if isinstance(receiver, Seq) and receiver.kind == "array":
            receiver = as_data(walk, receiver, call.site)
        if not self._is_unknown(receiver):
            return dispatch(walk, call, receiver, call.last_name) or unknown_call(walk, call, call.name)
        if isinstance(receiver, Data):
            if receiver.unknown and call.last_name in OF_THEIR_RECEIVER and _is_a_table(call.arg(0)):
                return unknown_call(walk, call, call.name)
            attributes.recognise(walk, receiver, call.last_name, call.site)
        with by_its_name(walk, call):
            result = dispatch(walk, call, receiver, call.last_name)
        return result or unknown_call(walk, call, call.name)

    def _is_unknown(self, receiver: Value) -> bool:
        """Whether nothing but a method's name says what it does to this object."""
        if isinstance(receiver, Data):
            return receiver.kind is None or any(type(fact) is Supposed for fact in receiver.table.facts)
        return isinstance(receiver, Instance) and not any(
            self.knows(base.name) or "lightning" in base.name for base in receiver.cls.foreign_bases()
        )

    def before_method(self, walk: Walker, instance: Instance, call: Call) -> Value | None:
        return forward_passes.called_directly(walk, instance, call)

    def after_method(self, walk: Walker, instance: Instance, call: Call, result: Value) -> Value:
        return adopt(walk, instance, call, result)

    def left(self, walk: Walker, call: Call, result: Value) -> Value:
        return evaluations.with_figures(walk, call, result)

    def attribute(self, walk: Walker, owner: Value, name: str, site: Site) -> Value:
        if isinstance(owner, Data) and (found := frame_operations.frame_attribute(owner, name)):
            return found
        if isinstance(owner, Estimator) and (found := stages.stage_attribute(owner, name)):
            return found
        return attributes.attribute(walk, owner, name, site)

    def set_attribute(self, walk: Walker, owner: Value, name: str, value: Value, site: Site) -> None:
        attributes.set_attribute(walk, owner, name, value, site)

    def item(self, walk: Walker, owner: Value, keys: Sequence[Value], site: Site) -> Value:
        if isinstance(owner, Data | Indexer):
            frame = owner.data if isinstance(owner, Indexer) else owner
            keys = [lazy_expressions.resolved(walk, each, frame) for each in keys]
        key = keys[0]
        if isinstance(owner, Seq) or (isinstance(owner, Span) and isinstance(key, Slice)):
            owner = as_data(walk, owner, site)
        if isinstance(owner, Data | Indexer):
            return indexing.read_item(walk, owner, keys, site)
        if isinstance(owner, Shape):
            return owner.length if isinstance(key, Const) and key.value == 0 else walk.number()
        if isinstance(owner, Grouped):
            return owner.narrowed(walk, key if len(keys) == 1 else Seq.of(keys), site)
        if isinstance(owner, Names):
            return _name_item(owner, key)
        if isinstance(owner, Accessor):
            return Data(owner.result.table, "series")
        if isinstance(owner, Rolling):
            return owner
        if isinstance(owner, Span):
            return Number(object(), loop=Loop(site, owner, True, walk.at(site).time), consecutive=True)
        if isinstance(owner, Ref) and owner.name in ("numpy.c_", "numpy.r_"):
            return combining.bracketed(walk, owner, keys, site)
        if isinstance(owner, Ref) and (sent := serving.from_request(owner.name, site)):
            return sent
        if isinstance(owner, Ref) and owner.name in ("os.environ", "sys.argv") and isinstance(key, Const):
            return walk.setting(f"{owner.name}.{key.value}", None, site)
        if isinstance(owner, Estimator):
            return (None if isinstance(key, Slice) else step_named(owner, key)) or Data.new(site)
        if isinstance(owner, Thing) and isinstance(key, Const):
            return owner.attributes.setdefault(key.value, Data.new(site))
        return Data.new(site)

    def set_item(self, walk: Walker, owner: Value, keys: Sequence[Value], value: Value, site: Site) -> None:
        if isinstance(owner, Data | Indexer):
            walk.record(Edited(walk.at(site), owner))
            indexing.write_item(walk, owner, keys, value, site)

    def delete_item(self, walk: Walker, owner: Value, key: Value, site: Site) -> None:
        if isinstance(owner, Data):
            change(walk, owner, indexing.drop_columns(walk, owner.table, key, site))
        elif isinstance(owner, Names):
            walk.journal.set(owner, "selection", column_names.some(owner).selection)

    def operate(self, walk: Walker, operator: str, operands: Sequence[Value], site: Site) -> Value:
        deferred = lazy_expressions.operation(operator, operands, site) or kedro.added(
            walk, operator, operands
        )
        if operator == "-" and (left := remaining(walk, operands[0], operands[-1], site)):
            return left
        return deferred or arithmetic.operate(walk, operator, operands, site)

    def listed(self, value: Value) -> Sequence[Value] | None:
        value = _iterated(value)
        names = column_names.known_names(value) if isinstance(value, Names) else None
        return [Const(name) for name in names] if names else None

    def element(self, walk: Walker, value: Value, loop: Loop) -> Value:
        value = _iterated(value)
        if isinstance(value, Names):
            return Names(value.selection, one=True)
        if isinstance(value, Grouped):
            at = walk.at(loop.site)._replace(loops=(*walk.loops, loop))
            return pair(Data.new(loop.site), value.one(at))
        if isinstance(value, Bundle):
            batch = [Data(field.table, field.kind) for field in value.fields]
            return Seq.of(batch) if len(batch) > 1 else batch[0]
        if isinstance(value, Thing) and value.made and isinstance(value.spec, Splitter):
            return any_item(walk, splitting.old_style_folds(walk, value), loop.site)
        value = lines_of(value, loop.site) if is_open(value) else value
        return _data_element(value, loop) if isinstance(value, Data) else Data.new(loop.site)

    def unpacked(self, walk: Walker, value: Value, count: int, site: Site) -> Sequence[Value]:
        if isinstance(value, Shape):
            return [value.length, *[walk.number() for _ in range(count - 1)]][:count]
        if isinstance(value, Data) and (outputs := value.members.get(DERIVED)):
            tables = list(outputs.parts())
            if len(tables) == count or value.unknown:
                return tables if len(tables) == count else [Data.new(site) for _ in range(count)]
        if isinstance(value, Data):
            whole = value.table.grain == "rows"
            if value.kind is None and not (whole and value.unknown):
                return [indexing.read_column(walk, value, position, site) for position in range(count)]
            if value.kind and (not whole or value.table.columns.marks):
                return [Data(value.table, value.kind) for _ in range(count)]
        return [Data.new(site) for _ in range(count)]

    def filtered(
        self, element: Value, conditions: Sequence[Value], fails: Callable[[Value], bool]
    ) -> Value | None:
        return column_names.filtered(element, conditions, fails)

    def collected(self, walk: Walker, sequence: Seq, item: Value, site: Site) -> Value:
        return collecting.collected(walk, sequence, item, site)

    def named(self, walk: Walker, name: str, value: Value, site: Site) -> None:
        role = role_of_variable(name, site)
        if role and isinstance(value, Either):
            for guard, option in walk.options(value):
                with walk.supposing(guard):
                    self.named(walk, name, option, site)
        data = value.fields[0] if isinstance(value, Bundle) else value
        if role and isinstance(data, Data) and data.kind != "mask" and has_rows(data.table):
            named = walk.record(Named(walk.guessing(site, said_by(name, role)), name, role, data.table))
            dataset = data.table.rows[0].dataset
            if dataset.role is None and _is_as_loaded(data.table):
                dataset.role, dataset.role_basis = role, named.at.basis[-1:]
