"""`inplace-result-assigned`: keep the object, and not the None."""

from mlmistakes_lint.api import Call, Fix, Flow, uses_of, without_item
from mlmistakes_lint.sources.syntax import (
    child,
    children,
    keyword_of,
    method_of,
    name_of,
    receiver_of,
    target_of,
    tokens,
)

from .kept_copy import require_sole_holder
from .offering import fix_of, present, repair, require


@repair
def keep_object(flow: Flow, call: Call) -> Fix:
    """Only where the result goes back to where it came from."""
    site, target = call.site, present(target_of(call.site))
    subject = present(receiver_of(site) if call.receiver and method_of(site) else call.arg_site(0))
    require(tokens(target) == tokens(subject))
    if "inplace" not in call.kwargs:
        return Fix("Remove the assignment", (site.statement.replace(site.text),))
    require(name_of(target) or name_of(child(target, "value")) == "self")
    require_sole_holder(uses_of(flow), subject)
    written = children(site, "args")
    flag = present(next((each for each in written if keyword_of(each) == "inplace"), None))
    return fix_of(
        "Remove `inplace=True`", [without_item(written, flag) if len(written) > 1 else flag.replace("")]
    )
