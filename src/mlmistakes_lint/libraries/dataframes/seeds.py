"""Which random draws are alike. A generator moves on, so only its first draw follows from its seed."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.calls import call_value
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.handlers import ANY, function, method
from mlmistakes_lint.values.base import Mutable, Value
from mlmistakes_lint.values.kinds import NONE, Data, Ref, key_of
from mlmistakes_lint.values.moment import tick


@dataclass(eq=False)
class Generator(Mutable):
    seed: Value = NONE
    """`NONE` once it has drawn."""
    module: str = "numpy.random"
    born: int = field(default_factory=tick)


class _Shared(dict[bool, Generator]):
    """The generators that a call draws from when it is given none: Python's own, and NumPy's for all else."""

    def of(self, call: Call) -> Generator:
        return self.setdefault(call.name.startswith("random."), Generator(born=0))


def seed_of(call: Call, *names: str) -> Hashable:
    """What the call is given as a seed; None without one."""
    seed = call.arg(None, *names or ("random_state", "seed"))
    if seed is None:
        return None if call.complete else "unknown"
    return key_of(seed)


def draw(walk: Walker, call: Call) -> Hashable:
    """Equal for calls that draw the same numbers, from a seed or a generator; None if nothing says so."""
    generator = call.arg(None, "random_state", "seed")
    if not isinstance(generator, Generator):
        if (seed := seed_of(call)) is not None:
            return seed
        generator = walk.state(_Shared).of(call)
    left = generator.seed
    if left is not NONE:
        walk.journal.set(generator, "seed", NONE)
    return key_of(left)


@function("numpy.RandomState numpy.default_rng random.Random sklearn.check_random_state")
def _generator(walk: Walker, call: Call) -> Value:
    seed = call.arg(0, "seed") or NONE
    module = "random" if call.name == "random.Random" else "numpy.random"
    return seed if isinstance(seed, Generator) else Generator(seed, module)


@method(ANY, Generator)
def _draw_from(walk: Walker, call: Call, generator: Generator) -> Value:
    """A generator's methods are its module's functions, told which generator to use."""
    again = replace(
        call, at=walk.at(call.site), kwargs={**call.kwargs, "random_state": generator}, receiver=None
    )
    return call_value(walk, Ref(f"{generator.module}.{call.last_name}"), again)


@function("numpy.seed numpy.set_state numpy.get_state random.seed")
def _seed(walk: Walker, call: Call) -> Value:
    """A state that is taken stands for the seed that it can be set back to."""
    given = call.arg(None, "random_state")
    generator = given if isinstance(given, Generator) else walk.state(_Shared).of(call)
    seed = Data.new(call.site) if call.last_name == "get_state" else call.arg(0, "seed", "a") or NONE
    walk.journal.set(generator, "seed", seed)
    return seed if call.last_name == "get_state" else NONE
