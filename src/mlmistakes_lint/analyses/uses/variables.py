"""Which assignments of a variable each of its reads may see."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mlmistakes_lint.analyses.uses.files import File, Files, Position, Unseen
from mlmistakes_lint.analyses.uses.nesting import class_of, function_of, loops_of, scopes_of, suite_ruled_by
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import (
    attribute_of,
    child,
    field,
    is_field,
    is_label,
    is_target,
    kind,
    name_of,
    outwards,
)


class Spot(NamedTuple):
    """When a piece of code runs, as far as its place says."""

    position: Position
    """That of its statement."""
    function: Site | None
    loops: frozenset[Site]


class Variable:
    """A name in one scope, or an attribute of that name on any object of a file."""

    def __init__(self, owner: Variables, file: File, name: str, scope: Site | None, sites: list[Site]):
        self.name = name
        self.scope = scope
        self.is_attribute = any(kind(each) == "Attribute" for each in sites[:1])
        self.bindings = [each for each in sites if is_target(each)]
        self.own_reads = [each for each in sites if not is_target(each) or kind(each.parent) == "AugAssign"]
        """Those in its own file."""
        self._owner = owner
        self._file = file
        self._sites = sites
        self._latest: dict[Site, Site | None] = {}

    def reads_after(self, site: Site) -> list[Site]:
        """Where the value that it has after the site's statement may be read, on any later pass too."""
        if self._is_imported:
            raise Unseen
        return self.own_reads_after(site)

    def own_reads_after(self, site: Site) -> list[Site]:
        """`reads_after`, for the variable's own file."""
        spot = self._owner.spot(site)
        return [read for read in self.own_reads if self._sees(spot, read)]

    def bindings_seen_by(self, read: Site) -> list[Site]:
        return [each for each in self.bindings if self._sees(self._owner.spot(each), read)]

    def is_own_at(self, site: Site) -> bool:
        """Whether an assignment at the site would reach this variable, rather than make a local one."""
        return self.is_attribute or self.scope == function_of(site)

    def between(self, earlier: Site, later: Site) -> list[Site]:
        """Its reads and bindings that may run after the one statement and before the other."""
        return [each for each in self._sites if self._owner.may_run_between(each, earlier, later)]

    def _sees(self, spot: Spot, read: Site) -> bool:
        at = self._owner.spot(read)
        if self.scope and kind(self.scope) != "FunctionDef":
            return True
        latest = self._latest_binding(read)
        if spot.function != at.function:
            return latest is None or self.scope is None or self.is_attribute
        if at.function and at.function != self.scope and latest is None and self._owner.repeats(at.function):
            return True
        shared = spot.loops & at.loops
        if latest:
            bound = self._owner.spot(latest)
            if spot.position < bound.position and not shared - bound.loops:
                return False
            shared -= bound.loops
        return spot.position < at.position or bool(shared)

    def _latest_binding(self, read: Site) -> Site | None:
        """The last one that has surely run before the read, in the same function."""
        if read not in self._latest:
            spot = self._owner.spot
            end = bisect_left(self.bindings, spot(read).position, key=lambda each: spot(each).position)
            earlier = (self.bindings[index] for index in reversed(range(end)))
            whole = (
                each for each in earlier if kind(each.parent) != "AugAssign" and self._is_alike(each, read)
            )
            self._latest[read] = next((each for each in whole if self._owner.precedes(each, read)), None)
        return self._latest[read]

    def _is_alike(self, binding: Site, read: Site) -> bool:
        return not self.is_attribute or (is_own_attribute(binding) and is_own_attribute(read))

    @cached_property
    def _is_imported(self) -> bool:
        """Whether another file may read it."""
        importers = () if self.scope else self._owner.files.importers(self._file, self.name)
        return any(any(self._owner.foreign(each, self.name, self.is_attribute)) for each in importers)


def is_own_attribute(site: Site) -> bool:
    return kind(site) == "Attribute" and name_of(child(site, "value")) == "self"


class Variables:
    """The variables of a project's files. `repeats` says whether a function may run more than once."""

    def __init__(self, files: Files, repeats: Callable[[Site], bool]) -> None:
        self.files = files
        self.repeats = repeats
        self._spots: dict[Site, Spot] = {}
        self._by_site: dict[Site, Variable] = {}
        self._by_scope: dict[tuple[File, str], dict[Site | None, Variable]] = {}
        self._attributes: dict[tuple[File, str], Variable] = {}

    def of(self, site: Site) -> Variable:
        """The variable that a name or an attribute stands for."""
        if site not in self._by_site:
            self._by_site[site] = self._look_up(site)
        return self._by_site[site]

    def _look_up(self, site: Site) -> Variable:
        if name := name_of(site):
            return self.called(name, site)
        file, name = self.files.of(site), attribute_of(site)
        if name is None:
            raise Unseen
        if (file, name) not in self._attributes:
            self._attributes[file, name] = Variable(self, file, name, None, attributes_in(file, name))
        return self._attributes[file, name]

    def called(self, name: str, site: Site) -> Variable:
        """The variable that a name would stand for at a site."""
        known = self.by_scope(self.files.of(site), name)
        return known[next((each for each in scopes_of(site) if each in known), None)]

    def by_scope(self, file: File, name: str) -> dict[Site | None, Variable]:
        if (file, name) not in self._by_scope:
            sites = [each for each in file.named(name) if not is_label(each) and not _names_a_method(each)]
            declared = {function_of(each) for each in sites if kind(each.parent) == "NameItem"}
            sites = [each for each in sites if kind(each.parent) != "NameItem"]
            owners = {next(scopes_of(each), None) for each in sites if is_target(each)} - declared
            groups: dict[Site | None, list[Site]] = {None: []}
            for site in sites:
                groups.setdefault(
                    next((each for each in scopes_of(site) if each in owners), None), []
                ).append(site)
            self._by_scope[file, name] = {
                scope: Variable(self, file, name, scope, found) for scope, found in groups.items()
            }
        return self._by_scope[file, name]

    def foreign(self, importer: File, name: str, only_attributes: bool = False) -> Iterator[Site]:
        """Where a file may mean by a name something of a file that it imports."""
        yield from attributes_in(importer, name)
        if not only_attributes:
            for scope, variable in self.by_scope(importer, name).items():
                imports = [each for each in variable.bindings if kind(each.parent) == "ImportAlias"]
                if any(field(each.parent, "asname") for each in imports):
                    raise Unseen
                for read in variable.own_reads:
                    if imports or (scope is None and not variable.bindings_seen_by(read)):
                        yield read

    def spot(self, site: Site) -> Spot:
        if site not in self._spots:
            position = self.files.of(site).position(site.statement)
            self._spots[site] = Spot(position, function_of(site), loops_of(site))
        return self._spots[site]

    def precedes(self, earlier: Site, later: Site) -> bool:
        """Whether the one has surely run when the other does, in an earlier statement of one function."""
        if earlier.path != later.path:
            return False
        first, second = self.spot(earlier), self.spot(later)
        if first.function != second.function or first.position >= second.position:
            return False
        sure, suite = suite_ruled_by(earlier)
        return sure and (suite is None or suite in outwards(later))

    def may_run_between(self, site: Site, earlier: Site, later: Site) -> bool:
        """Whether the site may run after the one's statement and before the other's."""
        if site.path != earlier.path:
            return True
        at, first, second = self.spot(site), self.spot(earlier), self.spot(later)
        if at.function == first.function:
            return first.position < at.position < second.position or bool(
                at.loops & second.loops - first.loops
            )
        if at.function is None or at.function in scopes_of(earlier):
            return False
        return any(
            self.spot(each).function not in (first.function, None)
            or self.may_run_between(each, earlier, later)
            for each in self._namings(at.function)
        )

    def _namings(self, function: Site) -> Sequence[Site]:
        """The places that may set a function running."""
        if kind(function) == "Lambda":
            return [function]
        name = child(function, "name")
        return [each for each in self.files.of(name).named(name_of(name) or "") if each != name]


def attributes_in(file: File, name: str) -> list[Site]:
    return [each.parent for each in file.named(name) if each.parent and is_field(each, "Attribute", "attr")]


def _names_a_method(name: Site) -> bool:
    return bool(name.parent and is_field(name, "FunctionDef", "name") and class_of(name.parent))
