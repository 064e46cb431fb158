"""Findings that cross files, and the comments and settings that silence them."""

from dataclasses import replace
from pathlib import Path

import pytest
from reporting import at, finding

from mlmistakes_lint.findings import Place
from mlmistakes_lint.project.settings import Settings
from mlmistakes_lint.runner import union
from mlmistakes_lint.runner.options import Options
from mlmistakes_lint.runner.outcome import Outcome
from mlmistakes_lint.runner.selection import Selection
from mlmistakes_lint.sources.source import source_from_bytes
from mlmistakes_lint.sources.suppressions import find_ignores

HELPER = {"helper.py": "risky()\n", "b.py": "import helper\narm()\n", "a.py": "import helper\narm()\n"}
UNUSED = ("--extend-select", "unused-suppression")


def test_a_finding_in_a_helper_is_reported_once_whoever_is_named(place):
    place.write(HELPER)
    outputs = {place.check(*paths).stdout for paths in ([], ["helper.py"], ["b.py", "a.py"], ["a.py"])}
    assert outputs == {"helper.py:1:1: warning TST102 Armed by a.py. [armed-call]\n"}


def test_of_two_problems_at_one_site_the_first_wins(place):
    place.write({"a.py": "bad()"})
    assert place.check().stdout == "a.py:1:1: error TST101 A bad call. [bad-call]\n"


@pytest.mark.parametrize(
    "files",
    [
        {"middle.py": "import helper", "main.py": "import middle\narm()\nbad()"},
        {"helper.py": 'risky()\ndump("x.csv")', "main.py": 'load("x.csv")\narm()\nbad()'},
        {"prep.py": 'import helper\ndump("x.csv")', "main.py": 'load("x.csv")\narm()\nbad()'},
        {"helper.py": "risky()\nimport main", "main.py": "import helper\narm()\nbad()"},
    ],
)
def test_the_users_of_a_named_file_are_walked_for_its_findings_alone(place, files):
    place.write({"helper.py": "risky()", "other.py": "arm()\nbad()", **files})
    assert place.found("helper.py") == ["helper.py:1 armed-call"]
    assert "other.py" not in place.walked


def test_users_are_found_beyond_a_nested_project(place):
    place.write({"lib/pyproject.toml": "", "lib/helper.py": "risky()", "main.py": "import lib.helper\narm()"})
    assert place.found("lib/helper.py") == place.found() == ["lib/helper.py:1 armed-call"]


def test_a_failure_in_a_user_is_told_but_does_not_fail_the_named_file(place):
    place.write({"helper.py": "risky()", "main.py": "import helper\ncrash()"})
    result = place.check("helper.py")
    assert result.exit_code == 0
    assert result.stderr.startswith("note: main.py: uses a named file, but was not followed")


def test_only_files_that_reach_a_trigger_are_parsed(place):
    place.write({"a.py": "import b", "b.py": "import c\nimport a", "c.py": "arm()"})
    place.write({"d.py": "import e\nprint 'old'", "e.py": "import d"})
    assert (place.found(), place.walked) == ([], ["a.py", "b.py", "c.py"])


@pytest.mark.parametrize("mention", ["# arm()", '"""Call arm() first."""', "alarm()"])
def test_a_chance_trigger_in_a_module_does_not_drag_in_its_importers(place, mention):
    place.write({"common.py": mention, "user.py": "import common"})
    assert (place.found(), place.walked) == ([], ["common.py"])


def test_a_bare_suffix_names_no_saved_file(place):
    place.write({"prep.py": 'arm()\ndump(name + ".csv")', "other.py": 'name.endswith(".csv")'})
    assert (place.found(), place.walked) == ([], ["prep.py"])


def test_a_trigger_in_the_writer_of_a_loaded_file_counts(place):
    place.write({"prep.py": 'arm()\ndump("x.csv")', "train.py": 'load("x.csv")\nrisky()'})
    assert place.found() == place.found("train.py") == ["train.py:2 armed-call"]


@pytest.mark.parametrize(
    "files",
    [
        {"helper.py": "risky()  # mlmistakes: ignore[armed-call] known"},
        {"helper.py": "risky(\n)  # mlmistakes: ignore[TST102]"},
        {"helper.py": "risky()\n# mlmistakes: ignore-file[armed-call]"},
        {"pyproject.toml": '[tool.mlmistakes-lint]\nexclude = ["helper.py"]'},
        {"pyproject.toml": '[tool.mlmistakes-lint]\nper-file-ignores = {"helper.py" = ["TST102"]}'},
        {".gitignore": "helper.py"},
    ],
)
def test_findings_are_silenced_where_they_are_located(place, files):
    place.write(HELPER | files)
    assert place.found(*UNUSED) == place.found("a.py", *UNUSED) == []


def test_a_comment_that_only_an_importer_needs_is_not_unused(place):
    place.write(HELPER | {"helper.py": "risky()  # mlmistakes: ignore[armed-call]"})
    assert place.found("helper.py", *UNUSED) == []
    place.write({"a.py": "", "b.py": ""})
    assert place.found("helper.py", *UNUSED) == ["helper.py:1 unused-suppression"]


def test_a_comment_in_the_entry_does_not_reach_into_the_helper(place):
    place.write(HELPER | {"a.py": "# mlmistakes: ignore-file[armed-call]\nimport helper\narm()", "b.py": ""})
    assert place.found(*UNUSED) == ["a.py:1 unused-suppression", "helper.py:1 armed-call"]


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ignore[bad-cal]", "unknown rule 'bad-cal'; did you mean 'bad-call'?"),
        ("ignore", "names no rule"),
        ("ignore[bad-call, armed-call]", "no `armed-call` finding"),
        ("ignore[bad-call, many-calls]", None),
        ("ignore[bad-call, armed-call, unused-suppression]", None),
    ],
)
def test_unused_comments(place, comment, message):
    place.write({"a.py": f"bad()  # mlmistakes: {comment}\n"})
    notes = [line for line in place.check(*UNUSED).stdout.splitlines() if "MLM002" in line]
    assert [message in note for note in notes] == ([True] if message else [])


def test_a_file_rule_finding_can_be_silenced_for_the_file(place):
    place.write({"a.py": "# mlmistakes: ignore-file[syntax-error]\nbad(\n"})
    assert place.found(*UNUSED) == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1  # mlmistakes: ignore[bad-cal]", "did you mean 'bad-call'?"),
        ("x = 1  # mlmistakes: ignore", "names no rule"),
        ("# mlmistakes: ignore[bad-call]\nbad()", "move it"),
        ("x = 1  # mlmistakes: ignore[bad-call]", None),
        ("# bad()  # mlmistakes: ignore[bad-call]", None),
    ],
)
def test_comments_that_cannot_work_are_reported_by_default(place, code, message):
    place.write({"a.py": code})
    notes = [line for line in place.check().stdout.splitlines() if "MLM002" in line]
    assert [message in note for note in notes] == ([True] if message else [])
    assert "MLM002" not in place.check("--ignore", "unused-suppression").stdout


def test_a_finding_stands_for_what_each_walk_says_and_is_silenced_there(place):
    helper = source_from_bytes(Path("/p/helper.py"), b"risky()  # mlmistakes: ignore[armed-call]\n")
    [comment] = find_ignores(helper)
    former, other = Place(at("risky", path="/p/helper.py"), "risky ( )"), Place(at("x", path="/p/c.py"), "x")
    moved = finding(at("call", path="/p/a.py"), rule="armed-call")
    outcomes = {
        Path("/p/a.py"): Outcome((replace(moved, stands_for=(other,)),)),
        Path("/p/b.py"): Outcome((replace(moved, stands_for=(former,)),), (comment,)),
    }
    [chosen] = union.by_file(outcomes, outcomes)[Path("/p/a.py")]
    assert chosen.stands_for == (other, former)
    assert list(union.by_file(outcomes, [helper.path])) == [Path("/p/a.py")]
    comments, selection = union.Comments(outcomes), Selection(Settings(), Options(select=("ALL",)))
    assert union.reported(Path("/p/a.py"), [moved, chosen], comments, selection, True) == [moved]
    assert union.reported(helper.path, [], comments, selection, True) == []
