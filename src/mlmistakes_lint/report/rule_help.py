"""Rules explained: as a list and a page at the terminal, and as Markdown for SARIF and the docs."""

from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import TextIO

from mlmistakes_lint.report.screen import LEVEL_COLOURS, Line, Screen, with_code
from mlmistakes_lint.rule import Rule
from mlmistakes_lint.runner.registry import UNUSED_SUPPRESSION


def prose(text: str) -> str:
    """A rule's indented text as one line a paragraph."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in dedent(text).strip().split("\n\n"))


def rule_markdown(rule: type[Rule], heading: str = "##") -> str:
    parts = [f"{heading} {rule.name}", f"`{rule.code}` · {_traits(rule)}", prose(rule.summary)]
    parts += [f"**{title}.** {text}" for title, text in _sections(rule)]
    parts += [f"{title}:\n\n```python\n{code}\n```" for title, code in _examples(rule)]
    return "\n\n".join(parts) + "\n"


def write_rule(rule: type[Rule], stream: TextIO) -> None:
    screen = Screen(stream)
    screen.write(_page(rule, screen))


def write_rule_list(rules: Sequence[type[Rule]], stream: TextIO) -> None:
    screen = Screen(stream)
    screen.write(_table(sorted(rules, key=lambda rule: rule.code), screen))


def _traits(rule: type[Rule]) -> str:
    traits: list[str] = [rule.level]
    if rule.name == UNUSED_SUPPRESSION:
        traits.append("partly off unless selected")
    elif rule.level == "note":
        traits.append("off unless selected")
    if rule.needs_data:
        traits.append("needs `--read-data`")
    return " · ".join(traits)


def _sections(rule: type[Rule]) -> Iterator[tuple[str, str]]:
    yield "Why it matters", prose(rule.why)
    yield "How to repair it", prose(rule.repair)
    yield "When to ignore it", prose(rule.ignore_when)
    if rule.options:
        yield (
            "Options",
            ", ".join(f"`{name}` (default {value})" for name, value in rule.options.items()) + ".",
        )


def _examples(rule: type[Rule]) -> Iterator[tuple[str, str]]:
    yield "Wrong", dedent(rule.wrong).strip("\n").rstrip()
    yield "Right", dedent(rule.right).strip("\n").rstrip()


def _page(rule: type[Rule], screen: Screen) -> Iterator[Line]:
    traits = _traits(rule).replace(" ·", ",")
    yield [
        (rule.code, f"bold {LEVEL_COLOURS[rule.level]}"),
        (f" {rule.name}", "bold"),
        (f" ({traits})", "dim"),
    ]
    yield from with_code(screen.wrap(prose(rule.summary)))
    for title, text in _sections(rule):
        yield from ([], [(title, "bold")])
        for paragraph in text.split("\n"):
            for line in with_code(screen.wrap(paragraph, 2)):
                yield [("  " if paragraph else "", ""), *line]
    for (title, code), colour in zip(_examples(rule), ("red", "green"), strict=True):
        yield from ([], [(title, f"bold {colour}")])
        yield from ([(f"    {line}".rstrip(), "")] for line in code.split("\n"))


def _table(rules: Sequence[type[Rule]], screen: Screen) -> Iterator[Line]:
    code_width = max((len(rule.code) for rule in rules), default=0) + 2
    name_width = max((len(rule.name) for rule in rules), default=0) + 2
    level_width = len("warning") + 2
    indent = code_width + name_width + level_width
    for rule in rules:
        first, *rest = with_code(screen.wrap(prose(rule.summary), indent))
        yield [
            (rule.code.ljust(code_width), "dim"),
            (rule.name.ljust(name_width), "bold"),
            (rule.level.ljust(level_width), LEVEL_COLOURS[rule.level]),
            *first,
        ]
        yield from ([(" " * indent, ""), *line] for line in rest)
