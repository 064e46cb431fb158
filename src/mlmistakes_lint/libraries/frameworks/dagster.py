"""Dagster: an asset is given the assets that its parameters name, and an op its context."""

from dataclasses import dataclass, field

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import enter, new_call
from mlmistakes_lint.interpreter.objects import Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import things
from mlmistakes_lint.libraries.hosting import decorator, decorators_of, not_given, parameters
from mlmistakes_lint.libraries.io.saving import snapshot
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import Data

_ASSET = "dagster.asset"

things("dagster.asset dagster.op")


@dataclass
class _Materialised(Mutable):
    assets: dict[Function, Value] = field(default_factory=dict)
    born: int = 0


@decorator("dagster.op")
def _op(walk: Walker, call: Call, op: Function, made: Thing) -> None:
    """A job leaves the context out."""
    names = [each.name.value for each in parameters(op)]
    if call.complete and names[:1] == ["context"] and not_given(op, call):
        call.args = [Data.new(call.site), *call.args]


@decorator(_ASSET)
def _asset(walk: Walker, call: Call, asset: Function, made: Thing) -> None:
    """Only the assets of its own module are found."""
    if call.complete or made.param("ins"):
        return
    names = asset.scope.module.names
    for name in [each.name.value for each in not_given(asset, call)]:
        upstream = walk.force(names[name], call.site) if name in names else None
        if isinstance(upstream, Function) and _ASSET in (each.name for each in decorators_of(walk, upstream)):
            call.kwargs = {**call.kwargs, name: snapshot(_materialised(walk, upstream, call.site))}


def _materialised(walk: Walker, asset: Function, site: Site) -> Value:
    """Each is made once, however many others read it."""
    known = walk.state(_Materialised)
    if asset not in known.assets:
        walk.journal.write(known, known.assets, asset, Data.new(site))  # What a cycle sees.
        run = new_call(walk, Site(asset.block, asset.node), ())
        run.complete = False
        walk.journal.write(known, known.assets, asset, enter(walk, asset, run))
    return known.assets[asset]
