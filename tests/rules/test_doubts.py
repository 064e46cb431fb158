"""What lowers the confidence of any rule's finding: many conditions, and the inside of an algorithm."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check, check_source


def weights(rule, code):
    report = check_source(PRELUDE + code, select=[rule], min_confidence="low")
    return [(each.severity, each.confidence) for each in report.findings]


def nested(conditions, statement):
    lines = [f"{'    ' * depth}if {each}:" for depth, each in enumerate(conditions)]
    return "\n".join([*lines, f"{'    ' * len(conditions)}{statement}", ""])


SPLIT = """
from depot import a, b, c
X, y = load_wine(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X, y)
"""
OVERLAP = "print(SVC().fit(X, y).score(X_test, y_test))"


@pytest.mark.parametrize(
    ("count", "weight"), [(2, ("error", "high")), (3, ("warning", "medium")), (10, ("warning", "low"))]
)
def test_a_path_through_many_conditions_is_not_proved(count, weight):
    code = SPLIT + nested([f"a({number})" for number in range(count)], OVERLAP)
    assert weights("train-test-overlap", code) == [weight]


def test_conditions_around_the_whole_mistake_cast_no_doubt():
    whole = "; ".join([*SPLIT.strip().split("\n")[1:], OVERLAP])
    code = "from depot import a, b, c\n" + nested(["a()", "b()", "c()"], whole)
    assert weights("train-test-overlap", code) == [("error", "high")]


ESTIMATOR = """
class Density:
    def {name}(self, X, y):
        X = StandardScaler().fit_transform(X)
        X, spare, y, truth = train_test_split(X, y)
        self.model = SVC().fit(X, y)
        self.weight = accuracy_score(truth, self.model.predict(spare))
        {last}

Density().{name}(*load_wine(return_X_y=True))
"""


@pytest.mark.parametrize(
    ("name", "last", "confidence"),
    [("fit", "return self", "low"), ("fit", "print(self.weight)", "high"), ("run", "return self", "high")],
)
def test_a_split_within_fit_is_a_test_only_if_it_is_reported(name, last, confidence):
    assert weights("fit-before-split", ESTIMATOR.format(name=name, last=last)) == [("warning", confidence)]


def test_an_estimator_that_is_handed_the_test_rows_casts_no_doubt():
    code = f"""{SPLIT}
class Scaler:
    def fit_transform(self, X):
        return StandardScaler().fit_transform(X)

model = SVC().fit(Scaler().fit_transform(X_train), y_train)
print(model.score(Scaler().fit_transform(X_test), y_test))
"""
    assert weights("fit-on-test", code) == [("error", "high")]


LEAK = """
def compare(X_train, X_test, y_train, y_test):
    model = SVC().fit(StandardScaler().fit_transform(X_train), y_train)
    return model.score(StandardScaler().fit_transform(X_test), y_test)


def explain(X, y):
    known, spare, labels, truth = train_test_split(SMOTE().fit_resample(X, y)[0], y)
    return SVC().fit(known, labels).score(spare, truth)
"""
CALL = "from lens.core import explain\nexplain(*load_wine(return_X_y=True))"


@pytest.mark.parametrize(
    ("script", "confidences"),
    [
        ("examples/wine.py", {"MLM101": "low", "MLM106": "low"}),
        ("scripts/wine.py", {"MLM101": "medium", "MLM106": "high"}),
    ],
)
def test_a_library_that_shows_how_to_use_it_is_no_experiment(tmp_path, script, confidences):
    for name, code in {"pyproject.toml": "", "lens/core.py": PRELUDE + LEAK, script: PRELUDE + CALL}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    report = check(tmp_path, select=list(confidences), min_confidence="low")
    assert {each.code: each.confidence for each in report.findings} == confidences


ATTACK = """
import torch
from torchvision.datasets import MNIST
net = torch.nn.Sequential(torch.nn.Linear(784, 10))
optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
loader = torch.utils.data.DataLoader(MNIST("data", train=False))
for pictures, labels in loader:
    torch.nn.functional.cross_entropy(net(pictures), labels).backward()
    {}
with torch.no_grad():
    for pictures, labels in loader:
        print(torch.nn.functional.cross_entropy(net(pictures), labels))
"""


@pytest.mark.parametrize(
    ("use", "confidence"), [("print(pictures.grad)", "low"), ("optimiser.step()", "high")]
)
def test_gradients_train_only_if_a_step_follows(use, confidence):
    assert [each for _, each in weights("fit-on-test", ATTACK.format(use))] == [confidence]


def test_one_step_serves_whichever_network_is_picked():
    picked = """
def build():
    return torch.nn.Linear(784, 10) if input() else torch.nn.Sequential(torch.nn.Linear(784, 10))
net = build()
"""
    code = ATTACK.format("optimiser.step()").replace("\nnet = ", picked + "spare = ")
    assert [each for _, each in weights("fit-on-test", code)] == ["high"]


def test_bare_weights_in_a_list_may_be_updated_by_hand():
    code = """
import torch
class Meta(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = [torch.nn.Parameter(torch.zeros(3)) for _ in range(2)]
"""
    assert weights("unregistered-layers", code) == [("warning", "medium")]


def test_a_step_on_all_rows_is_a_leak_whoever_splits_them():
    code = ESTIMATOR.format(name="fit", last="return self").replace(
        "X = StandardScaler().fit_transform(X)", "pass"
    )
    code = code.replace(
        "Density().fit(*load_wine(return_X_y=True))",
        "X, y = load_wine(return_X_y=True)\nDensity().fit(StandardScaler().fit_transform(X), y)",
    )
    assert weights("fit-before-split", code) == [("warning", "high")]


IMPORTANCE = """
class Importance:
    def fit(self, X, y):
        self.inner = SVC().fit(X, y)

    def {name}(self, X, y):
        return accuracy_score(y, self.inner.predict(X))
"""


@pytest.mark.parametrize(("name", "confidence"), [("weigh", "low"), ("score", "high")])
def test_a_librarys_fit_trains_a_model_only_if_its_object_predicts(tmp_path, name, confidence):
    use = f"tool = Importance()\ntool.fit(X_test, y_test)\nprint(tool.{name}(X_test, y_test))"
    files = {
        "pyproject.toml": "",
        "lens/core.py": PRELUDE + IMPORTANCE.format(name=name),
        "examples/wine.py": PRELUDE + "from lens.core import Importance" + SPLIT + use,
    }
    for path, code in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(code)
    report = check(tmp_path, select=["fit-on-test"], min_confidence="low")
    assert [each.confidence for each in report.findings] == [confidence]


def test_a_loop_over_figures_does_not_make_the_choice_of_an_epoch_one_of_a_threshold():
    code = """
import torch
from torchvision.datasets import MNIST
net = torch.nn.Sequential(torch.nn.Linear(784, 10))
optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
best = 0
for epoch in range(9):
    for pictures, labels in torch.utils.data.DataLoader(MNIST("data")):
        torch.nn.functional.cross_entropy(net(pictures), labels).backward()
        optimiser.step()
    hits = 0
    for pictures, labels in torch.utils.data.DataLoader(MNIST("data", train=False)):
        ranked = net(pictures).topk(5)[1]
        for depth in range(1, 5):
            hits += (ranked[:, :depth] == labels).sum()
    if hits > best:
        best = hits
print(best)
"""
    (finding,) = check_source(code, select=["tuned-on-test"]).findings
    assert finding.message.startswith("the best epoch ")
