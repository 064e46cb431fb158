"""What the walk asks about values that are not Python's own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from mlmistakes_lint.events.calls import Call
    from mlmistakes_lint.interpreter.objects import Class, Function, Instance
    from mlmistakes_lint.interpreter.walker import Walker
    from mlmistakes_lint.sources.positions.site import Site
    from mlmistakes_lint.values.base import Value
    from mlmistakes_lint.values.kinds import Seq
    from mlmistakes_lint.values.moment import Loop


class Semantics(Protocol):
    def canonical(self, dotted: str) -> str:
        """The name that calls of something imported are recorded under."""

    def knows(self, dotted: str) -> bool:
        """Whether a module belongs to a library that the semantics describes."""

    def unbound(self, name: str, stars: Sequence[str]) -> Value | None:
        """What a name that nothing defined probably is, given the foreign modules imported with `*`."""

    def is_instance(self, value: Value, dotted: str) -> bool | None:
        """Whether a value is of a library's class; None if that is not known."""

    def declared(self, walk: Walker, definition: Function | Class) -> Value | None:
        """What the settings say that one of the user's functions or classes is."""

    def hosted(self, walk: Walker, definition: Function | Class, call: Call) -> Value | None:
        """The result of a call that a framework makes in its own way. It may only change the arguments."""

    def returned(self, walk: Walker, result: Value, site: Site) -> None:
        """See what a function that nothing calls gives to its caller, which may be a framework."""

    def finished(self, walk: Walker) -> None:
        """See the program that is being checked come to its end."""

    def parameter(self, walk: Walker, site: Site, name: str, annotation: Value | None) -> Value:
        """An argument of a function that nothing calls."""

    def call(self, walk: Walker, callee: Value, call: Call) -> Value: ...

    def call_method(self, walk: Walker, receiver: Value, call: Call) -> Value: ...

    def before_method(self, walk: Walker, instance: Instance, call: Call) -> Value | None:
        """The result of a method of the user's own, if a library's convention says more than its body."""

    def after_method(self, walk: Walker, instance: Instance, call: Call, result: Value) -> Value:
        """See the result of a method of the user's own, whose name may follow a library's convention."""

    def left(self, walk: Walker, call: Call, result: Value) -> Value:
        """See the result of a call of the user's own function that was followed."""

    def attribute(self, walk: Walker, owner: Value, name: str, site: Site) -> Value: ...

    def set_attribute(self, walk: Walker, owner: Value, name: str, value: Value, site: Site) -> None: ...

    def item(self, walk: Walker, owner: Value, keys: Sequence[Value], site: Site) -> Value: ...

    def set_item(
        self, walk: Walker, owner: Value, keys: Sequence[Value], value: Value, site: Site
    ) -> None: ...

    def delete_item(self, walk: Walker, owner: Value, key: Value, site: Site) -> None: ...

    def operate(self, walk: Walker, operator: str, operands: Sequence[Value], site: Site) -> Value:
        """A unary or binary operation, or a comparison."""

    def listed(self, value: Value) -> Sequence[Value] | None:
        """Its items, if they are known one by one."""

    def element(self, walk: Walker, value: Value, loop: Loop) -> Value:
        """Any one of its items."""

    def unpacked(self, walk: Walker, value: Value, count: int, site: Site) -> Sequence[Value]: ...

    def filtered(
        self, element: Value, conditions: Sequence[Value], fails: Callable[[Value], bool]
    ) -> Value | None:
        """The result of `[x for x in ... if conditions]`, if it is more than a list of such items."""

    def collected(self, walk: Walker, sequence: Seq, item: Value, site: Site) -> Value:
        """See an item that a loop is about to add to a list."""

    def named(self, walk: Walker, name: str, value: Value, site: Site) -> None:
        """See a value get a name."""
