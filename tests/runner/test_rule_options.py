"""A rule's options are numbers, strings or lists, and a setting has to be of its default's kind."""

import pytest

from mlmistakes_lint import SettingsError
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.selection import Selection, find_rule


@pytest.fixture
def rule(monkeypatch):
    found = find_rule("narrow-grid")
    monkeypatch.setattr(found, "options", {"factor": 3, "word": "a", "names": ["a"]})
    return found


def selected(**values):
    return Selection(Settings(thresholds={"narrow-grid": values}), Options())


def test_strings_and_lists_reach_the_rule_and_the_cache_key(rule):
    selection = selected(word="b", names=["b", 2])
    assert rule(dict(selection.judges)[rule]).option == {"factor": 3, "word": "b", "names": ["b", 2]}
    assert selection.key != selected(word="b", names=["b"]).key


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [
        ("factor", "3", "a number"),
        ("factor", True, "a number"),
        ("word", 1, "a string"),
        ("names", "a", "a list"),
        ("names", [[]], "a list"),
    ],
)
def test_a_value_of_another_kind_is_refused(rule, name, value, kind):
    with pytest.raises(SettingsError, match=f"narrow-grid.{name} must be {kind}"):
        selected(**{name: value})
