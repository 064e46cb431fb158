import importlib.util

import pytest

CODE = "bad()\narm()\nrisky()\nmany()\nmany()\nmany()\n"


def rules(place, *arguments):
    return [line.split()[1] for line in place.found(*arguments)]


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        ("", "", "bad-call armed-call"),
        ("", "--select ALL", "bad-call armed-call many-calls"),
        ("", "--select tst102,many-calls", "armed-call many-calls"),
        ("", "--extend-select TST9 --ignore TST101 --ignore TST102", "many-calls"),
        ("", "--select TST101 --ignore TST1", "bad-call"),
        ("", "--select TST1 --ignore TST1", ""),
        ('select = ["TST1"]\nignore = ["bad-call"]', "", "armed-call"),
        ('ignore = ["bad-call"]', "--select TST1", "bad-call armed-call"),
        ('ignore = ["bad-call"]', "--extend-select TST9", "armed-call many-calls"),
        ('extend-select = ["TST9"]', "--ignore TST", ""),
        ('select = ["TST9"]\nthresholds.many-calls.most = 3', "", ""),
        ('per-file-ignores = { "sub/*.py" = ["TST101"], "other.py" = ["ALL"] }', "", "armed-call"),
        ('per-file-ignores = { "sub" = ["ALL"] }', "", ""),
    ],
)
def test_selection(place, settings, options, expected):
    place.write({"sub/a.py": CODE})
    place.settings(settings)
    assert rules(place, *options.split()) == expected.split()


def test_syntax_errors_survive_a_selection_but_can_be_ignored(place):
    place.write({"a.py": "bad(\n"})
    assert rules(place, "--select", "bad-call") == ["syntax-error"]
    assert rules(place, "--ignore", "MLM001") == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("extend_select = []", "unknown setting 'extend_select'; did you mean 'extend-select'?"),
        ('ignore = ["bad-cal"]', "unknown rule 'bad-cal'; did you mean 'bad-call'?"),
        ('ignore = [""]', "unknown rule ''"),
        ('select = "ALL"', "select must be a list of strings"),
        ("jobs = true", "jobs must be a whole number"),
        ('fail-on = "fatal"', "fail-on must be one of error, warning, note, never"),
        ('format = "jsno"', "did you mean 'json'?"),
        ("thresholds.many-calls.mots = 1", "did you mean 'most'?"),
        ("thresholds.many-calls.most = nan", "thresholds.many-calls.most must be a number"),
        ("thresholds.many-calls = 3", "thresholds.many-calls must be a table"),
        ('per-file-ignores = { "x.py" = ["nope"] }', "unknown rule 'nope'"),
        ('loaders = ["mylib/io.py"]', "dotted names"),
        ('exclude = ["!"]', "malformed glob"),
        ("select = [", "Invalid value"),
        ("[tool.mlmistakes_lint]", "the table is called [tool.mlmistakes-lint]"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(place, settings, message):
    place.settings(settings)
    result = place.check()
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert "pyproject.toml" in result.stderr


def test_settings_as_windows_saves_them(place):
    text = '[tool.mlmistakes-lint]\r\nignore = ["bad-call"]\r\n'
    place.write({"a.py": "bad()", "pyproject.toml": text.encode("utf-8-sig")})
    assert rules(place) == []
    place.write({"pyproject.toml": text.encode("utf-16")})
    assert "not UTF-8" in place.check().stderr


def test_each_file_follows_the_nearest_table(place):
    place.settings('ignore = ["bad-call"]')
    place.write(dict.fromkeys(["a.py", "own/a.py", "plain/a.py"], "bad()"))
    place.write({"own/pyproject.toml": "[tool.mlmistakes-lint]", "plain/pyproject.toml": "{{ template }}"})
    assert place.found() == ["own/a.py:1 bad-call"]


def test_settings_for_the_run_as_a_whole_yield_to_options(place):
    place.write({"a.py": "bad()"})
    place.settings('format = "json"\nfail-on = "never"\nno-cache = true')
    result = place.run("check")
    assert (result.exit_code, result.stdout[0]) == (0, "{")
    assert not (place.root / ".mlmistakes_cache").exists()
    assert place.check("--fail-on", "error").exit_code == 1


def test_data_rules_need_the_flag_and_the_flag_needs_the_extra(place, monkeypatch):
    place.write({"a.py": 'data("x.csv")', "x.csv": "bad"})
    assert rules(place, "--select", "ALL") == []
    assert place.check("--select", "bad-data").stderr == "note: bad-data runs only with --read-data\n"
    assert rules(place, "--read-data") == ["bad-data"]
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    result = place.check("--read-data")
    assert result.exit_code == 2
    assert "pip install '.[data]'" in result.stderr
