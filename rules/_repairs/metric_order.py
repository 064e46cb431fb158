"""`swapped-metric-arguments`: give the truth first."""

from functools import partial

from mlmistakes_lint.api import (
    Fix,
    Flow,
    Prediction,
    Score,
    Site,
    Use,
    Uses,
    contents,
    naming,
    purposes,
    text_of,
    uses_of,
)
from mlmistakes_lint.sources.syntax import (
    arguments,
    attribute_of,
    call_given,
    call_on,
    callee_name,
    is_field,
    keys_of,
    tokens,
)

from .changes.reading import is_shown
from .offering import present, repair, require

_MIRRORS = {"precision_score": "recall", "recall_score": "precision"}
"""What each gives when its arguments are swapped."""
_OF_EACH_CLASS = ("confusion_matrix", "multilabel_confusion_matrix", "precision_recall_fscore_support")
_DRAWING = frozenset("heatmap imshow matshow ConfusionMatrixDisplay plot_confusion_matrix".split())
_OF_THE_WHOLE = frozenset("trace diag diagonal max min len".split())
_AS_IT_IS = frozenset("DataFrame astype array round".split())


@repair
def swap_arguments(flow: Flow, score: Score, first: Site, second: Site) -> Fix:
    uses, site = uses_of(flow), score.site
    passes = [each for each in flow.all(Score) if each.site == site]
    for each in passes:
        require(present(each.truth).marks(Prediction), not present(each.predicted).marks(Prediction))
    require(uses.every_call_is_seen(passes, since=passes[0].predictions[0]))
    # A helper whose own names are in order was given its arguments the wrong way round.
    require(not (score.at.callers and purposes.called_predictions(second)))
    if score.metric in _OF_EACH_CLASS or "output_dict" in present(score.call).kwargs:
        uses.follow([Use(site)], partial(_read_as_a_whole, uses))
        require(not _columns_are_labelled_true(flow, score))
    elif mirror := _MIRRORS.get(score.metric):
        said = set(naming.words(site.statement.text))
        require(mirror not in said or f"{mirror}_score" in tokens(site.statement))
    return Fix("Swap the arguments", (first.replace(second.text), second.replace(first.text)))


def _read_as_a_whole(uses: Uses, use: Use) -> list[Use]:
    """Code that picks cells, rows or columns may already allow for the swap."""
    site, parent = use.site, present(use.site.parent)
    if is_shown(site) or attribute_of(parent) == "shape":
        return []
    if is_field(site, "Subscript", "value"):
        keys = keys_of(parent) + (
            keys_of(parent.parent) if parent.parent and is_field(parent, "Subscript", "value") else []
        )
        require(
            len(keys) == 2,
            keys[0].text == keys[-1].text != ":" or all(_is_counter(uses, use.at(each)) for each in keys),
        )
        return []
    call = present(call_on(site) or call_given(site))
    name = callee_name(call)
    is_total = name == "sum" and len(arguments(call)) == (site in arguments(call))
    require(is_total or name in _DRAWING | _OF_THE_WHOLE | _AS_IT_IS)
    return [use.at(call)] if name in _AS_IT_IS else []


def _is_counter(uses: Uses, key: Use) -> bool:
    """A loop that goes through all the cells favours none."""
    return all(callee_name(each.site) in ("range", "product", "ndindex") for each in uses.sources(key))


def _columns_are_labelled_true(flow: Flow, score: Score) -> bool:
    """A later table or plot says that the matrix has the truth in its columns."""
    for call in flow.calls("pandas.DataFrame", "matplotlib.xlabel", ".set_xlabel", ".set"):
        labels = call.arg(None if call.last_name in ("DataFrame", "set") else 0, "columns", "xlabel")
        if labels and call.time > score.time:
            said = {word for part in contents(labels) for word in naming.words(text_of(part))}
            return not said.isdisjoint(("true", "truth", "actual")) and not any(
                map(purposes.speaks_of_predictions, said)
            )
    return False
