import pytest
from linting import findings
from repairing import repaired

MODULE = """\
import torch
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.parts = {}
    def forward(self, x):
        {}
net = Net().eval()
print(net(torch.load("x.pt")))
"""
LAYERS = "[nn.Linear(4, 4) for _ in range(3)]"
LOOP = """\
import torch
net = torch.nn.Linear(4, 1)
optimiser, lowest = torch.optim.SGD(net.parameters()), 9
for epoch in range(9):
    optimiser.step()
    loss = measure()
    if loss < lowest:
        lowest, best = loss, {}
net.load_state_dict(best)
"""


@pytest.mark.parametrize(
    ("rule", "wrong", "right"),
    [
        (
            "dropout-always-on",
            MODULE.format("None", "return nn.functional.dropout(x, p=0.1)"),
            MODULE.format("None", "return nn.functional.dropout(x, p=0.1, training=self.training)"),
        ),
        (
            "unregistered-layers",
            MODULE.format(LAYERS, "return [each(x) for each in self.parts], len(self.parts)"),
            MODULE.format(
                f"nn.ModuleList({LAYERS})", "return [each(x) for each in self.parts], len(self.parts)"
            ),
        ),
        (
            "best-weights-not-copied",
            LOOP.format("net.state_dict()"),
            "import copy\n" + LOOP.format("copy.deepcopy(net.state_dict())"),
        ),
        (
            "best-weights-not-copied",
            "from copy import deepcopy\n" + LOOP.format("net.state_dict()"),
            "from copy import deepcopy\n" + LOOP.format("deepcopy(net.state_dict())"),
        ),
    ],
)
def test_the_fix_gives_the_right_program(rule, wrong, right, tmp_path):
    assert repaired(rule, wrong, tmp_path) == right
    assert not findings(rule, right)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("dropout-always-on", MODULE.format("None", "return nn.Dropout()(x)")),
        ("dropout-always-on", MODULE.format("None", "return (lambda y: nn.functional.dropout(y))(x)")),
        ("unregistered-layers", MODULE.format(LAYERS, "return [each(x) for each in self.parts + [abs]]")),
        ("unregistered-layers", MODULE.format("[nn.Linear(4, 4), torch.relu]", "return self.parts[0](x)")),
        ("unregistered-layers", MODULE.format("{'a': nn.Linear(4, 4)}", "return self.parts['a'](x)")),
        ("unregistered-layers", MODULE.format("[nn.Parameter(w) for w in start]", "return self.parts[0]")),
        ("best-weights-not-copied", "copy = 3\n" + LOOP.format("net.state_dict()")),
    ],
)
def test_no_fix_where_the_right_code_is_in_doubt(rule, code):
    assert [finding.fix for finding in findings(rule, code)] == [None]
