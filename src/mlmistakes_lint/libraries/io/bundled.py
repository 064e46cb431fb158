"""The datasets that libraries ship or generate."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.containers import pair
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.pointwise import reshaped
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns, Origin
from mlmistakes_lint.values.kinds import Bundle, Data, Kind, text_of
from mlmistakes_lint.values.rows import Dataset, Role, Rows
from mlmistakes_lint.values.table import Table

_SHIPPED = """load_iris load_wine load_digits load_diabetes load_breast_cancer load_boston load_linnerud
load_files fetch_openml fetch_california_housing fetch_20newsgroups fetch_20newsgroups_vectorized
fetch_covtype fetch_olivetti_faces fetch_lfw_people fetch_kddcup99 fetch_mldata fetch_rcv1"""
_GENERATED = """make_classification make_regression make_blobs make_moons make_circles make_friedman1
make_friedman2 make_friedman3 make_hastie_10_2 make_gaussian_quantiles make_multilabel_classification"""
_IMAGES = """MNIST FashionMNIST KMNIST EMNIST USPS CIFAR10 CIFAR100 SVHN STL10 ImageNet Food101 Flowers102
GTSRB ImageFolder"""


def _labelled(call: Call, role: Role | None = None, kind: Kind = "array") -> tuple[Data, Data]:
    drawn = str(call.time) if call.last_name.startswith("make_") else ""
    source = " ".join([call.name, *map(text_of, call.args[:1]), role or "all", drawn])
    dataset = Dataset(call.site, "bundled", role=role, load=call, source=source, generated=bool(drawn))
    features = Table(Rows.of(dataset), Columns.all_of(dataset).drop(["target"]))
    labels = features.having(Columns.one(Column(Origin("target"), view=dataset), "target"))
    return Data(features, kind), Data(labels, "series" if kind == "frame" else "array")


@function(f"sklearn.{name}" for name in _SHIPPED.split())
def _shipped(walk: Walker, call: Call) -> Value:
    role: Role | None = "test" if call.constant(None, "subset") == "test" else None
    features, labels = _labelled(call, role, "frame" if call.constant(None, "as_frame") else "array")
    if call.constant(None, "return_X_y") is True:
        return pair(features, labels)
    frame = Data(Table.of(features.table.rows[0].dataset), "frame")
    return Thing(
        "sklearn.Bunch", call, {"data": features, "images": features, "target": labels, "frame": frame}
    )


@function(f"sklearn.{name}" for name in _GENERATED.split())
def _generated(walk: Walker, call: Call) -> Value:
    return pair(*_labelled(call))


@function("keras.load_data")
def _keras(walk: Walker, call: Call) -> Value:
    return pair(pair(*_labelled(call, "train")), pair(*_labelled(call, "test")))


@function(f"torchvision.{name}" for name in _IMAGES.split())
def _torchvision(walk: Walker, call: Call) -> Value:
    roles: dict[object, Role] = {False: "test", "test": "test", "val": "validation"}
    images, labels = _labelled(call, roles.get(call.constant(1, "train", "split")))
    return Bundle((reshaped(images), labels))  # Its transforms are not followed.
