"""Whether a name still means the same thing a few statements on."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from dataclasses import field as default
from keyword import iskeyword

from mlmistakes_lint.api import Edit, Flow, Site, query, statements_of, without_line

from .syntax import child, children, field, inwards, kind, name_of, outwards

_SCOPES = ("FunctionDef", "ClassDef", "Lambda", "ListComp", "SetComp", "DictComp", "GeneratorExp")
_BINDERS = ("AssignTarget", "AugAssign", "AnnAssign", "For", "CompFor", "NamedExpr", "Del")
_DECLARATIONS = ("AsName", "ImportAlias", "FunctionDef", "ClassDef", "NameItem")
_LABELS = {"Attribute": "attr", "Arg": "keyword"}


def variables_in(site: Site) -> list[Site]:
    """The names that stand for variables, rather than for attributes or keywords."""
    names = (each for each in inwards(site) if kind(each) == "Name")
    return [each for each in names if field(each.parent, _LABELS.get(kind(each.parent), "")) is not each.node]


def uses(name: str, statements: Iterable[Site]) -> Iterator[Site]:
    word = re.compile(rf"\b{name}\b")
    for statement in statements:
        if word.search(statement.text):
            yield from (each for each in variables_in(statement) if name_of(each) == name)


def is_target(site: Site) -> bool:
    """Whether this name, attribute or subscript is given a value here."""
    while (parent := site.parent) and kind(parent) in ("Element", "StarredElement", "Tuple", "List"):
        site = parent
    return kind(parent) in _DECLARATIONS or (
        kind(parent) in _BINDERS and field(parent, "target") is site.node
    )


def rebound(names: Iterable[Site], statements: list[Site]) -> bool:
    """Whether the statements give any of these variables a new value."""
    return any(is_target(use) for name in {each.text for each in names} for use in uses(name, statements))


def line_of(site: Site) -> Site:
    """The statement, as a member of its suite, that holds the site."""
    return next(each for each in outwards(site) if kind(each.parent) in ("", "IndentedBlock"))


@dataclass
class Program:
    """The order of the statements in the files of one flow, and the names that fixes have claimed."""

    _files: dict[object, list[Site]] = default(default_factory=dict)
    _words: dict[object, set[str]] = default(default_factory=dict)
    _claimed: dict[Hashable, str] = default(default_factory=dict)

    def top_level(self, site: Site) -> list[Site]:
        if site.path not in self._files:
            self._files[site.path] = statements_of(site.block.source)
        return self._files[site.path]

    def suite(self, site: Site) -> list[Site]:
        """The statements beside the one that holds the site, and that one."""
        line = line_of(site)
        suite = children(line.parent, "body") if line.parent else self.top_level(line)
        return suite if line in suite else [line]

    def between(self, earlier: Site, later: Site) -> list[Site] | None:
        """The statements that may run between the two. None unless `earlier` always runs first, in the
        same scope."""
        suite, first, last = self.suite(earlier), line_of(earlier), line_of(later)
        own = first if kind(first) == "SimpleStatementLine" else None
        if not own or any(kind(each) in (*_SCOPES, "IfExp") for each in _up_to(earlier, first)):
            return None
        holder = next((each for each in _up_to(later, None) if each in suite or kind(each) in _SCOPES), None)
        if holder is None or kind(holder) in _SCOPES or suite.index(holder) <= suite.index(first):
            return None
        return suite[suite.index(first) + 1 : suite.index(holder) + (holder != last)]

    def definition(self, use: Site) -> Site | None:
        """The assignment that gave this variable its value, if no other can have."""
        for outer in outwards(use):
            if kind(outer) in _SCOPES:
                return None
            if outer == line_of(outer):
                suite = self.suite(outer)
                for line in reversed(suite[: suite.index(outer)]):
                    if target := next(filter(is_target, uses(use.text, [line])), None):
                        passed = self.between(target, use)
                        sure = kind(target.statement) == "Assign" and passed is not None
                        return target.statement if sure and not rebound([use], passed or []) else None
        return None

    def later_uses(self, name: str, site: Site) -> list[Site]:
        """Where the value that the variable has after the site's statement may be read."""
        suite, line = self.suite(site), line_of(site)
        index = suite.index(line)
        found = list(uses(name, (each for each in suite[:index] if kind(each) in _SCOPES)))
        found = [use for use in found if not _is_local(use)]
        for each in suite[index + 1 :]:
            here = [use for use in uses(name, [each]) if kind(each) not in _SCOPES or not _is_local(use)]
            found += [use for use in here if not is_target(use) or kind(use.parent) == "AugAssign"]
            if kind(each) == "SimpleStatementLine" and any(map(is_target, here)):
                return found
        owner = line.parent.parent if line.parent else None
        return found + self.later_uses(name, owner) if owner and kind(owner) not in _SCOPES else found

    def new_name(self, wish: str, site: Site) -> str:
        """A name for the site's value that neither the file nor the fix of another site uses."""
        if site not in self._claimed:
            if site.path not in self._words:
                self._words[site.path] = set(re.findall(r"\w+", site.block.source.code))
            taken, name, number = self._words[site.path], wish, 1
            while name in taken or iskeyword(name):
                number += 1
                name = f"{wish}_{number}"
            taken.add(name)
            self._claimed[site] = name
        return self._claimed[site]

    def removal(self, site: Site) -> Edit | None:
        """Delete the site's statement, unless that would leave a suite empty."""
        line = line_of(site)
        alone = line.parent is not None and len(self.suite(site)) == 1
        return None if alone else without_line(site.statement)


@query
def program_of(flow: Flow) -> Program:
    return Program()


def _up_to(site: Site, stop: Site | None) -> Iterator[Site]:
    for each in outwards(site):
        if each == stop:
            return
        yield each


def _is_local(use: Site) -> bool:
    """Whether the variable is a parameter of the function that it is in."""
    functions = (each for each in outwards(use) if kind(each) == "FunctionDef")
    return any(any(uses(use.text, children(child(each, "params"), "params"))) for each in functions)
