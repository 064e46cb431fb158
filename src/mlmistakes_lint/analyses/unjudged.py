"""Models that no rows can ever judge, such as a trend line that is fitted for its slope."""

import re
from collections.abc import Iterable

from mlmistakes_lint.analyses.uses.files import Unseen
from mlmistakes_lint.analyses.uses.onwards import Use
from mlmistakes_lint.analyses.uses.questions import uses_of
from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.events.models import Fit
from mlmistakes_lint.sources.syntax import (
    attribute_of,
    call_given,
    call_on,
    callee_name,
    kind,
    method_of,
    receiver_of,
)

_GIVE_THE_MODEL = ("fit", "partial_fit", "set_params")
_DESCRIBE_IT = re.compile(
    r"(?!\w*(?:estimator|booster|model|step|score|oob|result|final))[a-z]\w*_"
    r"|params|[pt]values|bse|conf_int|summary2?|llf|aic|bic|df_model|is_fitted"
    r"|get_(?:all_)?params|get_feature_importance|plot_tree|plot_partial_dependence"
)
"""The attributes and methods that tell what a model has learned, and give neither a score nor a predictor."""


def is_only_inspected(flow: Flow, fit: Fit) -> bool:
    """Whether all the code that can reach a known model only asks what it has learned.

    That the walk saw no prediction proves nothing, since it may have lost the model. So this reads the code.
    """
    if fit.model.spec is None or method_of(fit.site) not in _GIVE_THE_MODEL:
        return False
    uses, made = uses_of(flow), fit.model.made
    try:
        # Where `fit` gives results, and leaves its model as it was, the model has no `made`.
        starts = uses.sources(Use(receiver_of(fit.site))) if made else [Use(fit.site)]
        is_one_object = not made or all(each.site == made.site for each in starts)
        return is_one_object and bool(uses.follow(starts, _looks))
    except Unseen:
        return False


def _looks(use: Use) -> Iterable[Use]:
    site = use.site
    if kind(site.parent) == "Expr" or callee_name(call_given(site)) == "print":
        return ()
    name = None if use.inside else attribute_of(site.parent)
    if name in _GIVE_THE_MODEL and (call := call_on(site)):
        return [use.at(call)]
    if name and _DESCRIBE_IT.fullmatch(name):
        return ()
    raise Unseen
