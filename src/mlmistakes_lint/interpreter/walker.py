"""The state of one walk, and the dispatch of nodes to the functions that know them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.joins import join_all, join_slot
from mlmistakes_lint.interpreter.journal import MISSING, Change, Journal, Slot
from mlmistakes_lint.interpreter.objects import Function, Lazy, Module, Scope
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Data, Number
from mlmistakes_lint.values.moment import Assumption, Event, Loop, Moment, tick

if TYPE_CHECKING:
    import libcst as cst

    from mlmistakes_lint.events.log import Flow
    from mlmistakes_lint.interpreter.semantics import Semantics
    from mlmistakes_lint.project.project import Project
    from mlmistakes_lint.sources.parsing.parse import Block

Exit = Literal["return", "raise", "break", "continue"] | None
"""How statements were left; None if they ran to their end."""
Arm = tuple[Sequence[Assumption], Callable[[], Exit]]
E = TypeVar("E", bound=Event)
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_VISITORS: dict[type, Callable[[Walker, Any], Any]] = {}


def visits(*kinds: type) -> Callable[[F], F]:
    """Register the function that evaluates these expressions, or runs these statements."""

    def register(visitor: F) -> F:
        _VISITORS.update(dict.fromkeys(kinds, visitor))
        return visitor

    return register


@dataclass(eq=False)
class Frame:
    """A running function or module."""

    scope: Scope
    block: Block
    function: Function | None = None
    receiver: Value | None = None
    returned: list[Value] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)


class Walker:
    frame: Frame

    def __init__(self, flow: Flow, project: Project, semantics: Semantics) -> None:
        self.flow = flow
        self.project = project
        self.semantics = semantics
        self.journal = Journal()
        self.when: tuple[Assumption, ...] = ()
        self.loops: tuple[Loop, ...] = ()
        self.callers: tuple[Site, ...] = ()
        self.contexts: tuple[Value, ...] = ()
        self.running: list[cst.CSTNode] = []
        """The functions being followed, outermost first."""
        self.followed: Counter[cst.CSTNode] = Counter()
        """How often each function has been followed."""
        self.defined: list[Value] = []
        """The functions and classes of the file being checked."""
        self.modules: dict[Path, Module] = {}
        self.scripts: list[Path] = []
        """The files being run as programs, outermost first."""
        self.memory: dict[Hashable, Any] = {}
        """For the semantics to keep what it needs across the walk."""
        self.passes = 1
        """How many times the open loops, walked item by item, repeat the current statement."""
        self.budget = bounds.STATEMENTS + bounds.STATEMENTS_PER_LINE * flow.source.code.count("\n")

    def site(self, node: cst.CSTNode) -> Site:
        return Site(self.frame.block, node)

    def at(self, site: Site) -> Moment:
        return Moment(site, tick(), self.when, self.loops, self.callers, self.contexts)

    def record(self, event: E) -> E:
        self.flow.events.append(event)
        return event

    def unknown(self, node: cst.CSTNode) -> Data:
        return Data.new(self.site(node))

    def number(self) -> Number:
        return Number(object())

    @property
    def repeating(self) -> Loop | None:
        """The innermost loop whose one walk stands for many passes."""
        return next((loop for loop in reversed(self.loops) if loop.symbolic), None)

    def evaluate(self, node: cst.BaseExpression) -> Value:
        visitor = _VISITORS.get(type(node))
        return visitor(self, node) if visitor else self.unknown(node)

    def run(self, statements: Iterable[cst.CSTNode]) -> Exit:
        for statement in statements:
            self.budget -= 1
            visitor = _VISITORS.get(type(statement))
            left: Exit = visitor(self, statement) if visitor else None
            if left:
                return left
        return None

    def force(self, value: Value, site: Site) -> Value:
        """Make an import or a definition that was put off until its first use."""
        if type(value) is not Lazy:
            return value
        if value.value is None:
            value.value = Data.new(site)  # What a cycle of imports sees.
            value.value = value.make()
        return value.value

    def bind(self, name: str, value: Value) -> None:
        scope = self.frame.scope
        scope = scope.outer.get(name, scope)
        self.journal.write(scope, scope.names, name, value)

    def assume(self, assumptions: Sequence[Assumption]) -> None:
        self.when = (*self.when, *assumptions)[-bounds.ASSUMPTIONS :]

    @contextmanager
    def entering(self, frame: Frame, *, afresh: bool = False) -> Iterator[None]:
        """Run in another frame; `afresh` also leaves the open branches, loops and calls behind."""
        saved = self.frame, self.when, self.loops, self.callers, self.contexts
        self.frame = frame
        if afresh:
            self.when, self.loops, self.callers, self.contexts = (), (), (), ()
        try:
            yield
        finally:
            self.frame, self.when, self.loops, self.callers, self.contexts = saved

    def attempt(
        self, assumptions: Sequence[Assumption], action: Callable[[], T]
    ) -> tuple[T, dict[Slot, Change]]:
        """Do something under assumptions, then undo it. Its events stay in the record."""
        when = self.when
        self.assume(assumptions)
        self.journal.open()
        result = action()
        self.when = when
        return result, self.journal.take_back()

    def branch(self, arms: Sequence[Arm], site: Site) -> Exit:
        """Walk each arm from the same state, and go on with the join of those that come back."""
        outcomes = [self.attempt(assumptions, action) for assumptions, action in arms]
        staying = [index for index, (left, _) in enumerate(outcomes) if left is None]
        changes = []
        for left, changed in outcomes:
            if left == "return":
                lasting = self._beyond_locals(changed)
                if lasting or not staying:
                    changes.append(lasting)
            elif left != "raise":
                changes.append(changed)
        self._merge(changes, site)
        if len(staying) == 1:
            self.assume(arms[staying[0]][0])
        if staying:
            return None
        return next((left for left, _ in outcomes if left != "raise"), "raise")

    def _beyond_locals(self, changed: dict[Slot, Change]) -> dict[Slot, Change]:
        """The changes that outlast a `return`."""
        local_names = id(self.frame.scope.names)
        return {slot: change for slot, change in changed.items() if slot[0] != local_names}

    def _merge(self, changes: Sequence[dict[Slot, Change]], site: Site) -> None:
        """Write the join of each changed slot's values. An arm that left it alone gives its old value."""
        written: dict[Slot, list[Change]] = {}
        for changed in changes:
            for slot, change in changed.items():
                written.setdefault(slot, []).append(change)
        at = self.at(site)
        for (_, key), versions in written.items():
            owner, slots, value = versions[0]
            others = [new for _, _, new in versions[1:]]
            if len(versions) < len(changes):
                others.append(slots.get(key, MISSING))
            for other in others:
                value = join_slot(value, other, at)
            self.journal.write(owner, slots, key, value)

    def choose(self, arms: Sequence[tuple[Sequence[Assumption], Callable[[], Value]]], site: Site) -> Value:
        """`branch`, for arms that give a value."""
        results: list[Value] = []

        def arm(compute: Callable[[], Value]) -> Callable[[], Exit]:
            return lambda: results.append(compute())

        self.branch([(assumptions, arm(compute)) for assumptions, compute in arms], site)
        return join_all(results or [NONE], self.at(site))

    def for_each(self, options: Sequence[Value], compute: Callable[[Value], Value], site: Site) -> Value:
        """Compute with each of the values that something may be."""

        def arm(option: Value) -> tuple[Sequence[Assumption], Callable[[], Value]]:
            return [Assumption(tuple(options), option, True)], lambda: compute(option)

        taken = {each.value for each in self.when if each.holds and each.subject == tuple(options)}
        return self.choose([arm(option) for option in options if not taken or option in taken], site)
