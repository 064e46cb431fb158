"""A table loses columns, or some of its columns come to hold other codes."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from dataclasses import field as default

from mlmistakes_lint.api import Data, Site, Unseen, Use, Uses
from mlmistakes_lint.sources.syntax import (
    argument,
    arguments,
    attribute_of,
    call_given,
    call_on,
    callee_name,
    child,
    children,
    is_field,
    is_target,
    keys_of,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    string_of,
    tokens,
)

from ..offering import present, require
from .reading import is_shown, is_write, require_unread, strings

_BY_NAME = frozenset(
    """head tail copy sample sort_values sort_index reset_index set_index fillna ffill bfill interpolate
    astype rename round isnull isna notnull notna dropna drop_duplicates duplicated drop select_dtypes
    groupby query get_dummies""".split()
)
"""They reach no column but by a name in their arguments, and give a table."""
_FOR_EACH_COLUMN = frozenset("describe corr nunique sum mean median std min max count any".split())
_TIDYING = frozenset("sort_values round abs head sum any".split())
_LOOKS = frozenset("info hist plot boxplot heatmap pairplot countplot barplot scatterplot to_string".split())
_SIZES = frozenset("shape index dtype size ndim empty".split())
_CONVERSIONS = frozenset("to_numpy array asarray astype copy toarray".split())
_SUMMARIES = frozenset("head tail describe mean median sum min max unique value_counts isnull isna".split())
_FITS = frozenset(["fit", "partial_fit"])
_TRANSFORMS = frozenset(["transform", "fit_transform"])
_APPLICATIONS = _FITS | _TRANSFORMS | {"predict", "predict_proba", "decision_function", "score"}
_CROSS_VALIDATIONS = frozenset("cross_val_score cross_validate cross_val_predict learning_curve".split())
_WRAPPERS = frozenset("GridSearchCV RandomizedSearchCV Pipeline make_pipeline".split())
_OF_A_MODEL = frozenset("best_params_ best_score_ cv_results_ classes_ intercept_ oob_score_".split())
_WEIGHTS = ("coef_", "feature_importances_")
_PICKING_COLUMNS = """
    ColumnTransformer make_column_transformer FunctionTransformer BaseEstimator cat_features
    categorical_feature categorical_features monotone_constraints feature_names cols variables keras torch
    tensorflow n_components SelectKBest n_features_to_select
""".split()
"""With any of these a model may be told of its columns, or of their number."""


def require_bearable(uses: Uses, starts: Iterable[Use], names: Collection[str] | None, *, gone: bool) -> None:
    """The columns are `gone`, or else recoded. Without `names`, any column may be."""
    change = _Change(uses, names, gone)
    change.follow(starts, change.table)
    for model in change.models:
        change.require_consistent(model)


@dataclass
class _Change:
    uses: Uses
    names: Collection[str] | None
    gone: bool
    models: list[Use] = default(default_factory=list)
    """The estimators that are given the changed table."""
    given: set[tuple[Site, tuple[Site, ...]]] = default(default_factory=set)
    """The calls that always give it to them."""
    labels: set[Site] = default(default_factory=set)
    """Where the table's own column names are taken."""
    _started: set[tuple[str, Use]] = default(default_factory=set)

    def follow(self, starts: Iterable[Use], judge: Callable[[Use], Iterable[Use]]) -> list[Use]:
        """Follow values of another kind. Gives nothing, for a judge to return."""
        new = [each for each in starts if (judge.__name__, each) not in self._started]
        self._started.update((judge.__name__, each) for each in new)
        self.uses.follow(new, lambda use: () if is_shown(use.site) else judge(use))
        return []

    def table(self, use: Use) -> list[Use]:
        site, parent = use.site, present(use.site.parent)
        require(not use.inside)
        if call := call_on(site):
            return self._operated_on(use, call)
        if is_field(site, "Subscript", "value"):
            return self._selected(use.at(parent), _only_key(parent))
        if call := call_given(site):
            is_first = site == argument(call, 0, "data")
            if callee_name(call) in _LOOKS | {"get_dummies"} and (is_first or callee_name(call) in _LOOKS):
                return self._operated_on(use, call)
            return self._passed(use, call)
        name = present(attribute_of(parent))
        require(not is_target(parent) or name not in ("columns", "values"))
        if name == "columns":
            self.labels.add(parent)
            return self.follow([use.at(parent)], self.column_names)
        if name == "values":
            return self.follow([use.at(parent)], self.array)
        if name in ("loc", "iloc"):
            require(is_field(parent, "Subscript", "value"))
            picked = use.at(present(parent.parent))
            _, *columns = keys_of(picked.site)
            if not columns or columns[0].text == ":":
                require(not is_target(picked.site))
                return [picked]
            require(name == "loc" and kind(columns[0]) != "Slice")
            return self._selected(picked, columns[0])
        require(name not in ("T", "at", "iat", "ix", "style", "plot", "axes"))
        if name == "dtypes":
            return self.follow([use.at(parent)], self.summary)
        return [] if name in _SIZES else self._read(use.at(parent), {name})

    def array(self, use: Use) -> list[Use]:
        """Values that are known by their position alone."""
        site, parent = use.site, present(use.site.parent)
        require(not use.inside)
        if call := call_on(site):
            require(method_of(call) in _CONVERSIONS | _SUMMARIES)
            return [use.at(call)]
        if call := call_given(site):
            return self._passed(use, call)
        if attribute_of(parent) == "values":
            return [use.at(parent)]
        require(attribute_of(parent) in _SIZES)
        return []

    def summary(self, use: Use) -> list[Use]:
        """A value for each column."""
        parent = present(use.site.parent)
        if is_field(use.site, "Subscript", "value"):
            names = present(strings(self.uses, use.at(_only_key(parent))))
            require(self.names is not None and not any(map(self._is_changed, names)))
            return [use.at(parent)]
        call = present(call_on(use.site) or call_given(use.site))
        require(callee_name(call) in _TIDYING | _LOOKS | {"fillna"})
        for value in arguments(call) if call_on(use.site) else ():
            self._require_no_name(use.at(value))
        return [use.at(call)] if callee_name(call) in _TIDYING else []

    def column_names(self, use: Use) -> list[Use]:
        site, parent = use.site, present(use.site.parent)
        call = call_on(site) or call_given(site)
        if call and callee_name(call) in ("tolist", "to_list", "list"):
            self.labels.add(call)
            return [use.at(call)]
        loops = kind(parent) in ("For", "CompFor")
        require(
            loops or callee_name(call) == "len" or any(each in tokens(site.statement) for each in _WEIGHTS)
        )
        return []

    def _selected(self, result: Use, key: Site) -> list[Use]:
        names = strings(self.uses, result.at(key))
        if names is not None:
            return self._read(result, names)
        sources = [each.site for each in self.uses.sources(result.at(key))]
        require(all(each in self.labels or _picks_rows(each) for each in sources))
        return [] if is_target(result.site) else [result]

    def _read(self, result: Use, names: Iterable[str]) -> list[Use]:
        if self.names is not None and not any(map(self._is_changed, names)):
            return []
        require(not self.gone and not is_target(result.site))
        return self.follow([result], self.array)

    def _is_changed(self, text: str) -> bool:
        """Whether a string names a changed column: alone, in a query, or as the stem of a dummy."""
        return any(re.search(rf"(?<!\w){re.escape(name)}(?![^\W_])", text) for name in self.names or ())

    def _operated_on(self, use: Use, call: Site) -> list[Use]:
        method = callee_name(call)
        if is_write(call):
            require_unread(self.uses, use.at(call))
        elif method == "to_numpy":
            return self.follow([use.at(call)], self.array)
        else:
            require(method in _BY_NAME | _FOR_EACH_COLUMN | _LOOKS | {"pop"})
            require(self.gone or method not in ("query", "get_dummies", "fillna"))
        for value in arguments(call):
            if value != use.site and not is_write(call):
                self._require_no_name(use.at(value))
        if method in _FOR_EACH_COLUMN:
            return self.follow([use.at(call)], self.summary)
        return [use.at(call)] if method in _BY_NAME else []

    def _require_no_name(self, given: Use) -> None:
        """An argument names none of the columns that are gone, and computes no names."""
        for source in self.uses.sources(given) if self.gone else ():
            site = source.site
            if isinstance(text := string_of(site), str):
                require(not self._is_changed(text))
            elif kind(site) in ("List", "Tuple", "Dict"):
                require(site == given.site or strings(self.uses, source) is not None)
                for item in children(site, "elements"):
                    self._require_no_name(
                        source.at(child(item, "key" if kind(item) == "DictElement" else "value"))
                    )
            elif site not in self.labels:
                is_plain = (
                    kind(site) in ("Integer", "Float")
                    or name_of(site)
                    or method_of(site) in ("mean", "median")
                )
                require(is_plain and not is_target(site))

    def _passed(self, use: Use, call: Site) -> list[Use]:
        name, by_position = callee_name(call), positional(call)
        if name == "train_test_split" and use.site in by_position:
            first = 2 * by_position.index(use.site)
            return [use.at(call, first), use.at(call, first + 1)]
        if name in ("array", "asarray"):
            return self.follow([use.at(call)], self.array)
        if name == "len":
            return []
        require(name in _APPLICATIONS | _CROSS_VALIDATIONS)
        require(not self.gone or not self.uses.has_word(call, *_PICKING_COLUMNS))
        if name in _CROSS_VALIDATIONS:
            return []
        require(method_of(call) and use.site == argument(call, 0, "X"))
        self.models.append(use.at(receiver_of(call)))
        if use.always:
            self.given.add((call, use.calls))
        return self.follow([use.at(call)], self.array) if name in _TRANSFORMS else []

    def require_consistent(self, model: Use) -> None:
        """Every table that the estimator is given has changed alike."""
        for source in self.uses.sources(model):
            if method_of(source.site) in _FITS:
                self.require_consistent(source.at(receiver_of(source.site)))
            else:
                require(
                    (callee_name(source.site) or " ")[0].isupper() or callee_name(source.site) in _WRAPPERS
                )
                self.follow([source._replace(always=True)], self.model)

    def model(self, use: Use) -> list[Use]:
        site, parent = use.site, present(use.site.parent)
        if call := call_on(site):
            require(method_of(call) in _APPLICATIONS)
            require((call, use.calls) in self.given or self._lacks_them_already(call))
            return [use.at(call)] if method_of(call) in _FITS else []
        if call := call_given(site):
            if is_write(call):
                require_unread(self.uses, use.at(call))
                return []
            require(callee_name(call) in _WRAPPERS | _CROSS_VALIDATIONS)
            return [use.at(call)] if callee_name(call) in _WRAPPERS else []
        if attribute_of(parent) in _WEIGHTS:
            require(is_shown(parent) or any(each.statement == site.statement for each in self.labels))
        elif attribute_of(parent) == "best_estimator_":
            return [use.at(parent)]
        elif attribute_of(parent) not in _OF_A_MODEL:
            raise Unseen
        return []

    def _lacks_them_already(self, call: Site) -> bool:
        given = [each.arg(0, "X") for each in self.uses.calls_at(call)]
        lacking = (
            isinstance(each, Data) and each.table.columns.dropped >= {*(self.names or ())} for each in given
        )
        return self.gone and bool(given) and all(lacking)


def _only_key(subscript: Site) -> Site:
    keys = keys_of(subscript)
    require(len(keys) == 1)
    return keys[0]


def _picks_rows(key: Site) -> bool:
    if kind(key) == "BinaryOperation":
        return all(_picks_rows(child(key, side)) for side in ("left", "right"))
    if kind(key) == "UnaryOperation":
        return _picks_rows(child(key, "expression"))
    tests = ("isin", "isnull", "isna", "notnull", "notna", "between", "duplicated")
    return kind(key) in ("Slice", "Comparison") or method_of(key) in tests
