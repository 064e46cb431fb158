"""Which random draws are alike. A generator moves on, so only its first draw follows from its seed."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import function
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import NONE, Data, Ref, key_of
from mlmistakes_lint.values.moment import tick


@dataclass(eq=False)
class Generator(Ref, Mutable):
    """A generator's methods are its module's functions."""

    seed: Value = NONE
    """`NONE` once it has drawn."""
    born: int = field(default_factory=tick)


@dataclass(eq=False)
class _Seeds(Mutable):
    shared: Value = NONE
    """Of NumPy's global generator, which scikit-learn and pandas draw from when they are given none."""
    latest: Value = NONE
    """Of whichever generator was seeded last, since a call of a method does not tell whose it is."""
    born: int = 0


def seed_of(call: Call, *names: str) -> Hashable:
    """What the call is given as a seed; None without one."""
    seed = call.arg(None, *names or ("random_state", "seed"))
    if seed is None:
        return None if call.complete else "unknown"
    return key_of(seed)


def draw(walk: Walker, call: Call) -> Hashable:
    """Equal for calls that draw the same numbers, from a seed or a generator; None if nothing says so."""
    given = call.arg(None, "random_state", "seed")
    if isinstance(given, Generator):
        return _spend(walk, given, "seed")
    seed = seed_of(call)
    return _spend(walk, walk.state(_Seeds), "shared") if seed is None else seed


def draw_by_method(walk: Walker) -> Hashable:
    """The same for a generator's own method, such as `shuffle`."""
    _spend(walk, walk.state(_Seeds), "shared")
    return _spend(walk, walk.state(_Seeds), "latest")


def _spend(walk: Walker, owner: Mutable, attribute: str) -> Hashable:
    seed = getattr(owner, attribute)
    if seed is not NONE:
        walk.journal.set(owner, attribute, NONE)
    return key_of(seed)


def _remember(walk: Walker, call: Call, seed: Value) -> None:
    walk.journal.set(walk.state(_Seeds), "latest", seed)
    if call.name in ("numpy.seed", "numpy.set_state", "numpy.get_state"):
        walk.journal.set(walk.state(_Seeds), "shared", seed)


@function("numpy.seed numpy.set_state numpy.RandomState numpy.default_rng random.seed random.Random")
def _seed(walk: Walker, call: Call) -> Value:
    seed = call.arg(0, "seed") or NONE
    _remember(walk, call, seed)
    return Generator("numpy.random" if call.name.startswith("numpy.") else "random", seed)


@function("numpy.get_state")
def _state(walk: Walker, call: Call) -> Value:
    state = Data.new(call.site)
    _remember(walk, call, state)
    return state
