"""Cross-validation splitters."""

from typing import Literal, NamedTuple


class Spec(NamedTuple):
    shuffles: Literal["always", "if asked", "never"]
    respects: Literal["time", "groups", "unknown"] | None = None
    stratified: bool = False
    holdout: bool = False
    """It draws a share of the rows, so with one split it is a plain train/test split."""


SPLITTERS = {
    "sklearn.KFold": Spec("if asked"),
    "sklearn.StratifiedKFold": Spec("if asked", stratified=True),
    "sklearn.RepeatedKFold": Spec("always"),
    "sklearn.RepeatedStratifiedKFold": Spec("always", stratified=True),
    "sklearn.ShuffleSplit": Spec("always", holdout=True),
    "sklearn.StratifiedShuffleSplit": Spec("always", stratified=True, holdout=True),
    "sklearn.LeaveOneOut": Spec("never"),
    "sklearn.LeavePOut": Spec("never"),
    "sklearn.GroupKFold": Spec("if asked", "groups"),
    "sklearn.StratifiedGroupKFold": Spec("if asked", "groups", stratified=True),
    "sklearn.GroupShuffleSplit": Spec("always", "groups", holdout=True),
    "sklearn.LeaveOneGroupOut": Spec("never", "groups"),
    "sklearn.LeavePGroupsOut": Spec("never", "groups"),
    "sklearn.TimeSeriesSplit": Spec("never", "time"),
    "sklearn.PredefinedSplit": Spec("never", "unknown"),
    "iterstrat.MultilabelStratifiedKFold": Spec("if asked", stratified=True),
    "iterstrat.MultilabelStratifiedShuffleSplit": Spec("always", stratified=True, holdout=True),
    "mlxtend.GroupTimeSeriesSplit": Spec("never", "time"),
}
