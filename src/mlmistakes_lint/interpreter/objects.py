"""The values that the user's own definitions make, and the scopes that hold names."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import Ref
from mlmistakes_lint.values.moment import tick

if TYPE_CHECKING:
    import libcst as cst

    from mlmistakes_lint.project.index.entries import Definition
    from mlmistakes_lint.sources.parsing.parse import Block
    from mlmistakes_lint.sources.positions.site import Site


@dataclass(eq=False)
class Scope(Mutable):
    parent: Scope | None = None
    names: dict[str, Value] = field(default_factory=dict)
    outer: dict[str, Scope] = field(default_factory=dict)
    """Where the names declared `global` or `nonlocal` live."""
    stars: list[Value] = field(default_factory=list)
    """The modules imported with `*`."""
    is_class: bool = False
    born: int = field(default_factory=tick)

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self


class Private(Scope):
    """Holds a part of a module that was put off, while it is made."""


@dataclass(eq=False)
class Lazy(Value):
    """A definition or an import that costs nothing until its name is used."""

    make: Callable[[Site | None], Value]
    """Is told where it is used, if that is known."""
    value: Value | None = None


@dataclass(eq=False)
class Module(Value):
    path: Path
    scope: Scope | None = None
    """None until something is asked of it."""
    asked: set[str] = field(default_factory=set)
    """The names that are being looked up in it."""


@dataclass(eq=False)
class Function(Value):
    node: cst.FunctionDef | cst.Lambda
    block: Block
    scope: Scope
    name: str
    decorators: tuple[Value, ...] = ()
    binding: Literal["instance", "static", "class", "property"] = "instance"
    owner: Class | None = None

    @property
    def definition(self) -> Definition:
        return str(self.block.source.path), f"{self.owner.name}.{self.name}" if self.owner else self.name


@dataclass(eq=False)
class Class(Value):
    name: str
    bases: Sequence[Value]
    scope: Scope
    fields: Sequence[str] = ()
    """The annotated names, which a dataclass or a named tuple takes as arguments."""

    def lineage(self) -> list[Class]:
        """This class and its ancestors in the project, nearest first."""
        found = [self]
        for cls in found:
            found += [base for base in cls.bases if isinstance(base, Class) and base not in found]
        return found

    def foreign_bases(self) -> Iterator[Ref]:
        return (base for cls in self.lineage() for base in cls.bases if isinstance(base, Ref))

    def members(self) -> set[str]:
        return {name for cls in self.lineage() for name in cls.scope.names}

    def find(self, name: str, after: Class | None = None) -> Value | None:
        if after is None and name in self.scope.names:
            return self.scope.names[name]
        lineage = self.lineage()
        for cls in lineage[lineage.index(after) + 1 :] if after in lineage else lineage:
            if name in cls.scope.names:
                return cls.scope.names[name]
        return None


@dataclass(eq=False)
class Instance(Mutable):
    cls: Class
    attributes: dict[Hashable, Value] = field(default_factory=dict)
    born: int = field(default_factory=tick)
    made: Call | None = None

    def parts(self) -> Iterable[Value]:
        return self.attributes.values()


@dataclass(eq=False)
class Super(Value):
    instance: Instance
    after: Class


@dataclass(eq=False)
class Bound(Value):
    """A function with leading arguments: a bound method, or a partial application."""

    function: Value
    args: tuple[Value, ...]
    kwargs: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Method(Value):
    """A method of a built-in or library object, named but not yet called."""

    receiver: Value
    name: str
