"""What a statement or a name is there for, by the look of it."""

import re

from mlmistakes_lint.heuristics.naming import is_frame, words
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.confidence import Basis, Guess

_BARE_LOOK = re.compile(r"^[a-zA-Z_]\w*(\.\w+|\.(head|tail|describe)\(\d*\))?[ \t]*(#.*)?\n\n", re.MULTILINE)
_SHOWS_ALL = re.compile(r"""^[^#\n]*ast_node_interactivity *= *["']?all""", re.MULTILINE)
_TIMING = re.compile(r"^\s*%(time|prun)\b|_magic\(\s*.(time|prun)\b")
_BENCHMARK = re.compile(r"_?(bench(mark)?|warm_?up)(_|$)")
_OF_A_SUITE = ("time_", "peakmem_", "mem_")
_CHECKING = frozenset("validate check verify ensure assert".split())
_PREDICTED = frozenset(
    """pred preds predict predicted prediction predictions ypred yhat hat prob probs proba probas
    probabilities""".split()
)
_TRUE = frozenset("true truth ytrue ytest actual actuals test label labels target targets y gt".split())
_MEASURES = re.compile(
    r"scor|metric|eval|acc|loss|err|crit|auc|f1|r2|mse|ma[ep]|dice|iou|precision|recall|corr|concord"
)


def seems_shown(statement: Site) -> bool:
    """Whether a top-level expression is shown though it ends no cell: the notebook is told to show all, or
    it ended one before the notebook was saved as a script without its cell marks."""
    cell = statement.block.cell
    if cell.displays:
        code = statement.block.source.code
        return "ast_node_interactivity" in code and bool(_SHOWS_ALL.search(code))
    region = statement.location.region
    after = cell.table.offset(region.end_line, region.end_column)
    ends_paragraph = not "".join(cell.text[after : after + 200].split("\n")[1:2]).strip()
    return not statement.indent and ends_paragraph and len(_BARE_LOOK.findall(cell.text)) > 1


def has_timing_magic(statement: Site) -> bool:
    return bool(_TIMING.search(statement.location.lines[0]))


def _name_of(function: Site) -> str:
    return getattr(getattr(function.node, "name", None), "value", "")


def is_called_a_check(function: Site) -> bool:
    return not _CHECKING.isdisjoint(words(_name_of(function)))


def is_benchmark(function: Site) -> bool:
    """Whether a function only runs things to have them measured, unlike a `time_features`."""
    name = _name_of(function)
    in_suite = any("bench" in part for part in function.path.parts[-3:])
    return bool(_BENCHMARK.match(name)) or (in_suite and name.startswith(_OF_A_SUITE))


def _names_in(expression: Site) -> list[str]:
    """`a` and `b` of `a.b[c]()`."""
    names, node = [], expression.node
    while (kind := type(node).__name__) in ("Attribute", "Subscript", "Call"):
        names += [node.attr.value] if kind == "Attribute" else []  # type: ignore[attr-defined]
        node = getattr(node, "func" if kind == "Call" else "value")
    return [getattr(node, "value", "") if kind == "Name" else "", *reversed(names)]


def is_called_a_frame(expression: Site) -> bool:
    return any(map(is_frame, _names_in(expression)))


def is_called_a_measure(call: Site) -> bool:
    return any(_MEASURES.search(name.lower()) for name in _names_in(call))


def speaks_of_predictions(text: object) -> bool:
    return isinstance(text, str) and not _PREDICTED.isdisjoint(words(text))


def _telling_name(expression: Site) -> str:
    """The name that it starts with, or the attribute if that is `self`."""
    first, *others = _names_in(expression)
    return others[0] if first == "self" and others else first


def called_predictions(expression: Site) -> Basis:
    """The guess that an expression holds predictions, if the name that it starts with says so."""
    name = _telling_name(expression)
    said = speaks_of_predictions(name)
    return (Guess(expression, f"`{name}` holds predictions, as its name says"),) if said else ()


def called_labels(expression: Site) -> Basis:
    """The same for the true labels."""
    name = _telling_name(expression)
    said = not _TRUE.isdisjoint(words(name)) and not speaks_of_predictions(name)
    return (Guess(expression, f"`{name}` holds the true labels, as its name says"),) if said else ()
