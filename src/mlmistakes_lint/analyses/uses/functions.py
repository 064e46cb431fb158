"""Which of the user's functions a call runs, and all the calls of a function."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path

from mlmistakes_lint.analyses.uses.files import File, Files, Unseen
from mlmistakes_lint.analyses.uses.nesting import class_of, function_of, loops_of
from mlmistakes_lint.analyses.uses.variables import Variables, attributes_in
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import (
    argument,
    child,
    children,
    field,
    inwards,
    is_field,
    kind,
    method_of,
    name_of,
    receiver_of,
    tokens,
)
from mlmistakes_lint.values.moment import Event

_PLAIN_DECORATORS = ("staticmethod", "classmethod", "no_grad", "inference_mode")


class Functions:
    def __init__(self, files: Files, library_calls: Collection[Site]) -> None:
        """`library_calls` are those that a walk found not to run the user's code."""
        self.variables = Variables(files, self.repeats)
        self._files = files
        self._library_calls = library_calls
        self._calls: dict[Site, list[Site]] = {}

    def calls_of(self, function: Site) -> list[Site]:
        """Every call in the project. Raises `Unseen` if it is handed on, or a framework calls it."""
        if function not in self._calls:
            references = self._references(function)
            if not all(is_field(each, "Call", "func") for each in references):
                raise Unseen
            self._calls[function] = [each.parent for each in references if each.parent]
        return self._calls[function]

    def calls_leading_to(self, site: Site, since: Site | None = None) -> list[Site]:
        """The calls of the site's function, of theirs and so on, up to the function that holds `since`."""
        sites, last = [site], since and function_of(since)
        for each in sites:
            if (function := function_of(each)) and function != last:
                sites += [call for call in self.calls_of(function) if call not in sites]
        return sites[1:]

    def every_call_is_seen(self, passes: Iterable[Event], since: Event | None = None) -> bool:
        """Whether the events show every way to their site. Callers cannot matter beyond `since`."""
        events = list(passes)
        seen = {caller for event in events for caller in event.at.callers}
        return bool(events) and seen.issuperset(
            self.calls_leading_to(events[0].site, since.site if since else None)
        )

    def repeats(self, function: Site) -> bool:
        """Whether the function may run more than once."""
        seen: set[Site] = set()
        running: Site | None = function
        while running and running not in seen:
            seen.add(running)
            calls = self.calls_of(running)
            if len(calls) != 1 or loops_of(calls[0]):
                return True
            running = function_of(calls[0])
        return running is not None

    def run_by(self, call: Site) -> list[Site]:
        """The user's functions that a call may run; of a class, its constructor."""
        callee, method = child(call, "func"), method_of(call)
        found: list[Site] = []
        if name_of(callee):
            for binding in self.variables.of(callee).bindings_seen_by(callee):
                found += self._definitions(binding)
        elif method and call not in self._library_calls:
            if module := self._module(receiver_of(call)):
                found = self._members(module, method)
            else:
                found = _methods(self._files.of(call), method)
        return [
            each
            for one in found
            for each in ([one] if kind(one) == "FunctionDef" else self._constructor(one))
        ]

    def _references(self, function: Site) -> list[Site]:
        if kind(function) != "FunctionDef" or not all(map(_is_plain, children(function, "decorators"))):
            raise Unseen
        name, owner = child(function, "name"), class_of(function)
        if owner and name_of(name) == "__init__":
            name, owner = child(owner, "name"), None
        word, file = name_of(name) or "", self._files.of(function)
        if owner:
            found = attributes_in(file, word)
            if word.startswith("__") or (field(owner, "bases") and not found):
                raise Unseen
        else:
            found = self.variables.of(name).own_reads_after(name)
        importers = [] if function_of(name) else self._files.importers(file, word)
        if any(
            each.has("getattr") and f'"{word}"' in each.source.code.replace("'", '"')
            for each in (file, *importers)
        ):
            raise Unseen
        return found + [
            site for each in importers for site in self.variables.foreign(each, word, bool(owner))
        ]

    def _definitions(self, binding: Site, depth: int = 4) -> list[Site]:
        """The function or class that a name is bound to, here or in the module that it is imported from."""
        parent = binding.parent
        if parent and kind(parent) in ("FunctionDef", "ClassDef"):
            return [parent]
        alias = parent.parent if parent and kind(parent) == "AsName" else parent
        if alias and kind(alias) == "ImportAlias" and kind(binding.statement) == "ImportFrom" and depth:
            module = self._imported(binding.statement, "")
            return self._members(module, child(alias, "name").text, depth - 1) if module else []
        return []

    def _members(self, module: Path, name: str, depth: int = 4) -> list[Site]:
        bindings = self.variables.by_scope(self._files.at(module), name)[None].bindings
        if found := [each for binding in bindings for each in self._definitions(binding, depth)]:
            return found
        raise Unseen

    def _module(self, name: Site) -> Path | None:
        """The project's module that a plain name stands for."""
        for binding in self.variables.of(name).bindings if name_of(name) else ():
            if kind(binding.statement) in ("Import", "ImportFrom") and binding.parent:
                alias = binding.parent.parent if kind(binding.parent) == "AsName" else binding.parent
                return self._imported(binding.statement, child(alias, "name").text) if alias else None
        return None

    def _imported(self, statement: Site, member: str) -> Path | None:
        package = child(statement, "module").text if field(statement, "module") else ""
        dotted, level = ".".join(filter(None, (package, member))), len(field(statement, "relative") or ())
        path = self._files.project.find_module(dotted, level, statement.path)
        return path if path and path.suffix == ".py" else None

    def _constructor(self, cls: Site) -> list[Site]:
        if found := [each for each in _methods(self._files.of(cls), "__init__") if class_of(each) == cls]:
            return found
        raise Unseen


def parameters_of(function: Site) -> list[Site]:
    """Those that a call fills by position, in order, and then the others. A method's object is not one."""
    listed = child(function, "params")
    static = any("staticmethod" in tokens(each) for each in children(function, "decorators"))
    found = [
        each for group in ("posonly_params", "params", "kwonly_params") for each in children(listed, group)
    ]
    return found[bool(class_of(function)) and not static :]


def given_for(parameter: Site, function: Site, call: Site) -> Site | None:
    """The argument that a call gives for a parameter, or else its default."""
    parameters = parameters_of(function)
    if parameter not in parameters or any(field(each, "star") for each in children(call, "args")):
        raise Unseen
    by_name = parameter in children(child(function, "params"), "kwonly_params")
    given = argument(call, None if by_name else parameters.index(parameter), child(parameter, "name").text)
    return given or (child(parameter, "default") if field(parameter, "default") else None)


def results_of(function: Site) -> list[Site]:
    """What the function returns."""
    exits = (each for each in inwards(function) if kind(each) == "Return" and function_of(each) == function)
    return [child(each, "value") for each in exits if field(each, "value")]


def _methods(file: File, name: str) -> list[Site]:
    named = (each.parent for each in file.named(name) if is_field(each, "FunctionDef", "name"))
    return [each for each in named if each and class_of(each)]


def _is_plain(decorator: Site) -> bool:
    return any(word in _PLAIN_DECORATORS for word in tokens(decorator))
