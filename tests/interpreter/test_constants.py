"""The constants of a long module wait until they are used, and mean the same."""

import pytest
from linting import PRELUDE

from mlmistakes_lint import check
from mlmistakes_lint.sources.parsing import parse

FILLER = "".join(f"OPTION_{number} = {number}\n" for number in range(40))
MAIN = """
import settings
X, y = load_wine(return_X_y=True)
{before}
if settings.EARLY:
    X = StandardScaler().fit_transform(X)
A, B, a, b = train_test_split(X, y)
print(Ridge().fit(A, a).score(B, b))
"""


def findings(folder, settings, before=""):
    files = {"pyproject.toml": "", "settings.py": settings, "main.py": PRELUDE + MAIN.format(before=before)}
    for name, text in files.items():
        (folder / name).write_text(text)
    return check(folder).findings


@pytest.mark.parametrize("early", [True, False])
@pytest.mark.parametrize(
    ("settings", "before"),
    [
        ("EARLY: bool = {0}\n", ""),
        ("BASE = {0}\n" + FILLER + "EARLY = BASE\n" + FILLER + "BASE = not BASE\n", ""),
        ("EARLY = not {0}\n" + FILLER + "EARLY = not EARLY\n", ""),
        ("FIRST = EARLY = {0}\n", ""),
        ("FIRST = 1; EARLY = {0}\n", ""),
        ("BASE = {0}\n" + FILLER + "EARLY = BASE\n", "settings.BASE = not settings.BASE"),
        ("OTHER = 1\nEARLY = {0}\n", "if input():\n    print(settings.OTHER)"),
    ],
    ids=[
        "plain",
        "read and rebound",
        "rebound",
        "chained",
        "two on a line",
        "patched",
        "first used in a branch",
    ],
)
def test_a_constant_decides_a_branch(tmp_path, settings, before, early):
    assert len(findings(tmp_path, FILLER + settings.format(early) + FILLER, before)) == early


def test_constants_that_nothing_uses_get_no_tree(tmp_path, monkeypatch):
    parsed, real = [], parse._parse
    monkeypatch.setattr(parse, "_parse", lambda code: parsed.append(code) or real(code))
    assert findings(tmp_path, FILLER + "EARLY = True\n")
    assert not any("OPTION_0" in code for code in parsed)
