"""`target-as-feature`: leave the target out where the features are taken from the frame."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from dataclasses import field as default

from mlmistakes_lint.api import (
    Call,
    Edit,
    Fit,
    Fix,
    Flow,
    Mention,
    Prediction,
    Site,
    Unseen,
    Use,
    Uses,
    load_of,
    uses_of,
    without_item,
)
from mlmistakes_lint.sources.syntax import (
    attribute_of,
    callee_name,
    child,
    children,
    is_target,
    keys_of,
    kind,
    method_of,
    name_of,
    positional,
    receiver_of,
    string_of,
    target_of,
    unpacked,
)

from .changes import columns
from .changes.reading import may_change
from .offering import fix_of, only, present, repair, require

_CONVERSIONS = ("copy", "to_numpy", "astype", "fillna", "select_dtypes")
_STEPS = ("fit_transform", "transform", "get_dummies")
_MOST_CALLS = 100
"""Each costs a search through the file."""


@repair
def drop_target(flow: Flow, name: Hashable, fits: Sequence[Fit]) -> Fix:
    """`fits` all have the target among their features. What they predict on must lose it too."""
    uses, loads = uses_of(flow), [load_of(dataset) for fit in fits for dataset in fit.features.rows.datasets]
    require(isinstance(name, str), not any(load and load.name.startswith("polars.") for load in loads))
    mentions = [each.site for each in flow.all(Mention) if each.name == name]
    # An unassigned `drop` may be the cause, and has its own repair.
    idle = {call.site for call in flow.calls(".drop") if call.use != "kept" and "inplace" not in call.kwargs}
    require(not any(fit.watched for fit in fits), idle.isdisjoint(mentions))
    calls = [fit.call for fit in fits] + [each.call for each in flow.all(Prediction) if each.fit in fits]
    require(len(calls) <= _MOST_CALLS)
    search = _Search(uses, str(name), mentions)
    edits = [search.features_of(present(call)) for call in dict.fromkeys(calls)]
    for site in {present(call).site for call in calls}:
        passes = [each for each in calls if each and each.site == site]
        require(
            len({each.at.callers for each in passes})
            == len({each.at.callers for each in uses.calls_at(site)})
        )
        require(uses.every_call_is_seen(passes, since=next(iter(loads), None)))
    columns.require_bearable(uses, search.changed, [str(name)], gone=True)
    return fix_of(f"Leave `{name}` out of the features", edits)


@dataclass
class _Search:
    """Goes back from a model's input, through assignments, to the place where the columns are chosen."""

    uses: Uses
    target: str
    mentions: list[Site]
    changed: list[Use] = default(default_factory=list)
    """The expressions that lose the column."""

    def features_of(self, call: Call) -> Edit:
        return self._back_from(present(call.arg_site(0 if call.receiver else 1, "X", "x")))

    def _back_from(self, site: Site) -> Edit:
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
        if kind(site) == "Subscript":
            return self._take_from_list(only(keys_of(site)))
        raise Unseen

    def _is_frame(self, variable: Site) -> bool:
        """Whether the code reads the target from this variable, as it is here."""
        seen = self.uses.variable(variable).bindings_seen_by
        frames = (child(each, "value") for each in self.mentions if kind(each) in ("Subscript", "Attribute"))
        return any(
            each.text == variable.text
            and each.path == variable.path
            and seen(each) == seen(variable)
            and self.uses.variable(each) is self.uses.variable(variable)
            for each in frames
        )

    def _through(self, variable: Site) -> Edit:
        binding = only(self.uses.variable(variable).bindings_seen_by(variable))
        require(kind(binding.statement) == "Assign", self.uses.precedes(binding, variable))
        value = child(binding.statement, "value")
        if binding == target_of(value):
            return self._back_from(value)
        names = unpacked(value)
        if kind(value) == "Tuple":
            require(len(names) == len(children(value, "elements")))
            return self._back_from(child(children(value, "elements")[names.index(binding)], "value"))
        require(
            callee_name(value) == "train_test_split",
            binding in names,
            len(names) == 2 * len(positional(value)),
        )
        return self._back_from(positional(value)[names.index(binding) // 2])

    def _extend(self, frame: Site) -> Edit:
        if kind(frame.parent) in ("Assign", "Element"):  # Two names for one frame would become two frames.
            changes = filter(may_change, self.uses.ends(self.uses.holders(frame)))
            require(all(self.uses.precedes(each.site, frame) for each in changes))
        self.changed.append(Use(frame))
        return frame.after(f".drop(columns=[{self._literal()}])")

    def _add_to_drop(self, site: Site) -> Edit:
        call = present(next(iter(self.uses.calls_at(site)), None))
        require("columns" in call.kwargs or call.constant(1, "axis") in (1, "columns"))
        self.changed.append(Use(site))
        names = call.arg_site(0, "columns", "labels")
        if names and string_of(names):
            return names.replace(f"[{names.text}, {self._literal()}]")
        if names and kind(names) == "List" and (items := children(names, "elements")):
            return items[-1].after(f", {self._literal()}")
        return site.after(f".drop(columns=[{self._literal()}])")

    def _take_from_list(self, names: Site) -> Edit:
        listed = only(self.uses.sources(Use(names))).site
        require(kind(listed) == "List")
        for end in self.uses.ends([Use(listed)]):
            require(kind(end.site.parent) == "Index")
            selection = present(present(present(end.site.parent).parent).parent)
            require(not is_target(selection))
            self.changed.append(end.at(selection))
        items = children(listed, "elements")
        return present(
            without_item(
                items, only(each for each in items if string_of(child(each, "value")) == self.target)
            )
        )

    def _literal(self) -> str:
        """The target's name in the quotes that the code gives it."""
        double = any(f'"{self.target}"' in each.text for each in self.mentions)
        return f'"{self.target}"' if double else repr(self.target)
