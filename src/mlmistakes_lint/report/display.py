"""Findings and reports where Python objects are shown: as HTML in a notebook, and as text elsewhere."""

import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from mlmistakes_lint.findings import Finding, Location, Report
from mlmistakes_lint.report import Summary
from mlmistakes_lint.report.frames import marks, pieces
from mlmistakes_lint.report.screen import Line, Screen
from mlmistakes_lint.report.terminal import finding_lines, mistake_lines, mistakes, summary_lines
from mlmistakes_lint.report.text import code_at, counted, doubt, notice_text, place, printable

# The theme's own colours where there are any, and else such as show on both light and dark.
_COLOURS = {
    "error": "var(--jp-error-color1,#e5484d)",
    "warning": "var(--jp-warn-color1,#d97706)",
    "note": "var(--jp-info-color1,#0e9fb5)",
    "step": "var(--jp-brand-color1,#3b82f6)",
}
_CODE = "font-family:var(--jp-code-font-family,monospace);white-space:pre-wrap;background:none;padding:0"
_FAINT = "opacity:.7"
_LONGEST_CODE = 100


def finding_text(finding: Finding) -> str:
    return _plain(finding_lines(finding, Screen(io.StringIO())))


def brief_text(findings: Iterable[Finding]) -> str:
    """Without the traces."""
    return _plain(mistake_lines(findings, Screen(io.StringIO()), traced=False)).rstrip()


def report_text(report: Report, scope: str = "") -> str:
    """`scope` says what was checked, if that is not files."""
    return _plain([*mistake_lines(report.findings, Screen(io.StringIO())), *_ending(report, scope)])


def _ending(report: Report, scope: str) -> Iterator[Line]:
    yield from ([(printable(notice_text(notice)), "")] for notice in report.notices)
    yield from summary_lines(report, Summary(), scope)


def _plain(lines: Iterable[Line]) -> str:
    return "\n".join("".join(text for text, _ in line) for line in lines)


def findings_html(findings: Iterable[Finding], *, folded: bool = False) -> str:
    """With `folded`, a trace shows only after a click."""
    return _whole(_mistake(first, others, folded) for first, *others in mistakes(findings))


def report_html(report: Report, scope: str = "") -> str:
    ending = (_tag("div", _prose(_plain([line]))) for line in _ending(report, scope))
    return findings_html(report.findings) + _whole(ending)


def _whole(parts: Iterable[str]) -> str:
    """The classes keep MathJax from reading what stands between two `$` in the code as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.5">{"".join(parts)}</div>'


def _mistake(finding: Finding, others: Sequence[Finding], folded: bool) -> str:
    colour = _COLOURS[finding.severity]
    head = _tag("b", _text(f"{finding.severity} {finding.code}"), f"color:{colour}")
    head += f" {_tag('b', _text(finding.rule))}"
    head += _tag("span", _text(f"{doubt(finding)} at {place(finding.location)}"), _FAINT)
    steps = [
        _row(mark.location, _marked(mark.location, colour if mark.primary else _COLOURS["step"]), mark.label)
        for mark in marks(finding)
    ]
    parts = [_tag("div", head), _tag("div", _prose(finding.message)), _section("Trace", steps, folded)]
    if finding.fix:
        parts.append(_tag("div", f"{_tag('b', 'Repair:')} {_prose(finding.fix.title)}"))
    if others:
        rows = [_row(each.location, _text(code_at(each.location, _LONGEST_CODE))) for each in others]
        parts.append(_section(f"The same at {counted(len(others), 'other place')}", rows, folded))
    return _tag("div", "".join(parts), f"border-left:3px solid {colour};padding:2px 10px;margin:6px 0")


def _section(title: str, rows: Sequence[str], folded: bool) -> str:
    grid = _tag("div", "".join(rows), "display:grid;grid-template-columns:max-content 1fr;gap:2px 14px")
    summary = _tag("summary", title, f"cursor:pointer;display:list-item;{_FAINT}")
    return f"<details{'' if folded else ' open'}>{summary}{grid}</details>"


def _row(location: Location, code: str, label: str = "") -> str:
    where = _tag("div", _text(", ".join(filter(None, (location.path, location.in_words)))), _FAINT)
    said = _tag("div", _prose(label), f"font-style:italic;{_FAINT}") if label else ""
    return where + _tag("div", _tag("code", code, _CODE) + said)


def _marked(location: Location, colour: str) -> str:
    """The code's lines, with the place underlined."""
    lines = list(pieces(location, " …"))
    margin = min(len(before) - len(before.lstrip()) for _, before, _, _ in lines)
    underline = f"border-bottom:2px solid {colour}"
    return "\n".join(
        escape(before[margin:]) + _tag("span", escape(marked), underline) + escape(after)
        for _, before, marked, after in lines
    )


def _prose(text: str) -> str:
    """What stands between backticks is code."""
    return "".join(
        _tag("code", _text(piece)) if index % 2 else _text(piece)
        for index, piece in enumerate(text.split("`"))
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _tag(name: str, html: str, style: str = "") -> str:
    styled = f' style="{style}"' if style else ""
    return f"<{name}{styled}>{html}</{name}>"
