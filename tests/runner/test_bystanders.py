"""Calls that can lead to no data or model are not followed far, and the cache knows which those were."""

from pathlib import Path

from mlmistakes_lint import check
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.runner.anchors import Anchors, matters
from mlmistakes_lint.runner.registry import installed
from mlmistakes_lint.sources.source import source_from_bytes

MAIN = """\
import pandas as pd
from sklearn.preprocessing import StandardScaler
from tools import start
start()
"""
TOOLS = "from inner import inner\ndef start():\n" + "    print(1)\n" * 50 + "    inner()\n"
INNER = "from last import last\ndef inner():\n    last()\n"
HARMLESS = "def last():\n    print(2)\n"
LEAKY = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
def last():
    train, test = train_test_split(pd.read_csv("a.csv"))
    print(StandardScaler().fit_transform(train))
    return StandardScaler().fit_transform(test)
"""


def test_an_edit_beyond_the_calls_that_were_followed_changes_the_cached_walk(tmp_path):
    files = {"pyproject.toml": "", "main.py": MAIN, "tools.py": TOOLS, "inner.py": INNER, "last.py": HARMLESS}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert not check(tmp_path / "main.py", cache=True).findings
    (tmp_path / "last.py").write_text(LEAKY)
    cached = check(tmp_path / "main.py", cache=True)
    assert [each.rule for each in cached.findings] == ["fit-on-test"]
    assert cached == check(tmp_path / "main.py")


def test_everyday_code_is_no_reason_for_a_walk():
    anchors = Anchors([rule for rule in installed().rules if rule.level != "note"], Settings())
    code = b"""\
import json, pandas
def refresh(store, payload):
    settings = json.loads(store.download(payload))
    store.save(json.dumps(settings))
    return store.load(settings.get("name"))
"""
    symbols, _ = anchors.symbols(source_from_bytes(Path("store.py"), code))
    assert [each.name for each in symbols if matters(each.bits)] == []
