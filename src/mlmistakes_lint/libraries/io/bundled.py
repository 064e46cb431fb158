"""The datasets that libraries ship, generate or read from a folder."""

from collections.abc import Hashable

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.heuristics.naming import role_of, said_by
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.kinds import HOLE, NONE, Const, Data, Kind, Seq, key_of, text_of
from mlmistakes_lint.values.rows import Dataset, Role, Rows
from mlmistakes_lint.values.table import Table

_SHIPPED = """load_iris load_wine load_digits load_diabetes load_breast_cancer load_boston load_linnerud
load_files fetch_openml fetch_california_housing fetch_20newsgroups fetch_20newsgroups_vectorized
fetch_covtype fetch_olivetti_faces fetch_lfw_people fetch_kddcup99 fetch_mldata fetch_rcv1"""
_GENERATED = """make_classification make_regression make_blobs make_moons make_circles make_friedman1
make_friedman2 make_friedman3 make_hastie_10_2 make_gaussian_quantiles make_multilabel_classification"""
_IN_TWO_FRAMES = (
    "adult amazon epsilon higgs imdb monotonic1 monotonic2 msrank msrank_10k rotten_tomatoes titanic"
)
_PARTS: dict[object, Role] = {
    True: "train",
    "train": "train",
    False: "test",
    "test": "test",
    "val": "validation",
}


class _Sources(dict[Hashable, Dataset]):
    """The datasets that have been asked for. Asking again gives the same rows."""


def loaded_once(walk: Walker, key: Hashable, dataset: Dataset) -> Dataset:
    return walk.state(_Sources).setdefault(key, dataset)


def _examples(dataset: Dataset) -> tuple[Table, Table]:
    features = Table(Rows.of(dataset), Columns.all_of(dataset).drop(["target"]))
    return features, features.having(Columns.one(Column(Origin("target"), view=dataset), "target"))


def labelled(call: Call, role: Role | None = None, kind: Kind = "array") -> tuple[Data, Data]:
    drawn = str(call.time) if call.last_name.startswith("make_") else ""
    source = " ".join([call.name, *map(text_of, call.args[:1]), role or "all", drawn])
    dataset = Dataset(call.site, "bundled", role=role, load=call, source=source, generated=bool(drawn))
    features, labels = _examples(dataset)
    return Data(features, kind), Data(labels, "series" if kind == "frame" else "array")


@function(f"sklearn.{name}" for name in _SHIPPED.split())
def _shipped(walk: Walker, call: Call) -> Value:
    role: Role | None = "test" if call.constant(None, "subset") == "test" else None
    as_frame = call.constant(None, "as_frame", default=call.last_name == "fetch_openml")
    features, labels = labelled(call, role, "frame" if as_frame else "array")
    if call.constant(None, "return_X_y") is True:
        return pair(features, labels)
    frame = Data(Table.of(features.table.rows[0].dataset), "frame")
    return Thing(
        "sklearn.Bunch", call, {"data": features, "images": features, "target": labels, "frame": frame}
    )


@function(f"sklearn.{name}" for name in _GENERATED.split())
def _generated(walk: Walker, call: Call) -> Value:
    """Asked for its coefficients or its centres, it gives them after the rows."""
    asked = any(call.constant(None, name) is True for name in ("coef", "return_centers"))
    return Seq.of([*labelled(call), Data.summary()]) if asked else pair(*labelled(call))


@function(f"catboost.{name}" for name in _IN_TWO_FRAMES.split())
def _two_frames(walk: Walker, call: Call) -> Value:
    """A training frame and a test frame, each with its labels among the columns."""
    roles: tuple[Role, ...] = ("train", "test")
    parts = (
        Dataset(call.site, "bundled", role=each, load=call, source=f"{call.name} {each}") for each in roles
    )
    return Seq.of([Data(Table.of(loaded_once(walk, each.source, each)), "frame") for each in parts])


@function("keras.load_data")
def _keras(walk: Walker, call: Call) -> Value:
    return pair(pair(*labelled(call, "train")), pair(*labelled(call, "test")))


def shipped_pictures(
    walk: Walker, call: Call, part: Value, variant: Value | None = None
) -> tuple[Table, Table]:
    """The pictures and the labels of one part of a library's dataset."""
    source = " ".join(map(text_of, [Const(call.name), variant or NONE, part]))
    dataset = Dataset(
        call.site, "bundled", role=_PARTS.get(key_of(part)), load=call, source=source, pictures=True
    )
    return _examples(loaded_once(walk, (call.name, key_of(part), variant and key_of(variant)), dataset))


def folder(walk: Walker, call: Call, path: Value | None, chosen: Value | None) -> tuple[Table, Table]:
    """The files below a folder, or those that are `chosen` among them, and their labels."""
    spelled = text_of(path).replace("\\", "/").removeprefix("./").rstrip("/")
    role = role_of(spelled.rpartition("/")[2].replace(HOLE, " "))
    whole = chosen is None or chosen is NONE
    dataset = Dataset(call.site, "file", role=role, load=call, source=spelled if whole else HOLE)
    dataset.role_basis = (Guess(call.site, said_by(spelled, role)),) if role else ()
    dataset.pictures = not call.last_name.startswith("text")
    place = (path or object()) if HOLE in spelled else spelled
    return _examples(loaded_once(walk, ("folder", place, key_of(chosen or NONE)), dataset))
