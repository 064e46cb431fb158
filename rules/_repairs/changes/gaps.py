"""A table's gaps are filled."""

from collections.abc import Collection, Iterable

from mlmistakes_lint.api import ANY, Site, Use, Uses, effects
from mlmistakes_lint.sources.syntax import (
    argument,
    attribute_of,
    call_given,
    call_on,
    callee_name,
    is_field,
    is_target,
    keys_of,
    kind,
    target_of,
)

from ..offering import present, require
from .reading import is_shown, strings

_MINDING_GAPS = (effects.CLEANING - {"replace", "clip"}) | {"isnull", "isna", "notnull", "notna", "isnan"}
_TO_MODELS = ("fit", "predict", "predict_proba", "score", "len")


def require_bearable(uses: Uses, starts: Iterable[Use], names: Collection[str] | None) -> None:
    """No later code looks for the gaps in these columns, to drop, flag or fill them."""

    def judge(use: Use) -> list[Use]:
        site, parent = use.site, present(use.site.parent)
        if call := call_on(site) or call_given(site):
            name = callee_name(call)
            require(name not in _MINDING_GAPS or _is_only_looked_at(call))
            return [] if name in _TO_MODELS or is_shown(site) else [use.at(call)]
        if is_field(site, "Subscript", "value") and not is_target(parent):
            picked = strings(uses, use.at(keys_of(parent)[-1]))
            return [] if names and picked and picked.isdisjoint(names) else [use.at(parent)]
        if kind(parent) == "Assign" and kind(target_of(site)) in ("Tuple", "List"):
            return [use.at(site, ANY)]
        return [use.at(parent)] if attribute_of(parent) and not is_target(parent) else []

    uses.follow(starts, judge)


def _is_only_looked_at(call: Site) -> bool:
    while outer := call_on(call):
        call = outer
    return is_shown(call) and argument(call, None, "inplace") is None
