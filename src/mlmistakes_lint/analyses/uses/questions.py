"""What a fix asks about the uses of a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from keyword import iskeyword

from mlmistakes_lint.analyses.uses.backwards import step_back
from mlmistakes_lint.analyses.uses.files import Files, Unseen
from mlmistakes_lint.analyses.uses.functions import Functions
from mlmistakes_lint.analyses.uses.nesting import function_of
from mlmistakes_lint.analyses.uses.onwards import Onwards, Use, is_variable
from mlmistakes_lint.analyses.uses.variables import Variable, attributes_in
from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.log import Flow, query
from mlmistakes_lint.project.index.outline import base_name
from mlmistakes_lint.project.project import Project
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import callee_name, is_target, kind
from mlmistakes_lint.values.moment import Event

MOST_USES = 600
"""Of one value and of all that is made from it. Past this there is no fix, so that a check stays quick."""
_CONTAINERS = ("List", "Tuple", "Set", "Dict", "ListComp", "DictComp")
_CONTAINER_TYPES = ("list", "dict", "defaultdict", "OrderedDict")

Judge = Callable[[Use], Iterable[Use]]
"""Is told of something that is done with a value. It raises `Unseen`, or gives the results to follow too."""


class Uses:
    """Every method may raise `Unseen`."""

    def __init__(self, flow: Flow) -> None:
        self._calls: dict[Site, list[Call]] = {}
        for call in flow.all(Call):
            self._calls.setdefault(call.site, []).append(call)
        self._files = Files(flow.answers[Project])
        self._functions = Functions(self._files, self._calls)
        self._variables = self._functions.variables
        # The trails of many fixes run along the same steps.
        self._onward = cache(partial(_listed, Onwards(self._functions, self.is_container).step))
        self._back = cache(partial(step_back, self._functions))
        self._trails: dict[tuple[Use, ...], list[Use]] = {}
        self._claimed: dict[Site, str] = {}

    def calls_at(self, site: Site | None) -> list[Call]:
        """The library calls that the walk saw at a site."""
        return self._calls.get(site, []) if site else []

    def follow(self, starts: Iterable[Use], judge: Judge) -> list[Use]:
        """Show the judge all that is done with the values. Gives every expression that has them."""

        def step(use: Use) -> Iterable[Use]:
            onward = self._onward(use)
            return judge(use) if onward is None else onward

        return _spread(starts, step)

    def ends(self, starts: Iterable[Use]) -> list[Use]:
        """All that is done with the values themselves."""
        found: list[Use] = []

        def note(use: Use) -> Iterable[Use]:
            found.append(use)
            return ()

        self.follow(starts, note)
        return found

    def sources(self, use: Use) -> list[Use]:
        """The expressions that make the value, or the bindings at which the trail ends."""
        found = []

        def step(use: Use) -> Iterable[Use]:
            earlier = self._back(use)
            if earlier is None:
                found.append(use)
            return earlier or ()

        _spread([use], step)
        return found

    def is_container(self, use: Use) -> bool:
        """Whether a variable may hold one of Python's own containers."""
        sources = self.sources(use) if is_variable(use.site) else ()
        return any(
            kind(each.site) in _CONTAINERS or callee_name(each.site) in _CONTAINER_TYPES for each in sources
        )

    def variable(self, site: Site, name: str | None = None) -> Variable:
        """The variable that the site stands for or, with a `name`, that this name stands for there."""
        return self._variables.called(name, site) if name else self._variables.of(site)

    def attributes(self, site: Site, name: str) -> list[Site]:
        """Where the site's file takes an attribute of this name, of whatever object."""
        return attributes_in(self._files.of(site), name)

    def holders(self, name: Site) -> list[Use]:
        """The reads of every variable that may hold the same object as this one, itself or in a container."""
        sources = tuple(self.sources(Use(name)))
        if sources not in self._trails:
            made = [each for each in sources if not is_target(each.site)]
            bound = [each.site for each in sources if is_target(each.site)]
            reads = [Use(read) for each in bound for read in self.variable(each).reads_after(each)]
            trail = self.follow([*made, *reads], lambda _: ())
            self._trails[sources] = [each for each in trail if is_variable(each.site)]
        return self._trails[sources]

    def others_after(self, name: Site) -> list[Use]:
        """The reads by which code may reach the object after this statement, apart from its variable's."""
        own, points = self.variable(name), [name, *self._functions.calls_leading_to(name)]
        holders = self.holders(name)
        later: set[Site] = set()
        by_function: dict[Site | None, list[Site]] = {}
        for point in points:
            by_function.setdefault(self._variables.spot(point).function, []).append(point)
        for variable in {self.variable(each.site) for each in holders} - {own}:
            here = [
                each
                for each in by_function.get(variable.scope, ())
                if each.path == variable.own_reads[0].path
            ]
            if variable.scope is None and not here:
                later.update(variable.own_reads)
            for point in here:
                rebinding = self._variables.spot(point).position
                if all(self._variables.spot(each).position != rebinding for each in variable.bindings):
                    later.update(variable.reads_after(point))
        return [each for each in holders if each.site in later]

    def precedes(self, earlier: Site, later: Site) -> bool:
        """Whether the one has surely run when the other does, in an earlier statement of one function."""
        return self._variables.precedes(earlier, later)

    def may_run_between(self, site: Site, earlier: Site, later: Site) -> bool:
        return self._variables.may_run_between(site, earlier, later)

    def every_call_is_seen(self, passes: Iterable[Event], since: Event | None = None) -> bool:
        """Whether events at one site show every way to it that the project has, in any of its files.

        `since` settled the facts that matter, so the callers of its function cannot change them.
        """
        return self._functions.every_call_is_seen(passes, since)

    def has_word(self, site: Site, *words: str) -> bool:
        """Whether the site's file holds one of the words."""
        return any(map(self._files.of(site).has, words))

    def may_be_read(self, site: Site, path: str) -> bool:
        """Whether any other code names a file that is written at the site."""
        project, name = self._files.project, base_name(path)
        return site.block.source.code.count(name) > 1 or any(
            each != site.path for each in project.files_naming(name)
        )

    def new_name(self, wish: str, site: Site) -> str:
        """A name for the site's value that is free in its file, in its importers and among other fixes."""
        if site not in self._claimed:
            file, name, number = self._files.of(site), wish, 1
            while (
                file.has(name)
                or iskeyword(name)
                or name in self._claimed.values()
                or (function_of(site) is None and self._files.importers(file, name))
            ):
                number += 1
                name = f"{wish}_{number}"
            self._claimed[site] = name
        return self._claimed[site]


@query
def uses_of(flow: Flow) -> Uses:
    return Uses(flow)


def call_behind(flow: Flow, event: Event) -> Call | None:
    """The call during which the event happened."""
    calls = reversed(uses_of(flow).calls_at(event.site))
    return next((call for call in calls if call.time <= event.time), None)


def _spread(starts: Iterable[Use], step: Callable[[Use], Iterable[Use]]) -> list[Use]:
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for use in found:
        if len(found) > MOST_USES:
            raise Unseen
        for each in step(use):
            if each not in seen:
                seen.add(each)
                found.append(each)
    return found


def _listed(step: Callable[[Use], Iterable[Use] | None], use: Use) -> list[Use] | None:
    found = step(use)
    return None if found is None else list(found)
