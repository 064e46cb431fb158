"""Writes docs/rules.md from the built-in rules: `python docs/make_rules.py`."""

from itertools import groupby
from pathlib import Path

from mlmistakes_lint.report.rule_help import prose, rule_markdown
from mlmistakes_lint.runner.registry import installed

PAGE = Path(__file__).with_name("rules.md")
FAMILIES = {
    "MLM0": "The file itself",
    "MLM1": "Leakage",
    "MLM2": "Splits",
    "MLM3": "Data handling",
    "MLM4": "Tuning",
    "MLM5": "Evaluation",
    "MLM6": "Neural networks",
    "MLM7": "From the data",
    "MLM9": "Advice",
}
INTRODUCTION = """\
<!-- Generated from rules/ by `python docs/make_rules.py`. -->

# Rules

| Level | Meaning |
|---|---|
| `error` | the score or the predictions are wrong, or the code does not do what it says |
| `warning` | a real mistake whose cost depends on the data |
| `note` | advice, off unless [selected](settings.md), as with `--extend-select MLM9` |

`mlmistakes-lint rule NAME` prints any entry below. Some rules have [fixes](fixes.md).
"""


def builtin_rules():
    return [rule for rule in installed().rules if rule.__module__.startswith("mlmistakes_rules.")]


def page():
    rules = builtin_rules()
    index = ["| Code | Name | Level | What goes wrong |", "|---|---|---|---|"]
    for rule in rules:
        index.append(f"| {rule.code} | [{rule.name}](#{rule.name}) | {rule.level} | {prose(rule.summary)} |")
    parts = [INTRODUCTION, "\n".join(index) + "\n"]
    for prefix, family in groupby(rules, key=lambda rule: rule.code[:4]):
        parts += [f"## {FAMILIES[prefix]}\n", *(rule_markdown(rule, "###") for rule in family)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
