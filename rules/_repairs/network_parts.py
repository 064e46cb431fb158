"""The repairs of a network's own code: a dropout's mode, a list of layers, and a kept state."""

from mlmistakes_lint.api import Call, Edit, Fix, Flow, Kept, Seq, Site, Thing, Uses, Weights, uses_of
from mlmistakes_lint.sources.syntax import (
    call_given,
    call_on,
    callee_name,
    child,
    children,
    field,
    inwards,
    is_field,
    is_target,
    keyword_of,
    kind,
    line_before,
    method_of,
    name_of,
    outwards,
    tokens,
)

from .offering import fix_of, present, repair, require

_SEQUENCE_FUNCTIONS = ("len", "enumerate", "zip", "reversed")
_SEQUENCE_METHODS = ("append", "extend", "insert")


def _function_of(site: Site) -> Site:
    return present(next((each for each in outwards(site) if kind(each) in ("FunctionDef", "Lambda")), None))


@repair
def follow_the_mode(flow: Flow, dropout: Call) -> Fix:
    """Only in a module's own `forward`, where `self` is what `eval()` switches."""
    function, written = _function_of(dropout.site), children(dropout.site, "args")
    require(dropout.last_name.islower(), kind(function) == "FunctionDef")
    parameters = children(child(function, "params"), "params")
    require(name_of(child(function, "name")) == "forward", parameters, not field(function, "decorators"))
    own = child(parameters[0], "name")
    require(name_of(own) == "self", len(uses_of(flow).variable(own).bindings) <= 1)
    require(not any(field(each, "star") for each in written), len(dropout.args) < 3)
    require(all(keyword_of(each) in (None, "input", "p", "inplace") for each in written))
    return fix_of("Follow the module's mode", [written[-1].after(", training=self.training")])


@repair
def register_layers(flow: Flow, kept: Kept) -> Fix:
    """Wrap a list that holds nothing but layers, and with which nothing is done that only a list can do."""
    uses, assignment = uses_of(flow), kept.site.statement
    require(isinstance(kept.container, Seq), kind(assignment) == "Assign")
    require(set(kept.container.parts()) == set(kept.layers), len(children(assignment, "targets")) == 1)
    require(not any(isinstance(each, Thing) and each.name == "torch.Parameter" for each in kept.layers))
    value, variable = child(assignment, "value"), uses.variable(kept.site)
    require(kind(value) in ("List", "ListComp"), variable.bindings == [kept.site])
    require(all(_suits_a_module_list(each) for each in variable.reads_after(kept.site)))
    function = _function_of(kept.site)
    starts = (each for each in inwards(function) if method_of(each) == "__init__")
    require(any(uses.precedes(each, kept.site) for each in starts))
    edits = [value.before(f"{_layers_module(uses, kept.site)}.ModuleList("), value.after(")")]
    return fix_of("Register the layers", edits)


def _suits_a_module_list(use: Site) -> bool:
    if is_field(use, "Subscript", "value"):
        return not is_target(present(use.parent)) and ":" not in tokens(present(use.parent))
    iterated = is_field(use, "For", "iter") or is_field(use, "CompFor", "iter")
    given = callee_name(call_given(use)) in _SEQUENCE_FUNCTIONS
    return iterated or given or method_of(call_on(use)) in _SEQUENCE_METHODS


def _imported_as(uses: Uses, site: Site, name: str, *statements: str) -> bool:
    """Whether a name is bound only by one of these imports, each given without its spaces."""
    bindings = uses.variable(site, name).bindings
    return bool(bindings) and all(
        "".join(tokens(each.statement)) in statements and each.statement.indent == "" for each in bindings
    )


def _layers_module(uses: Uses, site: Site) -> str:
    if _imported_as(uses, site, "nn", "fromtorchimportnn", "importtorch.nnasnn"):
        return "nn"
    require(_imported_as(uses, site, "torch", "importtorch"))
    return "torch.nn"


@repair
def copy_the_state(flow: Flow, taken: Call) -> Fix:
    """Only where a comparison chooses the state, so that no live view of the weights can be meant."""
    uses, site = uses_of(flow), taken.site
    require(isinstance(taken.result, Weights) and taken.result.chosen, not taken.arguments)
    imports: list[Edit | None] = []
    if _imported_as(uses, site, "deepcopy", "fromcopyimportdeepcopy"):
        return fix_of("Keep a deep copy", [site.before("deepcopy("), site.after(")")])
    if not _imported_as(uses, site, "copy", "importcopy"):
        variable = uses.variable(site, "copy")
        require(not variable.bindings, not variable.own_reads)
        imports.append(line_before(_first_import(uses, site), "import copy"))
    return fix_of("Keep a deep copy", [*imports, site.before("copy.deepcopy("), site.after(")")])


def _first_import(uses: Uses, site: Site) -> Site:
    """That of `torch`, which has run wherever a network is trained."""
    bindings = [each for name in ("torch", "nn") for each in uses.variable(site, name).bindings]
    imports = (each.statement for each in bindings if kind(each.statement).startswith("Import"))
    return present(next((each for each in imports if each.indent == ""), None))
