"""What the repairs ask of the record."""

from collections.abc import Iterable

from mlmistakes_lint.api import Call, Edit, Event, Fix, Flow, Site, Table, query

WITHOUT_TRANSFORM = frozenset("TSNE MDS SpectralEmbedding".split())
"""These place only the rows that they are fitted on."""


@query
def calls_by_site(flow: Flow) -> dict[Site, list[Call]]:
    found: dict[Site, list[Call]] = {}
    for call in flow.all(Call):
        found.setdefault(call.site, []).append(call)
    return found


def call_behind(flow: Flow, event: Event) -> Call | None:
    """The call during which the event happened."""
    calls = reversed(calls_by_site(flow).get(event.site, []))
    return next((call for call in calls if call.time <= event.time), None)


def same_columns(first: Table, second: Table) -> bool | None:
    """None if the record cannot tell."""
    one, other = first.columns, second.columns
    if one.rest and other.rest:
        return None
    if one.rest or other.rest:
        return False
    names = [[name if isinstance(name, str) else None for name in each.named] for each in (one, other)]
    return False if names[0] != names[1] else None if None in names[0] else True


def fix_of(title: str, edits: Iterable[Edit | None]) -> Fix | None:
    """None if any of the edits cannot be made."""
    wanted = list(dict.fromkeys(edits))
    made = tuple(edit for edit in wanted if edit)
    return Fix(title, made) if made and len(made) == len(wanted) else None
