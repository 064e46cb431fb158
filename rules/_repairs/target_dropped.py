"""`target-as-feature`: leave the target out where the features are taken from the frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from mlmistakes_lint.api import Call, Edit, Fit, Fix, Flow, Mention, Prediction, Site, load_of, without_item

from .record import calls_by_site, fix_of
from .syntax import (
    attribute_of,
    child,
    children,
    field,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    root_of,
    string_of,
    tokens,
    unpacked,
)
from .variables import is_target, program_of, rebound, uses

_CONVERSIONS = ("copy", "to_numpy", "astype", "fillna", "select_dtypes")
_STEPS = ("fit_transform", "transform", "get_dummies")
_MOST_CALLS = 100
"""Each costs a search through the file."""


def drop_target(flow: Flow, name: Hashable, fits: Sequence[Fit]) -> Fix | None:
    """`fits` all have the target among their features. What they predict on must lose it too."""
    loads = [load_of(dataset) for fit in fits for dataset in fit.features.rows.datasets]
    if not isinstance(name, str) or any(load and load.name.startswith("polars.") for load in loads):
        return None
    mentions = [each for each in flow.all(Mention) if each.name == name]
    idle = {call.site for call in flow.calls(".drop") if call.use != "kept" and "inplace" not in call.kwargs}
    if any(fit.watched for fit in fits) or any(each.site in idle for each in mentions):
        return None  # An unassigned `drop` is the cause, and has its own repair.
    calls = [fit.call for fit in fits] + [each.call for each in flow.all(Prediction) if each.fit in fits]
    if len(calls) > _MOST_CALLS:
        return None
    search = _Search(flow, name, [each.site for each in mentions])
    edits = [search.features_of(call) if call else None for call in dict.fromkeys(calls)]
    return fix_of(f"Leave `{name}` out of the features", edits)


@dataclass
class _Search:
    """Goes back from a model's input, through assignments, to the place where the columns are chosen."""

    flow: Flow
    target: str
    mentions: list[Site]

    def features_of(self, call: Call) -> Edit | None:
        site = call.arg_site(0 if call.receiver else 1, "X", "x")
        return self._back_from(site) if site else None

    def _back_from(self, site: Site) -> Edit | None:
        if name_of(site):
            return self._extend(site) if self._is_frame(site) else self._through(site)
        if attribute_of(site) == "values":
            return self._back_from(child(site, "value"))
        if method_of(site) in _CONVERSIONS:
            return self._back_from(receiver_of(site))
        if method_of(site) in _STEPS and positional(site):
            return self._back_from(positional(site)[0])
        if method_of(site) == "drop":
            return self._add_to_drop(site)
        if kind(site) == "Subscript" and len(field(site, "slice")) == 1:
            index = child(children(site, "slice")[0], "slice")
            return self._take_from_list(child(index, "value")) if kind(index) == "Index" else None
        return None

    def _is_frame(self, variable: Site) -> bool:
        """Whether the code reads the target from this variable, as it is here."""
        program = program_of(self.flow)
        for read in self.mentions:
            if kind(read) in ("Subscript", "Attribute") and name_of(child(read, "value")) == variable.text:
                if read.statement == variable.statement:
                    return True
                for first, second in ((read, variable), (variable, read)):
                    passed = program.between(first, second)
                    if passed is not None and not rebound([variable], [first.statement, *passed]):
                        return True
        return False

    def _through(self, variable: Site) -> Edit | None:
        program = program_of(self.flow)
        assignment = program.definition(variable)
        if assignment is None:
            return None
        value = child(assignment, "value")
        names = [each.text for each in unpacked(value)] or [variable.text]
        later = [use for name in names for use in program.later_uses(name, assignment)]
        if any(root_of(each) in later for each in self.mentions):
            return None
        if len(names) > 1:
            is_split = any(call.site == value for call in self.flow.calls("sklearn.train_test_split"))
            inputs = positional(value) if is_split else []
            index = names.index(variable.text) // 2
            return self._back_from(inputs[index]) if len(names) == 2 * len(inputs) else None
        if name_of(value):  # Two names for one frame would become two frames.
            passed = program.between(assignment, variable) or []
            if any(_is_altered(use) for use in uses(value.text, passed)):
                return None
        return self._back_from(value)

    def _extend(self, frame: Site) -> Edit | None:
        """Code that labels the features with the frame's own columns would be left one too many."""
        later = program_of(self.flow).later_uses(frame.text, frame)
        if any(attribute_of(use.parent) == "columns" for use in later):
            return None
        return frame.after(f".drop(columns=[{self._literal()}])")

    def _add_to_drop(self, site: Site) -> Edit | None:
        call = next(iter(calls_by_site(self.flow).get(site, [])), None)
        if call is None or not ("columns" in call.kwargs or call.constant(1, "axis") in (1, "columns")):
            return None
        names = call.arg_site(0, "columns", "labels")
        if names and string_of(names):
            return names.replace(f"[{names.text}, {self._literal()}]")
        if names and kind(names) == "List" and (items := children(names, "elements")):
            return items[-1].after(f", {self._literal()}")
        return site.after(f".drop(columns=[{self._literal()}])")

    def _take_from_list(self, names: Site) -> Edit | None:
        if name_of(names):
            program = program_of(self.flow)
            assignment = program.definition(names)
            if assignment is None or not all(
                map(_picks_features, program.later_uses(names.text, assignment))
            ):
                return None
            names = child(assignment, "value")
        items = children(names, "elements") if kind(names) == "List" else []
        found = [item for item in items if string_of(child(item, "value")) == self.target]
        return without_item(items, found[0]) if len(found) == 1 else None

    def _literal(self) -> str:
        """The target's name in the quotes that the code gives it."""
        double = any(f'"{self.target}"' in each.text for each in self.mentions)
        return f'"{self.target}"' if double else repr(self.target)


def _is_altered(use: Site) -> bool:
    return (use.parent is not None and is_target(use.parent)) or "inplace" in tokens(use.statement)


def _picks_features(use: Site) -> bool:
    """`frame[names]` is read, and does not become the frame that the target is read from."""
    statement = tokens(use.statement)
    return kind(use.parent) == "Index" and statement[:3] != [statement[0], "=", statement[0]]
