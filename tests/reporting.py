"""Findings built by hand, for testing reporters and baselines without the engine."""

import io

from mlmistakes_lint import report
from mlmistakes_lint.findings import Edit, Finding, Fix, Location, Region, Report, TraceStep
from mlmistakes_lint.rule import Rule


class Refit(Rule):
    name = "refit"
    code = "TST101"
    level = "error"
    summary = "A step is fitted again."
    why = """
        It forgets what it
        had learned.

        The score then means little.
    """
    repair = "Call `transform`."
    ignore_when = "Never."
    wrong = """
        for part in parts:
            scaler.fit(part)
    """
    right = "scaler.fit(train)"


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


def at(text, code=None, line=1, path="train.py", cell=None, stored_line=None):
    """The place of `code` in the line `text`."""
    code = text if code is None else code
    column = text.index(code) + 1
    region = Region(line, column, line, column + len(code))
    on_disk = region if cell is None else Region(stored_line, column + 5, stored_line, column + 5 + len(code))
    return Location(path, cell, region, on_disk, (text,))


def finding(location=None, message="Fitted again.", severity="error", rule="refit", **fields):
    return Finding(rule, "TST101", severity, message, location or at("scaler.fit(test)"), **fields)


def story(path="train.py", **notebook):
    """A finding with a trace and a fix."""
    fit = "test = scaler.fit_transform(test)"
    place = {"path": path, **notebook}
    primary = at(fit, "scaler.fit_transform(test)", 10, **place)
    trace = (
        TraceStep(at("train, test = split(df)", "split(df)", 4, **place), "held out here"),
        TraceStep(primary, "fitted here"),
        TraceStep(at("model.score(test)", None, 2, "evaluate.py"), "scored here"),
    )
    fix = Fix("Use `transform`", (Edit(at(fit, "fit_transform", 10, **place), "transform", "transform"),))
    return finding(primary, trace=trace, fix=fix)


def render(format, *findings, notices=(), stream=None, **summary):
    stream = io.StringIO() if stream is None else stream
    report.write(Report(2, findings, notices), format, [Refit], stream, report.Summary(**summary))
    return stream.getvalue()
