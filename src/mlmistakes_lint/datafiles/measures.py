"""The measurements that rules may take of a file. They give counts and ratios, never a cell's value."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import permutations
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from mlmistakes_lint.values.columns import Column

Measure = TypeVar("Measure", bound=Callable[..., object])

FEWEST_ROWS = 30
"""Anything can happen by chance in fewer."""
MOST_CLASSES = 20
_ROWS_TO_PREDICT = 20_000
_DATE = r"\s*(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\w{1,9}[-/. ]\w{1,9},?[-/. ]\d{2,4})(?:[ T].*)?"


class Timeline(NamedTuple):
    dates: int
    regular: bool
    """Most steps from one date to the next are equal."""
    resemblance: float
    """The highest correlation of a numeric column with itself, one row earlier."""


def _once(measure: Measure) -> Measure:
    """Every model of a program asks for the same measurements."""

    @wraps(measure)
    def remembered(self: Evidence, *names: Hashable) -> object:
        if (measure, names) not in self._measured:
            self._measured[measure, names] = measure(self, *names)
        return self._measured[measure, names]

    return cast(Measure, remembered)


@dataclass(frozen=True)
class Evidence:
    """A file's rows, without those that the code removed. Columns go by their names in the file."""

    file: str
    _frame: pd.DataFrame
    whole: bool
    """False if only the head of the file was read."""
    held: Mapping[Hashable, Column]
    """The columns that the table still holds, with what has happened to each."""
    _measured: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[Hashable]:
        """All the file's columns."""
        return list(self._frame.columns)

    @property
    def rows(self) -> int:
        return len(self._frame)

    @property
    def enough(self) -> bool:
        return self.rows >= FEWEST_ROWS

    @property
    def extent(self) -> str:
        """What was measured, for a message: `600 rows of visits.csv`."""
        return f"{'' if self.whole else 'first '}{self.rows:,} rows of {self.file}"

    @_once
    def distinct(self, *names: Hashable) -> int:
        """The number of values, or of their combinations. A gap counts as one."""
        return self.rows - int(self._frame.duplicated(list(names)).sum())

    def filled(self, name: Hashable) -> int:
        return int(self._frame[name].count())

    @_once
    def is_fractional(self, name: Hashable) -> bool:
        numbers = self._numbers(name)
        return bool((numbers.dropna() % 1 != 0).any())

    @_once
    def spread(self, name: Hashable) -> float:
        """The standard deviation; 0 for a column that is not numeric."""
        return _finite(self._numbers(name).std())

    def magnitude(self, name: Hashable) -> float:
        """The root mean square; 0 for a column that is not numeric."""
        return _finite(self._numbers(name).pow(2).mean() ** 0.5)

    def has_classes(self, name: Hashable) -> bool:
        return self.distinct(name) <= MOST_CLASSES or not self.spread(name)

    @_once
    def largest_class(self, name: Hashable) -> float | None:
        """Its share of the labelled rows. None unless the whole column is known, and holds classes."""
        counts = self._frame[name].value_counts()
        known = self.whole and self.enough and 2 <= len(counts) <= MOST_CLASSES
        return float(counts.iloc[0] / counts.sum()) if known else None

    def copies(self, names: Sequence[Hashable]) -> dict[Hashable, Hashable]:
        """For each column that equals an earlier one, the first that it equals."""
        first: dict[int, Hashable] = {}
        found = {}
        for name in names:
            if (original := first.setdefault(self._digest(name), name)) != name:
                found[name] = original
        return found

    @_once
    def _digest(self, name: Hashable) -> int:
        numbers = self._numbers(name)
        values = self._frame[name] if numbers.isna().all() else numbers
        return hash(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())

    def repeats(self, names: Sequence[Hashable], apart: float = 0) -> int:
        """The rows that repeat an earlier one, more than the share `apart` of the file above them.

        0 where columns with so few values would give such repeats by chance.
        """
        frame = self._frame[list(names)].dropna(how="all")
        places = pd.Series(np.arange(len(frame)))
        first = places.groupby(_fingerprints(frame)).transform("min")
        count = int((places - first > apart * len(frame)).sum())
        return (
            count
            if count and count > 10 * pd.Series(_fingerprints(_shuffled(frame))).duplicated().sum()
            else 0
        )

    def found_in(self, other: Evidence, names: Sequence[Hashable]) -> int:
        """The rows that `other` holds too; 0 where that would happen by chance."""
        both = pd.concat([self._frame[list(names)], other._frame[list(names)]], ignore_index=True)

        def shared(frame: pd.DataFrame) -> int:
            prints = _fingerprints(frame)
            return int(pd.Series(prints[: self.rows]).isin(prints[self.rows :]).sum())

        count = shared(both)
        return count if count and count > 10 * shared(_shuffled(both)) else 0

    @_once
    def is_mixed(self, name: Hashable) -> bool:
        """Its values neither rise nor fall through the rows, nor stand in a few long runs."""
        codes = pd.Series(pd.factorize(self._frame[name].astype(object))[0])
        numbers = self._numbers(name).dropna()
        ordered = len(numbers) and (numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing)
        return not ordered and int(codes.diff().ne(0).sum()) > 5 * MOST_CLASSES

    @_once
    def balanced_accuracy(self, feature: Hashable, target: Hashable) -> float:
        """Of guessing each row's class by a vote of the three rows nearest to it in the feature."""
        classes = pd.Series(pd.factorize(self._in_order_of(feature, target)[target])[0])
        sizes = classes.value_counts()
        common = sizes.index[sizes >= 10]
        if len(common) < 2 or classes.isin(common).mean() < 0.9:
            return 0
        before, after, further = classes.shift(1), classes.shift(-1), classes.shift(-2)
        guess = after.where(after == further, before)
        # Where two classes meet, one row is outvoted however clean the border is.
        right = (guess == classes).groupby(classes).sum()[common]
        return float(((right + 1).clip(upper=sizes[common]) / sizes[common]).mean())

    @_once
    def explained(self, feature: Hashable, target: Hashable) -> float:
        """The share of the variance of the target's ranks that rows with the nearest feature explain."""
        ranks = self._in_order_of(feature, target)[target].rank()
        if self._numbers(target).count() < FEWEST_ROWS or not ranks.var():
            return 0
        # Two trends follow each other whatever they measure, but their steps need not.
        values = self._numbers(target)
        if (
            _correlation(values, values.shift()) > 0.9
            and abs(_correlation(values.diff(), self._numbers(feature).diff())) < 0.9
        ):
            return 0
        return _finite(1 - ranks.diff().pow(2).mean() / 2 / ranks.var())

    @_once
    def timeline(self, name: Hashable) -> Timeline | None:
        """If the column holds dates, and the rows follow them (within each entity, if there are several)."""
        column = self._frame[name].dropna()
        if not pd.api.types.is_datetime64_any_dtype(column):
            if column.empty or not column.head(100).astype(str).str.fullmatch(_DATE).all():
                return None
            with warnings.catch_warnings(action="ignore"):
                readings = [
                    pd.to_datetime(column.astype(str), errors="coerce", dayfirst=first, utc=True)
                    for first in (False, True)
                ]
            column = max(readings, key=lambda dates: dates.count()).dropna()
        steps = column.diff().dt.total_seconds().dropna()
        steps = steps[steps != 0]
        if (
            column.nunique() < FEWEST_ROWS
            or 0.05 < (steps > 0).mean() < 0.95
            or len(column) < 0.9 * self.rows
        ):
            return None
        gaps = steps.abs()
        regular = gaps.between(0.85 * gaps.median(), 1.15 * gaps.median()).mean() >= 0.75
        moving = (
            self._numbers(each) for each in self.names if self.distinct(each) > 60 or self.is_fractional(each)
        )
        resemblances = [
            _correlation(each, each.shift())
            for each in moving
            if not each.is_monotonic_increasing and not each.is_monotonic_decreasing
        ]
        return Timeline(column.nunique(), bool(regular), max(resemblances, default=0))

    def skew(self, name: Hashable) -> tuple[float, float] | None:
        """For amounts with a long tail: the mean over the median, and the share of rows below the mean."""
        values = self._numbers(name).dropna()
        if (
            values.nunique() <= MOST_CLASSES
            or values.min() < 0
            or values.median() == 0
            or _finite(values.skew()) < 2
        ):
            return None
        return float(values.mean() / values.median()), float((values < values.mean()).mean())

    def reversal(self, value: Hashable, by: Hashable, within: Hashable) -> int:
        """The number of groups of `within`, if two groups of `by` swap the order of their means in each."""
        values = self._numbers(value)
        keys = [self._frame[by], self._frame[within]]
        overall = values.groupby(keys[0], observed=True).agg(["mean", "sem", "count"]).to_dict()
        cells = values.groupby(keys, observed=True).agg(["mean", "sem", "count"])
        cells = cells[cells["count"] >= 5]
        tables = {group: each.droplevel(0) for group, each in cells.groupby(level=0, observed=True)}
        # Among many pairs, one soon reverses by chance.
        margin = 1 if len(tables) == 2 else 2.5
        for high, low in permutations(tables, 2):
            both = tables[high].join(tables[low].add_suffix(" low"), how="inner")
            gap = overall["mean"][high] - overall["mean"][low]
            error = np.hypot(overall["sem"][high], overall["sem"][low])
            sizes = both["count"] + both["count low"]
            gaps = both["mean"] - both["mean low"]
            covered = sizes.sum() >= 0.8 * (overall["count"][high] + overall["count"][low])
            if len(both) > 1 and covered and gap > margin * error and (gaps < 0).all():
                noise = (sizes * np.hypot(both["sem"], both["sem low"])).pow(2).sum() ** 0.5
                if -(gaps * sizes).sum() > margin * noise:
                    return len(both)
        return 0

    def _numbers(self, name: Hashable) -> pd.Series[float]:
        """All gaps, for a column that is not numeric."""
        column = self._frame[name]
        if not pd.api.types.is_numeric_dtype(column):
            return pd.Series(np.nan, column.index)
        numbers: pd.Series[float] = column.astype("float64")
        return numbers.where(numbers.abs() < 1e150)

    def _in_order_of(self, feature: Hashable, target: Hashable) -> pd.DataFrame:
        """Labelled rows, with equal values of the feature together, and in no order among themselves."""
        rows = self._frame[[feature, target]].dropna(subset=[target])
        rows = rows.sample(min(len(rows), _ROWS_TO_PREDICT), random_state=0)
        numeric = pd.api.types.is_numeric_dtype(rows[feature])
        keys = (
            rows[feature].to_numpy("float64", na_value=np.nan) if numeric else pd.factorize(rows[feature])[0]
        )
        return rows.iloc[np.argsort(keys, kind="stable")]


def _finite(number: object) -> float:
    return float(number) if isinstance(number, float) and np.isfinite(number) else 0


def _correlation(first: pd.Series[float], second: pd.Series[float]) -> float:
    with warnings.catch_warnings(action="ignore"):
        return _finite(first.corr(second))


def _fingerprints(frame: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(frame, index=False).to_numpy()


def _shuffled(frame: pd.DataFrame) -> pd.DataFrame:
    """Each column in an order of its own: rows that are equal only by chance."""
    random = np.random.default_rng(0)
    return pd.DataFrame({name: frame[name].array[random.permutation(len(frame))] for name in frame})
