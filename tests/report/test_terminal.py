import io
import random
import re
import subprocess
import sys
from textwrap import dedent
from typing import ClassVar

import pytest
from reporting import Refit, Terminal, at, finding, render, story
from rich.cells import cell_len

from mlmistakes_lint.findings import Location, Notice, Region, TraceStep
from mlmistakes_lint.report import progress
from mlmistakes_lint.report.rule_help import rule_markdown, write_rule, write_rule_list


def seen(*findings):
    """The lines at a terminal, without their colours."""
    return re.sub(r"\x1b\[[\d;]*m", "", render("rich", *findings, stream=Terminal())).split("\n")


def test_a_finding_tells_its_story_in_frames():
    assert render("rich", story()) == dedent("""\
        error TST101 refit at train.py:10:8
          Fitted again.
             +- train.py
           4 | train, test = split(df)
             |               --------- held out here
             :
          10 | test = scaler.fit_transform(test)
             |        ^^^^^^^^^^^^^^^^^^^^^^^^^^ fitted here
             +- evaluate.py
           2 | model.score(test)
             | ----------------- scored here
             +- --fix: Use `transform`

        Found 1 error in 2 files.
        1 can be repaired with --fix (--diff shows how).
        To read about a rule: mlmistakes-lint rule refit
        """)


def test_a_notebook_finding_is_placed_by_cell():
    output = render("rich", story("a.ipynb", cell=3, stored_line=40))
    assert "at a.ipynb:cell 3:10:8" in output
    assert "+- a.ipynb, cell 3" in output


def test_the_finding_joins_a_trace_that_lacks_it_in_line_order():
    trace = (TraceStep(at("load()", line=1), "first"), TraceStep(at("score()", line=3), "last"))
    output = render("rich", finding(at("fit()", line=2), trace=trace))
    assert re.findall(r"\d \| (.*)", output) == ["load()", "fit()", "score()"]


def test_steps_on_one_line_share_its_text():
    text = "fit(load())"
    output = render("rich", finding(at(text), trace=(TraceStep(at(text, "load()"), "loaded"),)))
    assert output.count(text) == 1
    assert "|     ------ loaded" in output


def test_a_long_stretch_of_code_is_cut_short():
    lines = ("x = fit(", *(f"    a{n}," for n in range(9)), ")")
    region = Region(1, 5, 11, 2)
    output = render("rich", finding(Location("a.py", None, region, region, lines)))
    assert "a2, ~" in output
    assert "a3" not in output


@pytest.mark.parametrize("before", ["\tif x:\t", "名前 = '😀'; ", "e\u0301 = ", "'\x1b'; ", "x = 1; " * 40])
def test_the_underline_stands_under_the_code(before):
    code, underline = seen(finding(at(before + "fit(x)", "fit(x)")))[3:5]
    assert cell_len(code[: code.index("fit(x)")]) == underline.index("━")
    assert underline.count("━") == len("fit(x)")


def test_a_label_without_room_after_its_underline_stands_before_it():
    location = at("X_train, X_test, y_train, y_test = split(X, y)", "split(X, y)")
    lines = seen(finding(location, trace=(TraceStep(location, "the rows are parted"),)))
    assert lines[4].endswith("the rows are parted " + "━" * len("split(X, y)"))
    assert lines[4].index("━") == lines[3].index("split")


def test_nothing_is_wider_than_the_terminal():
    generator = random.Random(0)
    for _ in range(200):
        before, code, after = (generator.choice("aあ") * generator.randrange(1, 90) for _ in range(3))
        location = at(f"{before}({code}){after}", f"({code})")
        words = "word " * generator.randrange(1, 40)
        lines = seen(finding(location, words, trace=(TraceStep(location, words),)))
        assert max(map(cell_len, lines)) <= 60


def test_the_users_text_stays_text():
    text = "df[red] = a[:100:] # \x1b]0;title\x07 \u202e"
    output = render("rich", finding(at(text, path="a.py:100:"), "[bold]x[/bold] :smile:"), stream=Terminal())
    for piece in ("df[red]", "a.py:100:", "[bold]x[/bold] :smile:", r"\x1b]0;title\x07 \u202e"):
        assert piece in output


def test_colour_only_at_a_terminal_or_on_request(monkeypatch):
    assert "\x1b[1;31m" in render("rich", story(), stream=Terminal())
    assert "\x1b" not in render("rich", story())
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31m" in render("rich", story())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "31m" not in render("rich", story(), stream=Terminal())


def test_piped_output_does_not_import_rich():
    program = """
        import sys
        from mlmistakes_lint import findings, report
        report.write(findings.Report(1, ()), "rich", [], sys.stdout, report.Summary())
        print("rich" in sys.modules)
    """
    output = subprocess.check_output([sys.executable, "-c", dedent(program)], text=True)
    assert output == "No findings in 1 file.\nFalse\n"


def test_the_summary_counts_everything():
    findings = [finding(severity=level) for level in ("note", "warning", "error", "warning")]
    notices = (Notice("a.py", "unreadable", fatal=True), Notice("b.ipynb", "not Python"))
    output = render("rich", *findings, notices=notices, fixed=2, baselined=1200, stale=3)
    assert output.splitlines()[-6:-1] == [
        "Found 1 error, 2 warnings, 1 note in 2 files.",
        "1 file could not be checked.",
        "Fixed 2 findings.",
        "The baseline hides 1,200 known findings.",
        "3 stale in the baseline: --write-baseline removes them.",
    ]


def test_a_rule_is_explained_with_its_examples():
    stream = io.StringIO()
    write_rule(Refit, stream)
    assert "  It forgets what it had learned.\n\n  The score then means little.\n" in stream.getvalue()
    assert "Wrong\n    for part in parts:\n        scaler.fit(part)\n" in stream.getvalue()
    assert "```python\nfor part in parts:\n    scaler.fit(part)\n```" in rule_markdown(Refit)


def test_a_rules_page_says_what_turns_it_on_and_what_tunes_it():
    class Advice(Refit):
        level = "note"
        needs_data = True
        options: ClassVar = {"share": 0.5}

    page = rule_markdown(Advice)
    assert "note · off unless selected · needs `--read-data`" in page
    assert "`share` (default 0.5)" in page


def test_the_rule_list_has_a_line_a_rule():
    stream = io.StringIO()
    write_rule_list([Refit], stream)
    assert stream.getvalue() == "TST101  refit  error    A step is fitted again.\n"


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "shown"),
    [(Terminal, 0, True), (Terminal, 60, False), (io.StringIO, 0, False)],
)
def test_progress_shows_only_on_long_runs_at_a_terminal(monkeypatch, stream, quiet_seconds, shown):
    errors = stream()
    monkeypatch.setattr(sys, "stderr", errors)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet_seconds)
    with progress.progress(3) as advance:
        advance()
    assert "1/3" in errors.getvalue() if shown else errors.getvalue() == ""
    assert sys.stderr is errors


def test_a_repeated_mistake_is_told_once_and_programs_get_every_place():
    places = [at(f"x = scaler.fit(part_{n})", f"scaler.fit(part_{n})", line=n) for n in (1, 2, 3)]
    found = [finding(each, f"`part_{n}` is fitted again.") for n, each in enumerate(places, 1)]
    found += [
        finding(at("other()", line=9), "Another story."),
        finding(at("a()", path="b.py"), found[0].message),
    ]
    output = render("rich", *found)
    assert output.count("is fitted again.") == 2
    assert "Another story." in output
    assert (
        "2 other places:\n    train.py:2:5  scaler.fit(part_2)\n    train.py:3:5  scaler.fit(part_3)\n"
        in output
    )
    assert "Found 5 errors" in output
    assert len(render("concise", *found).splitlines()) == 5


def test_a_finding_that_is_not_sure_says_so():
    assert "refit (medium confidence) at" in render("rich", finding(confidence="medium"))
    assert "confidence" not in render("rich", finding())
