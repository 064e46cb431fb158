"""Past a bound on calls, a function that only converts a table still keeps its rows."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models
from mlmistakes_lint.interpreter import bounds

PROGRAM = """
import torch, vendor

def eager(x):
    return x.collect() if vendor.is_lazy(x) else x

def shorter(x):
    return x[:10]

def convert(x, other=None):
    {body}

X, y = load_wine(return_X_y=True)
A, B, a, b = train_test_split(X, y)
{calls}
model = SVC().fit(convert(A, B), a)
print(model.score(convert({judged}), b))
"""
CONVERTERS = [
    "return x",
    "return torch.from_numpy(x).float().to(other)",
    "if x is None:\n        return None\n    x = eager(x)\n    return np.asarray(x)",
    "if hasattr(x, 'iloc'):\n        kept = x.values\n        return kept\n    elif other:\n        raise TypeError\n"
    "    else:\n        return x",
]
OTHERS = [
    "return other",
    "return x[:10]",
    "return shorter(x)",
    "return vendor.asarray(x)",
    "return np.asarray(other)",
    "return convert(x)",
    "if vendor.flag:\n        x = other\n    return x",
    "if vendor.flag:\n        return x",
    "x.dropna(inplace=True)\n    return x",
]


def checked(body, judged="B"):
    calls = "convert(X, X)\n" * bounds.CALLS_OF_ONE_FUNCTION
    code = PRELUDE + PROGRAM.format(body=body, calls=calls, judged=judged)
    return check_source(code, select=["untraced-model", "scored-on-train"])


@pytest.fixture(autouse=True)
def few_calls(monkeypatch):
    monkeypatch.setattr(bounds, "CALLS_OF_ONE_FUNCTION", 3)


@pytest.mark.parametrize("body", CONVERTERS)
def test_a_converter_keeps_the_rows(body):
    report = checked(body)
    assert report.models == Models(1, 1)
    assert not report.findings
    assert [each.rule for each in checked(body, judged="A").findings] == ["scored-on-train"]


@pytest.mark.parametrize("body", OTHERS)
def test_any_other_function_loses_them(body):
    assert checked(body).models == Models(1, 0)
