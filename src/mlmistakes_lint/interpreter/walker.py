"""The state of one walk, and the dispatch of nodes to the functions that know them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from mlmistakes_lint.interpreter import bounds
from mlmistakes_lint.interpreter.journal import MISSING, Change, Journal, Slot
from mlmistakes_lint.interpreter.objects import Function, Lazy, Module, Scope
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.confidence import Basis, Guess
from mlmistakes_lint.values.configured import Default, as_default, on_path, unknown_setting
from mlmistakes_lint.values.joins import MOST_VERSIONS, join, join_states
from mlmistakes_lint.values.kinds import NONE, Const, Data, Either, Number, Seq, Text
from mlmistakes_lint.values.moment import Event, Loop, Moment, tick
from mlmistakes_lint.values.paths import Assumption, Guard, Knowledge, Versions, any_of

if TYPE_CHECKING:
    import libcst as cst

    from mlmistakes_lint.events.calls import Call
    from mlmistakes_lint.events.log import Flow
    from mlmistakes_lint.interpreter.semantics import Semantics
    from mlmistakes_lint.project.project import Project
    from mlmistakes_lint.sources.parsing.parse import Block

Exit = Literal["return", "raise", "break", "continue"] | None
"""How statements were left; None if they ran to their end."""
Arm = tuple[Guard, Callable[[], Exit]]
S = TypeVar("S")
E = TypeVar("E", bound=Event)
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_SCALARS = (Const, Number, Text)
_SHORT = 8
_VISITORS: dict[type, Callable[[Walker, Any], Any]] = {}


def visits(*kinds: type) -> Callable[[F], F]:
    """Register the function that evaluates these expressions, or runs these statements."""

    def register(visitor: F) -> F:
        _VISITORS.update(dict.fromkeys(kinds, visitor))
        return visitor

    return register


class Verdict(NamedTuple):
    """Whether a test passes or, if that is not known, what each outcome shows."""

    known: bool | None
    if_true: Guard = ()
    if_false: Guard = ()

    def negated(self) -> Verdict:
        return Verdict(None if self.known is None else not self.known, self.if_false, self.if_true)


@dataclass(slots=True)
class _Supposing:
    """Written out, since it is entered too often for the cost of a generator."""

    walk: Walker
    guard: Guard
    basis: Basis
    saved: tuple[Guard, Basis] = ((), ())

    def __enter__(self) -> None:
        walk = self.walk
        self.saved = walk.when, walk.basis
        walk.assume(self.guard)
        walk.basis += self.basis

    def __exit__(self, *_: object) -> None:
        self.walk.when, self.walk.basis = self.saved


@dataclass(eq=False)
class Frame:
    """A running function or module."""

    scope: Scope
    block: Block
    function: Function | None = None
    receiver: Value | None = None
    returned: list[tuple[Guard, Value]] = field(default_factory=list)
    """Each result, with all that was assumed on the way to it."""
    yielded: list[Value] = field(default_factory=list)


class Walker:
    frame: Frame

    def __init__(self, flow: Flow, project: Project, semantics: Semantics) -> None:
        self.flow = flow
        self.project = project
        self.semantics = semantics
        self.journal = Journal()
        self.when: Guard = ()
        self.basis: Basis = ()
        self.verdicts: dict[Value, Verdict] = {}
        """What each stored outcome of a test stands for."""
        self.makers: dict[Value, Call] = {}
        """The first recorded call that gave each value."""
        self._known: list[tuple[Guard, Knowledge]] = [(self.when, Knowledge(()))]
        """Of the path as it was when last asked, and of earlier stages of that path."""
        self._cases = 1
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
        self._states: dict[type, Any] = {}
        self.settings: dict[Hashable, Value] = {}
        """What was read from outside the program, such as its command line, and is the same each time."""
        self.passes = 1
        """How many times the open loops, walked item by item, repeat the current statement."""
        self.budget = bounds.STATEMENTS + bounds.STATEMENTS_PER_LINE * flow.source.code.count("\n")

    def state(self, kind: type[S]) -> S:
        """The walk's one object of this class, in which a library's model keeps what no value holds. To be
        undone with a branch, it is a `Mutable` born at 0 and changes through the journal."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: S = self._states[kind]
        return state

    def forget(self, *kinds: type) -> None:
        """Begin these states anew."""
        for kind in kinds:
            self._states.pop(kind, None)

    def close(self) -> None:
        """Empty the walk and its record. Most of its values are then freed at once, at half the cost of
        leaving them to the collector."""
        self.flow.events.clear()
        self.flow.answers.clear()
        for module in self.modules.values():
            if module.scope:
                module.scope.names.clear()
        vars(self).clear()

    def site(self, node: cst.CSTNode) -> Site:
        return Site(self.frame.block, node)

    def at(self, site: Site) -> Moment:
        return Moment(site, tick(), self.when, self.loops, self.callers, self.contexts, self.basis)

    def guessing(self, site: Site, what: str) -> Moment:
        """The moment of something that is only assumed to be so."""
        return self.at(site).assuming(Guess(site, what))

    def record(self, event: E) -> E:
        self.flow.events.append(event)
        return event

    def unknown(self, node: cst.CSTNode) -> Data:
        return Data.new(self.site(node))

    def setting(self, name: str, default: Value | None, site: Site) -> Value:
        """What is up to whoever runs the program. A default of None only says that there is none."""
        if default is None or (isinstance(default, Const) and default.value in (None, ...)):
            return self.settings.get(name) or self.settings.setdefault(name, unknown_setting(name, site))
        return as_default(name, default)

    def number(self) -> Number:
        return Number(object())

    @property
    def repeating(self) -> Loop | None:
        """The innermost loop whose one walk stands for many passes."""
        for loop in reversed(self.loops):
            if loop.symbolic:
                return loop
        return None

    def may_grow(self, container: Mutable) -> bool:
        """Whether an earlier pass of an open loop may have added to a list or a dict."""
        loop = self.repeating
        return loop is not None and container.born < loop.born

    def evaluate(self, node: cst.BaseExpression) -> Value:
        visitor = _VISITORS.get(type(node))
        value = visitor(self, node) if visitor else self.unknown(node)
        return on_path(value, self.known) if type(value) is Default and self.when else value

    def run(self, statements: Iterable[cst.CSTNode]) -> Exit:
        for statement in statements:
            self.budget -= 1
            visitor = _VISITORS.get(type(statement))
            left: Exit = visitor(self, statement) if visitor else None
            if left:
                return left
        return None

    def force(self, value: Value, site: Site | None = None) -> Value:
        """Make an import or a definition that was put off until its first use."""
        if type(value) is not Lazy:
            return value
        if value.value is None:
            value.value = Data.new(site) if site else NONE  # What a cycle of imports sees.
            made = value.make(site)
            if type(made) is Either:  # One of its options may be this very import.
                made = Either(tuple(self.force(each, site) for each in made.options), made.guards)
            value.value = made
        return value.value

    def bind(self, name: str, value: Value) -> None:
        scope = self.frame.scope
        scope = scope.outer.get(name, scope)
        self.journal.write(scope, scope.names, name, value)

    def assume(self, guard: Guard) -> None:
        if guard:
            self.when = (*self.when, *guard)[-bounds.ASSUMPTIONS :]

    @property
    def known(self) -> Knowledge:
        """What the assumptions of this path say."""
        stages, when = self._known, self.when
        if stages[-1][0] is not when:
            while when[: len(stages[-1][0])] != stages[-1][0]:
                stages.pop()
            earlier, known = stages[-1]
            if len(earlier) == len(when):
                stages.pop()
            elif known.consistent:
                known = Knowledge(when[len(earlier) :], known)
            stages.append((when, known))
        return stages[-1][1]

    def supposing(self, guard: Guard = (), basis: Basis = ()) -> AbstractContextManager[None]:
        """Go on under further assumptions and guesses, and keep whatever is done."""
        return _Supposing(self, guard, basis)

    @contextmanager
    def entering(self, frame: Frame, *, afresh: bool = False) -> Iterator[None]:
        """Run in another frame; `afresh` also leaves the open branches, loops and calls behind."""
        saved = self.frame, self.when, self.loops, self.callers, self.contexts, self.basis
        self.frame = frame
        if afresh:
            self.when, self.loops, self.callers, self.contexts, self.basis = (), (), (), (), ()
        try:
            yield
        finally:
            self.frame, self.when, self.loops, self.callers, self.contexts, self.basis = saved

    def attempt(self, guard: Sequence[Assumption], action: Callable[[], T]) -> tuple[T, dict[Slot, Change]]:
        """Do something under assumptions, then undo it. Its events stay in the record."""
        when = self.when
        self.assume(tuple(guard))
        self.journal.open()
        result = action()
        self.when = when
        return result, self.journal.take_back()

    def branch(self, arms: Sequence[Arm], site: Site) -> Exit:
        """Walk each arm from the same state, and go on with the join of those that come back."""
        outcomes = [(guard, *self.attempt(guard, action)) for guard, action in arms]
        staying = [guard for guard, left, _ in outcomes if left is None]
        if 0 < len(staying) < len(arms):
            self.assume(any_of(staying))
        return self.settle(outcomes, site)

    def settle(self, outcomes: Sequence[tuple[Guard, Exit, dict[Slot, Change]]], site: Site) -> Exit:
        """Go on after arms that were each attempted, and that ended and changed things as given."""
        stays = any(left is None for _, left, _ in outcomes)
        changes = []
        for guard, left, changed in outcomes:
            if left == "return":
                lasting = self._beyond_locals(changed)
                if lasting or not stays:
                    changes.append((guard, lasting))
            elif left != "raise":
                changes.append((guard, changed))
        self._merge(changes, site)
        exits = {left for _, left, _ in outcomes}
        return next(left for left in (None, "continue", "break", "return", "raise") if left in exits)

    def _beyond_locals(self, changed: dict[Slot, Change]) -> dict[Slot, Change]:
        """The changes that outlast a `return`."""
        local_names = id(self.frame.scope.names)
        return {slot: change for slot, change in changed.items() if slot[0] != local_names}

    def _merge(self, changes: Sequence[tuple[Guard, dict[Slot, Change]]], site: Site) -> None:
        """Write the join of each changed slot's states. An arm that left it alone gives its old state."""
        written = {slot: change for _, changed in changes for slot, change in changed.items()}
        if not written:
            return
        at = self.at(site)
        scalars: dict[tuple[int, ...], Either] = {}
        for slot, (owner, slots, _) in written.items():
            old = slots.get(slot[1], MISSING)
            states = [(guard, changed[slot][2] if slot in changed else old) for guard, changed in changes]
            bound = [each for each in states if each[1] is not MISSING]
            # One call may set a flag on hundreds of objects, as on the layers of a network.
            key = tuple([id(state) for _, state in states])
            joined = scalars.get(key) or (join_states(bound, at) if bound else MISSING)
            if type(joined) is Either and _is_scalar(joined):
                scalars[key] = joined
            if type(joined) is Versions and len(joined) == MOST_VERSIONS:
                self.flow.reached(f"{MOST_VERSIONS} branches that fit one estimator")
            self.journal.write(owner, slots, slot[1], joined)

    def choose(self, arms: Sequence[tuple[Guard, Callable[[], Value]]], site: Site) -> Value:
        """`branch`, for arms that give a value."""
        outcomes = [(guard, *self.attempt(guard, compute)) for guard, compute in arms]
        self._merge([(guard, changed) for guard, _, changed in outcomes], site)
        return join([(guard, value) for guard, value, _ in outcomes], self.at(site))

    def options(self, value: Either) -> list[tuple[Guard, Value]]:
        """What something may be on this path."""
        options = value.guarded()
        return (self.when and list(compress(options, map(self.known.allows, value.guards)))) or options

    def narrowed(self, value: Value) -> Value:
        """The one thing that a value is on this path, if the path says."""
        if type(value) is Either and self.when and len(options := self.options(value)) == 1:
            return self.force(options[0][1])
        return value

    def for_each(self, value: Either, compute: Callable[[Value], Value], site: Site) -> Value:
        """Compute with each thing that a value may be, apart from None, with which little can be done."""
        options = self.options(value)
        options = [each for each in options if each[1] is not NONE] or options
        if len(options) == 1:
            with self.supposing(options[0][0]):
                return compute(self.force(options[0][1]))
        if self._cases * len(options) > bounds.CASES:
            return compute(
                Data.lost(site, f"it depends on more than {bounds.CASES} combinations of branches")
            )
        self.budget -= len(options)
        self._cases *= len(options)
        result = self.choose([(guard, partial(compute, self.force(one))) for guard, one in options], site)
        self._cases //= len(options)
        return result

    def do_for_each(self, value: Either, action: Callable[[Value], object], site: Site) -> None:
        """`for_each`, for an action that gives nothing."""

        def compute(option: Value) -> Value:
            action(option)
            return NONE

        self.for_each(value, compute, site)

    def in_each_case(
        self, values: Sequence[Value], compute: Callable[[Sequence[Value]], Value], site: Site
    ) -> Value:
        """Compute with the values, once for each thing that the tables and objects among them may be."""
        undecided = first_undecided(values)
        if undecided is None:
            return compute(values)

        def case(option: Value) -> Value:
            return self.in_each_case([_with(value, undecided, option) for value in values], compute, site)

        return self.for_each(undecided, case, site)

    def operate(self, symbol: str, operands: Sequence[Value], site: Site) -> Value:
        """An operation on values that are not all Python's own."""
        return self.in_each_case(
            operands, lambda each: self.semantics.operate(self, symbol, each, site), site
        )


def first_undecided(values: Iterable[Value]) -> Either | None:
    """The first of the values, or of the items of short lists among them, that is one of several objects."""
    for value in values:
        if type(value) is Either or (type(value) is Seq and len(value.items.values) <= _SHORT):
            for item in value.items.values if type(value) is Seq else (value,):
                if type(item) is Either and not _is_scalar(item):
                    return item
    return None


def _is_scalar(value: Either) -> bool:
    return all(isinstance(each, _SCALARS) for each in value.options)


def _with(value: Value, undecided: Either, option: Value) -> Value:
    if isinstance(value, Seq) and undecided in value.items.values:
        values = tuple(option if item is undecided else item for item in value.items.values)
        return Seq(value.items._replace(values=values), value.kind, value.site)
    return option if value is undecided else value
