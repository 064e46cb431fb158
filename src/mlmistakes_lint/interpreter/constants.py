"""The constants of a long module, which are worked out a block at a time when one of them is used."""

import re
from collections.abc import Collection
from functools import lru_cache, partial
from typing import NamedTuple

from mlmistakes_lint.heuristics.naming import mentions_a_registry
from mlmistakes_lint.interpreter.objects import Lazy, Private, Scope
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.sources.parsing.parse import Block
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Ref
from mlmistakes_lint.values.moment import tick

_ASSIGNMENT = re.compile(r"""(\w+)(?:: [^=]+)? = (?![\w.\[\]"', ]+=[^=])(?!.*(?:;|:=))|r?["']""", re.DOTALL)
"""Of one name and no other; or a docstring."""


class _Names(NamedTuple):
    assigned: Collection[str]
    mentioned: Collection[str]


def put_off_constants(walk: Walker, block: Block, scope: Scope) -> bool:
    """Bind the names of a block that only assigns to names, and say whether it is one."""
    names = _names(tuple(block.statements))
    if names is None:
        return False
    # Its names mean what they do now, whatever is bound to them before it runs.
    private = Private(scope, {name: scope.names[name] for name in names.mentioned if name in scope.names})
    waiting = [block]

    def take(name: str, _: Site | None) -> Value:
        if waiting:
            private.born = tick()  # So that no open branch undoes what is made now.
            with walk.entering(Frame(private, block), afresh=True):
                walk.run(waiting.pop().body)
        return walk.force(private.names.get(name) or Ref("unparsed"))

    for name in names.assigned:
        walk.bind(name, Lazy(partial(take, name)))
    return True


@lru_cache(maxsize=4096)
def _names(statements: tuple[str, ...]) -> _Names | None:
    matches = list(filter(None, map(_ASSIGNMENT.match, statements)))
    code = "\n".join(statements)
    if len(matches) < len(statements) or mentions_a_registry(code):
        return None
    return _Names([each[1] for each in matches if each[1]], set(re.findall(r"\w+", code)))
