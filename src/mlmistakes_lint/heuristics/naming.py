"""What names suggest. This is evidence only where the flow has none."""

import re
from collections.abc import Hashable
from functools import lru_cache

from mlmistakes_lint.values.rows import Role

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ROLES: dict[Role, re.Pattern[str]] = {
    "train": re.compile(r"(x|y|df)?(train|training|trn)(x|y|df|data|set|loader)?"),
    "validation": re.compile(r"(x|y|df)?(val|valid|validation)(x|y|df|data|set|loader)?"),
    "test": re.compile(r"(x|y|df)?(test|testing|tst|holdout)(x|y|df|data|set|loader)?"),
}
_DATES = frozenset("date dates datetime timestamp dteday ds".split())
_PERIODS = frozenset("time year month week day period quarter season hour".split())
_ATTRIBUTES = frozenset("birth born dob built release released expiry founded publication".split())
_ENTITIES = frozenset(
    """patient subject participant user customer client person speaker session match game player engine
    unit machine trial student account household driver recording video lesion animal member
    athlete institution""".split()
)
_MEASURED = frozenset("patient subject subj participant speaker recording video session".split())
_FRAMES = frozenset(["df", "dataframe", "frame"])
_IDENTIFYING = frozenset("id no nr nbr num number name code key".split())
_ROW_IDENTIFIERS = frozenset("id uuid guid rowid rownumber passengerid".split())


@lru_cache(maxsize=8192)
def words(name: Hashable) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name)) if isinstance(name, str) else ()


@lru_cache(maxsize=8192)
def role_of(name: str) -> Role | None:
    """What `X_test` or `train.csv` is for; None for `train_test` and for names that do not say."""
    roles = [role for role, pattern in _ROLES.items() if any(map(pattern.fullmatch, words(name)))]
    return roles[0] if len(roles) == 1 else None


def is_date(name: Hashable) -> bool:
    """A column that places its row in time."""
    found = words(name)
    return (not _DATES.isdisjoint(found) or found == ("time",)) and not is_date_attribute(name)


def is_date_attribute(name: Hashable) -> bool:
    """A date that describes the row's subject, such as a birthday."""
    return not _ATTRIBUTES.isdisjoint(words(name))


def is_period(name: Hashable) -> bool:
    """A date, or a unit of time such as `year`."""
    found = words(name)
    return is_date(name) or (len(found) == 1 and found[0] in _PERIODS)


def is_entity(name: Hashable) -> bool:
    """A column that says whose row this is: `patient_id`, `subject`, `GameId`."""
    found = words(name)
    if len(found) == 1:
        return found[0].removesuffix("id") in _ENTITIES
    return len(found) > 1 and found[-2] in _ENTITIES and found[-1] in _IDENTIFYING


def measured_entity(loop: str) -> str | None:
    """Whom a loop goes over, if it is someone who is measured many times: `for path in subject_files`."""
    item, _, collection = loop.partition("for ")[2].partition(" in ")
    several = words(re.split(" if | for ", collection)[0])
    named = [
        *words(item),
        *(word.removesuffix("s") for word in several if several != (word,) or word.endswith("s")),
    ]
    return next((word for word in named if word in _MEASURED), None)


def is_row_identifier(name: Hashable) -> bool:
    """A column that numbers the rows, whatever they are about: `Id`, `row_id`."""
    return "".join(words(name)) in _ROW_IDENTIFIERS


def is_identifier(name: Hashable) -> bool:
    """A column that identifies something: a row, or an entity that many rows share."""
    return is_row_identifier(name) or words(name)[-1:] == ("id",)


def is_frame(name: Hashable) -> bool:
    """A variable that holds a frame: `df`, `train_frame`."""
    return not _FRAMES.isdisjoint(words(name)[-1:])


def said_by(name: str, role: Role) -> str:
    """The guess that a name makes, in words."""
    shown = name.replace("\0", "*")
    return f"`{shown}` holds {'training' if role == 'train' else role} rows, as its name says"
