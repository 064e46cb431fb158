"""Imports, and running the project's files as modules or as programs."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from pathlib import Path, PurePosixPath

import libcst as cst

from mlmistakes_lint.heuristics.naming import mentions_a_registry, registers
from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.constants import put_off_constants
from mlmistakes_lint.interpreter.objects import Function, Lazy, Module, Private, Scope
from mlmistakes_lint.interpreter.walker import Frame, Walker, visits
from mlmistakes_lint.project.index.symbols import TOP, Binding, bound_by
from mlmistakes_lint.sources.parsing.parse import Block, blocks
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Data, Ref


def new_scope(path: Path, name: str) -> Scope:
    return Scope(names={"__name__": Const(name), "__file__": Const(PurePosixPath(path.as_posix()))})


def is_local(function: Function) -> bool:
    """Whether another function defines it."""
    scope = function.scope
    while scope.parent and (scope.is_class or isinstance(scope, Private)):
        scope = scope.parent
    return scope.parent is not None


def run_blocks(
    walk: Walker, body: Sequence[Block], scope: Scope, *, lazily: bool, inert: bool = False
) -> list[tuple[Block, Lazy]]:
    """Run a file, and return the definitions that are left unparsed until they are used.

    Those are the plain functions, whose definition runs no code, or with `lazily` all. If its top level is
    `inert`, and so leads to no data or model, the constants wait too.
    """
    put_off = []
    registered = [block for block in body if block.defines and any(map(registers, block.decorators))]
    eager = registered if len(registered) <= bounds.REGISTERED else []
    for block in body:
        if block.defines and (lazily or block.is_plain_function) and block not in eager:
            put_off.append((block, _definition(walk, block, scope)))
            walk.journal.write(scope, scope.names, block.defines, put_off[-1][1])
            continue
        with walk.entering(Frame(scope, block)):
            for target in block.runs:
                _run_magic(walk, target, block.source.path.parent)
            if block.imports:
                for line in block.statements:
                    _bind(walk, bound_by(line))
            elif not (inert and put_off_constants(walk, block, scope)):
                for statement in block.body:
                    walk.run([statement])  # An exit at the top level ends a cell at most: go on.
    return put_off


def run_program(walk: Walker, path: Path, scope: Scope | None = None) -> None:
    """Run another file of the project as `__main__`."""
    if path not in walk.scripts and (source := walk.project.source(path)):
        walk.scripts.append(path)
        run_blocks(walk, blocks(source), scope or new_scope(path, "__main__"), lazily=True)
        walk.scripts.pop()


def _run_magic(walk: Walker, target: str, folder: Path) -> None:
    """`%run target`, which is looked for beside the notebook and then at the project's root."""
    if walk.budget <= 0:
        walk.flow.notify("the analysis reached its budget of statements and stopped following `%run`")
        return
    for base, suffix in product((folder, walk.project.root), ("", ".py", ".ipynb")):
        path = base / (target + suffix)
        if path.suffix in (".py", ".ipynb") and (source := walk.project.source(path)):
            if source.path.is_relative_to(walk.project.root):
                run_program(walk, source.path, walk.frame.scope)
            return


def _definition(walk: Walker, block: Block, scope: Scope) -> Lazy:
    def define(_: Site | None) -> Value:
        private = Private(scope)
        with walk.entering(Frame(private, block), afresh=True):
            walk.run(block.body)
        return private.names.get(block.defines or "") or Ref("unparsed")

    return Lazy(define)


def member(
    walk: Walker, module: Module, name: str, site: Site, seen: set[Module] | None = None
) -> Value | None:
    """A name of a project module, which is run the first time that it is asked for one."""
    scope = module.scope or _load(walk, module)
    value = scope.names.get(name)
    # `from . import x` in a package asks the package for the name that it is defining.
    being_defined = isinstance(value, Lazy) and name in module.asked
    if value is not None and not being_defined:
        module.asked.add(name)
        value = walk.force(value, site)
        module.asked.discard(name)
        return value
    if found := _submodule(walk, module, name):
        return found
    seen = seen or set()
    seen.add(module)
    for star in reversed(scope.stars):
        if isinstance(star, Module) and star not in seen and (value := member(walk, star, name, site, seen)):
            return value
    return None


def _load(walk: Walker, module: Module) -> Scope:
    scope = module.scope = new_scope(module.path, module.path.stem)
    if module.path.suffix == ".py" and (source := walk.project.source(module.path)):
        with walk.entering(walk.frame, afresh=True):
            body = blocks(source)
            is_long = sum(map(_lines_that_run, body)) > bounds.LONG_MODULE
            inert = is_long and walk.project.distances((str(source.path), TOP)).lead_nowhere
            # Generators of code write huge statements.
            kept = [each for each in body if not inert or _lines_that_run(each) <= bounds.BULK_LINES]
            run_blocks(walk, kept, scope, lazily=True, inert=inert)
            if module.path.name == "__init__.py" and mentions_a_registry(source.code):
                _fill_registry(walk, module.path)
    return scope


def _lines_that_run(block: Block) -> int:
    return 0 if block.defines or block.imports else block.length


def _fill_registry(walk: Walker, package: Path) -> None:
    """A package with a registry imports its modules so that they enter themselves in it."""
    inside = [path for path in walk.project.imported_by(package) if path.parent == package.parent]
    for path in inside if len(inside) <= bounds.REGISTERED else ():
        module = walk.modules.setdefault(path, Module(path))
        source = walk.project.source(path)
        if (
            source
            and not module.scope
            and any(map(registers, re.findall(r"^@.*", source.code, re.MULTILINE)))
        ):
            _load(walk, module)


def _submodule(walk: Walker, package: Module, name: str) -> Module | None:
    """A package is its `__init__.py` or, lacking one, its folder."""
    init = package.path if package.path.suffix == ".py" else package.path / "__init__.py"
    return _find(walk, name, 1, init) if init.name == "__init__.py" else None


def _find(walk: Walker, dotted: str, level: int, importer: Path) -> Module | None:
    path = walk.project.find_module(dotted, level, importer)
    if path is None or (path == importer and not level):
        return None
    return walk.modules.setdefault(path, Module(path))


def import_module(walk: Walker, dotted: str, level: int, importer: Path) -> Value:
    """A module whose text is not in the project, such as a compiled one, is known by its full name."""
    module = _find(walk, dotted, level, importer)
    may_be_a_library = not level and walk.semantics.knows(dotted)
    if module and not (may_be_a_library and _is_a_namesake(walk, module.path, importer)):
        return module
    return Ref(_full_name(walk, dotted, level, importer))


def _is_a_namesake(walk: Walker, path: Path, importer: Path) -> bool:
    """Whether it merely has a library's name: it is a plain folder, a package's file that imports that, or
    a folder in a package whose other parts the importer asks for by their full names."""
    if path.suffix != ".py":
        return True
    if path.stem == "__init__" and (package := _package(walk, 2, path)):
        asked = {
            dotted.partition(".")[0] for dotted, level in walk.project.references(importer)[0] if not level
        }
        return package in asked and path.parent.name in asked
    if not (_package(walk, 1, path) and walk.project.source(path)):
        return False
    imports, _ = walk.project.references(path)
    return any(not level and dotted.partition(".")[0] == path.stem for dotted, level in imports)


def _package(walk: Walker, level: int, importer: Path) -> str | None:
    """The name of the package that so many dots mean, if they mean one."""
    found = walk.project.find_module("", level, importer)
    return found.parent.name if found and found.name == "__init__.py" else None


def _full_name(walk: Walker, dotted: str, level: int, importer: Path) -> str:
    names = [dotted] if dotted else []
    if level and _package(walk, level, importer):
        while package := _package(walk, level, importer):
            names.insert(0, package)
            level += 1
        return ".".join(names)
    return "." * level + dotted


def dotted_name(node: cst.BaseExpression | None) -> str:
    if type(node) is cst.Name:
        return node.value
    return f"{dotted_name(node.value)}.{node.attr.value}" if type(node) is cst.Attribute else ""


def _bind(walk: Walker, bindings: Iterable[Binding]) -> None:
    block = walk.frame.block
    for binding in bindings:
        if binding.name == "*":
            walk.frame.scope.module.stars.append(
                import_module(walk, binding.module, binding.level, block.source.path)
            )
        else:
            walk.bind(binding.name, Lazy(partial(_imported, walk, binding, block)))


def _imported(walk: Walker, binding: Binding, block: Block, used: Site | None) -> Value:
    _, dotted, level, name = binding
    importer = block.source.path
    module = import_module(walk, dotted, level, importer)
    if not name:
        return module
    if not isinstance(module, Module):
        return Ref(f"{_full_name(walk, dotted, level, importer)}.{name}")
    if module.path == importer and (submodule := _submodule(walk, module, name)):
        return submodule
    site = used or (Site(block, block.body[0]) if block.body else None)
    if site is None:
        return Ref("unparsed")
    return member(walk, module, name, site) or walk.semantics.unbound(name, ()) or Data.new(site)


@visits(cst.Import, cst.ImportFrom)
def _import(walk: Walker, node: cst.Import | cst.ImportFrom) -> None:
    origin = (dotted_name(node.module), len(node.relative)) if isinstance(node, cst.ImportFrom) else None
    if isinstance(node.names, cst.ImportStar):
        aliases = [("*", "")]
    else:
        aliases = [(dotted_name(each.name), each.evaluated_alias or "") for each in node.names]
    _bind(walk, [Binding.of(name, alias, origin) for name, alias in aliases])
