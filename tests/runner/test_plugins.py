import pytest

PLUGIN = """
from mlmistakes_lint.rule import Rule

class Mine(Rule):
    name, code, level = "my-rule", "ABC1", "warning"
    summary = why = repair = ignore_when = wrong = right = "Text."
"""


def test_rules_load_from_submodules_once(place):
    (place.site / "family/deep").mkdir(parents=True)
    (place.site / "family/__init__.py").write_text("from family.deep.one import Mine")
    (place.site / "family/deep/__init__.py").write_text("")
    (place.site / "family/deep/one.py").write_text(PLUGIN)
    place.install("mine", "", "family")
    assert place.run("rule").stdout.count("my-rule") == 1
    assert "my-rule" in place.run("rule", "abc1").stdout


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ('    name = "bad-call"', "mine.Mine and stand_in.Bad are both called bad-call"),
        ('    code = "MLM001"', "both called MLM001"),
        ('    name = "My rule"', "mine.Mine needs a name like"),
        ('    code = "1"', "needs a code like"),
        ('    level = "fatal"', "needs one of the levels"),
        ('    triggers = "fit"', "needs a tuple of strings"),
        ('    options = {"a": None}', "needs a mapping from names to numbers"),
        ("    del why", "needs a string `why`"),
        ("import no_such_module", "the plug-in mine (mine) failed to import: ModuleNotFoundError"),
        ("raise SystemExit(0)", "failed to import: SystemExit"),
    ],
)
def test_a_faulty_plug_in_stops_the_run(place, addition, message):
    place.install("mine", PLUGIN + addition)
    result = place.check()
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_entry_point_names_a_module(place):
    place.install("mine", PLUGIN, "mine:Mine")
    assert "must name a module or a package" in place.check().stderr


def test_a_rule_without_triggers_sees_every_file(place):
    place.write({"a.py": "x = 1"})
    place.install("mine", PLUGIN)
    assert (place.check().exit_code, place.walked) == (0, ["a.py"])


@pytest.mark.parametrize(("call", "cause"), [("crash()", "KeyError: 'oops'"), ("leave()", "SystemExit")])
def test_a_rule_that_raises_is_named_and_all_else_is_reported_every_time(place, call, cause):
    place.write({"a.py": f"{call}\nbad()", "b.py": "bad()"})
    for _ in range(2):
        result = place.check()
        assert (result.exit_code, result.stdout.count("TST101")) == (2, 2)
        assert result.stderr.startswith(f"error: a.py: the rule trouble failed: {cause}")
