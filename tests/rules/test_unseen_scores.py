"""Mistakes with networks that show without a score that the walk can follow."""

import pytest
from linting import expect, expect_in_project
from one_liners import lines

LOADERS = """\
import shelf
from torch.utils.data import DataLoader, SubsetRandomSampler
from torch.utils.data.distributed import DistributedSampler
def main(train_set, test_set, whole, parts, options):
    shelf.net().train()
    train_loader = DataLoader(train_set, shuffle=True)
"""


@pytest.mark.parametrize(
    "code",
    lines("""
    test_loader = DataLoader(train_set, batch_size=8)  # expect
    loaders = {"val": DataLoader(dataset=train_set)}  # expect
    val_loader = DataLoader(train_set, sampler=DistributedSampler(train_set))  # expect
    trainloader = shelf.DataLoader(parts["train"]) // testloader = shelf.DataLoader(parts["train"])  # expect
    a, b = shelf.Set(train=True), shelf.Set(train=True) // train_dl = DataLoader(a, **options) // val_dl = DataLoader(b, **options)  # expect
    test_loader = DataLoader(test_set)
    memory_loader = DataLoader(train_set)
    val_loader = DataLoader(train_set, sampler=SubsetRandomSampler(parts))
    val_loader = DataLoader(train_set, **options)
    val_loader = shelf.DataLoader(train_set, nodes=parts)
    if test_set is None: //     test_loader = DataLoader(train_set)
    train_dl = DataLoader(whole, shuffle=True) // test_dl = DataLoader(whole)
    a, b = shelf.Set(train=True), shelf.Set(train=True) // b.rows = parts // train_dl = DataLoader(a) // val_dl = DataLoader(b)
    train_set = shelf.rest() // test_loader = DataLoader(train_set)
    """),
)
def test_a_held_out_loader_is_given_the_training_set(code):
    expect("train-test-overlap", LOADERS + "".join(f"    {line}\n" for line in code.splitlines()))


GRAPH = """\
import torch, shelf
net = torch.nn.Linear(4, 2)
nodes, labels = shelf.nodes(), torch.tensor(pd.read_csv("labels.csv").values)
train_mask, test_mask = shelf.masks()
for epoch in range(200):
    {loss}.backward()
    torch.optim.Adam(net.parameters()).step()
print(accuracy_score(labels[test_mask], net(nodes).argmax(1)[test_mask])){mark}
"""


@pytest.mark.parametrize(
    ("loss", "mark"),
    [
        ("torch.nn.functional.cross_entropy(net(nodes), labels)", "  # expect"),
        ("torch.nn.functional.cross_entropy(net(nodes)[train_mask], labels[train_mask])", ""),
        ("(torch.nn.functional.cross_entropy(net(nodes), labels, reduction='none') * train_mask).sum()", ""),
    ],
)
def test_the_loss_of_a_graph_ignores_a_mask_made_by_hand(loss, mark):
    expect("train-test-overlap", GRAPH.format(loss=loss, mark=mark))


LAYER = """\
import torch
import torch.nn.functional as F
class {name}(torch.nn.Module):
    def forward(self, x, noisy=False):
        if {test}:
            x = F.dropout(x, 0.2){mark}
        return x
"""


@pytest.mark.parametrize(
    ("name", "test", "mark"),
    [
        ("Attention", "self.rate", "  # expect"),
        ("Attention", "self.training", ""),
        ("Attention", "noisy", ""),
        ("BayesianHead", "self.rate", ""),
    ],
)
def test_a_dropout_in_a_network_that_no_walk_reaches(name, test, mark):
    expect("dropout-always-on", LAYER.format(name=name, test=test, mark=mark))


def test_a_package_imports_its_own_network_by_name(tmp_path):
    files = {
        "nets/__init__.py": """
            import importlib
            def build(name):
                return getattr(importlib.import_module(name[: name.rfind(".")]), name[name.rfind(".") + 1 :])()
        """,
        "nets/edges.py": """
            import torch
            class Edges(torch.nn.Module):
                def forward(self, x):
                    return torch.sigmoid(x)
        """,
        "train.py": """
            import torch, nets
            x, y = torch.load("edges.pt")
            torch.nn.BCEWithLogitsLoss()(nets.build("nets.edges.Edges")(x), y).backward()  # expect
        """,
    }
    expect_in_project("logits-mismatch", tmp_path, files)


CLOUDS = """\
import torch, shelf
from torch.utils.data import DataLoader, SubsetRandomSampler
class Clouds(torch.utils.data.Dataset):
    def __getitem__(self, i):
        return shelf.points(i), shelf.label(i)
net = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(4, 2))
train_set, test_set = Clouds(), Clouds()
"""


def test_a_batch_of_the_test_set_is_scored_between_steps():
    program = """\
for x, y in DataLoader(train_set):
    torch.nn.functional.cross_entropy(net(x), y).backward()
    _, (x, y) = next(enumerate(DataLoader(test_set)))
    print((net(x).argmax(1) == y).sum())  # expect
"""
    expect("missing-eval-mode", CLOUDS + program)


def test_a_validation_share_of_zero_takes_no_rows():
    program = """\
places, cut = range(len(train_set)), int(0.0 * len(train_set))
train_loader = DataLoader(train_set, sampler=SubsetRandomSampler(places[cut:]))
val_loader = DataLoader(train_set, sampler=SubsetRandomSampler(places[:cut]))
for x, y in train_loader:
    torch.nn.functional.cross_entropy(net(x), y).backward()
for x, y in val_loader:
    print((net(x).argmax(1) == y).sum())
"""
    expect("train-test-overlap", CLOUDS + program)


@pytest.mark.parametrize(("last", "mark"), [("", "  # expect"), ("shelf.judge(net, test_loader)", "")])
def test_a_validation_goes_through_the_training_loader(last, mark):
    program = f"""\
train_loader, test_loader = DataLoader(train_set), DataLoader(test_set)
def validate():
    for x, y in train_loader:
        print((net(x).argmax(1) == y).sum()){mark}
for x, y in train_loader:
    torch.nn.functional.cross_entropy(net(x), y).backward()
    torch.optim.Adam(net.parameters()).step()
validate()
{last}
"""
    expect("train-test-overlap", CLOUDS + program)


def test_keras_validates_on_the_training_generator():
    expect(
        "train-test-overlap",
        """
        import keras, shelf
        batches = shelf.Batches()
        keras.Sequential([keras.layers.Dense(2)]).fit(batches, validation_data=batches)  # expect
        """,
    )


def test_a_loop_validates_before_it_trains():
    program = """\
while True:
    with torch.no_grad():
        for x, y in DataLoader(test_set):
            print(torch.nn.functional.cross_entropy(net(x), y))  # expect
    x, y = next(iter(DataLoader(train_set)))
    torch.nn.functional.cross_entropy(net(x), y).backward()
"""
    expect("missing-eval-mode", CLOUDS + program)


@pytest.mark.parametrize(
    "code",
    lines("""
    print(resnet50(weights="DEFAULT")(torch.load("cat.pt")))  # expect
    print(resnet50(pretrained=True)(torch.load("cat.pt")))  # expect
    print(resnet50(pretrained=True).eval()(torch.load("cat.pt")))
    print(resnet50(pretrained=True)(torch.randn(1, 3, 224, 224)).shape)
    print(resnet50(weights=None)(torch.load("cat.pt")))
    """),
)
def test_a_downloaded_network_is_in_training_mode(code):
    expect("missing-eval-mode", "import torch\nfrom torchvision.models import resnet50\n" + code)


@pytest.mark.parametrize(("spread", "mark"), [(0.5, "  # expect"), (0.24, "")])
def test_the_test_pictures_are_normalised_by_other_numbers(spread, mark):
    program = f"""
        import torch
        from torchvision import datasets, transforms as T
        def loader(train, spread):
            steps = T.Compose([T.ToTensor(), T.Normalize([0.5], [spread])])
            return torch.utils.data.DataLoader(datasets.MNIST("data", train, steps))
        net = torch.nn.Linear(4, 2)
        for x, y in loader(True, 0.2):
            torch.nn.functional.cross_entropy(net(x), y).backward()
            torch.optim.Adam(net.parameters()).step()
        for x, y in loader(False, {spread}):
            print(net(x)){mark}
    """
    expect("inconsistent-preprocessing", program)


def test_the_users_own_wrapper_steps_the_optimiser():
    program = """\
class Clipped:
    def step(self):
        shelf.descend()
test_loader = DataLoader(train_set, collate_fn=shelf.pad, prefetch=2)
for x, y in DataLoader(train_set):
    torch.nn.functional.cross_entropy(net(x), y).backward()
    Clipped().step()
for x, y in test_loader:
    print((net(x).argmax(1) == y).sum())  # expect
"""
    expect("train-test-overlap", CLOUDS + program)
