"""What names suggest. This is evidence only where the flow has none."""

import re
from collections.abc import Hashable
from functools import lru_cache

from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.sources.syntax import is_field
from mlmistakes_lint.values.confidence import Guess
from mlmistakes_lint.values.rows import Role

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ROLES: dict[Role, re.Pattern[str]] = {
    "train": re.compile(r"(x|y|df)?(train|training|trn)(x|y|df|(data)?(set|loader)|data)?"),
    "validation": re.compile(r"(x|y|df)?(val|valid|validation)(x|y|df|(data)?(set|loader)|data)?"),
    "test": re.compile(r"(x|y|df)?(test|testing|tst|holdout)(x|y|df|(data)?(set|loader)|data)?"),
}
_DATES = frozenset("date dates datetime timestamp dteday ds".split())
_PERIODS = frozenset("time year month week day period quarter season hour".split())
_ATTRIBUTES = frozenset("birth born dob built release released expiry founded publication".split())
_ENTITIES = frozenset(
    """patient subject participant user customer client person speaker session match game player engine
    unit machine trial student account household driver recording video lesion animal member
    athlete institution""".split()
)
_MEASURED = frozenset("patient subject subj participant speaker recording video session trial".split())
_TRIED = frozenset("model classifier clf regressor estimator algorithm params seed".split())
_CHANGING = frozenset(
    """fit train eval adapt compile step optimize run build prepare setup load set add append extend insert
    pop remove update sort reverse clear setdefault""".split()
)
_TEXTS = frozenset(
    """word char character letter vocab vocabulary token tag text corpus label classe category categorie
    intent""".split()
)
_FRAMES = frozenset(["df", "dataframe", "frame"])
_IDENTIFYING = frozenset("id no nr nbr num number name code key".split())
_ROW_IDENTIFIERS = frozenset("id uuid guid rowid rownumber passengerid".split())
_GOODS = frozenset("store shop item product ticker symbol".split())
_KINDS = _GOODS | frozenset("category class type kind region city country state zone brand".split())
_OCCASIONS = frozenset("index day era stay visit admission encounter episode run sensor well".split())
_RECOMMENDED = frozenset("rating ratings movie item song book isbn anime".split())
_CONSUMERS = ("user", "customer")
_OFTEN_UNIQUE = (*_CONSUMERS, "client", "account", "member", "student", "person", "player")


@lru_cache(maxsize=8192)
def words(name: Hashable) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name)) if isinstance(name, str) else ()


@lru_cache(maxsize=8192)
def role_of(name: str) -> Role | None:
    """What `X_test` or `train.csv` is for; None for `train_test` and for names that do not say."""
    roles = [role for role, pattern in _ROLES.items() if any(map(pattern.fullmatch, words(name)))]
    return roles[0] if len(roles) == 1 else None


def role_of_variable(name: str, site: Site) -> Role | None:
    """What a name that is bound at the site is for. In `for val in ...` it is short for "value"."""
    is_item = name == "val" and any(is_field(site, loop, "target") for loop in ("For", "CompFor"))
    return None if is_item else role_of(name)


def may_be_a_value(name: str, training: str) -> bool:
    """Whether `edge_val` may be short for "value": it is no counterpart of this name for training rows."""
    *stem, last = words(name) or ("",)
    return last == "val" and not set(stem) <= set(words(training))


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


def is_price(name: Hashable) -> bool:
    """A market's closing price: `Close`, `Adj Close`."""
    return words(name) in (("close",), ("adj", "close")) and not any(map(str.isdigit, str(name)))


def is_own_group(name: Hashable) -> bool:
    """A column whose groups come whole with new data, so that training rows have no value to offer for
    them: a date, a patient. Those of a category, such as a class of ticket, recur."""
    identifies = is_identifier(name) and _KINDS.isdisjoint(words(name))
    return is_date(name) or is_entity(name) or identifies or not _OCCASIONS.isdisjoint(words(name)[-1:])


def has_a_history(name: Hashable) -> bool:
    """A column whose value recurs over time: a customer, a product, a month."""
    return not _GOODS.isdisjoint(words(name)[:1]) or is_entity(name) or is_identifier(name) or is_period(name)


def is_recommended(name: Hashable) -> bool:
    """A column of a recommender's data: `movie_id`, `rating`."""
    return not _RECOMMENDED.isdisjoint(words(name))


def is_consumer(name: Hashable) -> bool:
    """A column of those whom a recommender serves. It is meant to be tested on ones that it knows."""
    return "".join(words(name)).startswith(_CONSUMERS)


def is_often_unique(name: Hashable) -> bool:
    """A column whose values are as often counted to check that none repeats."""
    return "".join(words(name)).startswith(_OFTEN_UNIQUE)


def looped_entity(loop: Site) -> str | None:
    """Whom a loop goes over, if it is someone who is measured many times: `for path in subject_files`."""
    item, _, collection = loop.brief.partition("for ")[2].partition(" in ")
    names = map(words, re.findall(r"\w+", re.split(" if | for ", collection)[0]))
    several = (word for name in names for word in name if len(name) > 1 or word.endswith("s"))
    named = [*words(item), *(word.removesuffix("s") for word in several)]
    return next((word for word in named if word in _MEASURED), None)


def loops_over_settings(loop: Site) -> bool:
    """Each pass tries another model or setting on the same rows: `for model in models`."""
    item = loop.brief.partition("for ")[2].partition(" in ")[0]
    return not _TRIED.isdisjoint(words(item))


def is_row_identifier(name: Hashable) -> bool:
    """A column that numbers the rows, whatever they are about: `Id`, `row_id`."""
    return "".join(words(name)) in _ROW_IDENTIFIERS


def is_identifier(name: Hashable) -> bool:
    """A column that identifies something: a row, or an entity that many rows share."""
    return is_row_identifier(name) or words(name)[-1:] == ("id",)


def is_frame(name: Hashable) -> bool:
    """A variable that holds a frame: `df`, `train_frame`."""
    return not _FRAMES.isdisjoint(words(name)[-1:])


def is_class(name: str) -> bool:
    """A class, as Python's conventions spell one: `PredefinedSplit`."""
    return name[:1].isupper() and name.isalnum() and not name.isupper()


def said_by(name: str, role: Role) -> str:
    """The guess that a name makes, in words."""
    shown = name.replace("\0", "*")
    return f"`{shown}` holds {'training' if role == 'train' else role} rows, as its name says"


def taken(site: Site, name: Hashable, what: str) -> Guess:
    """The guess that a column does something, because of what it is called."""
    return Guess(site, f"`{name}` {what}, as its name says")


def is_classifier(name: str) -> bool:
    """A class whose `predict` gives classes, by the custom of scikit-learn."""
    return words(name)[-1:] == ("classifier",)


def says_change(method: str) -> bool:
    """A method that changes its object: `fit_transform`, `append`, `set_params`."""
    return not _CHANGING.isdisjoint(words(method)[:2]) and method not in ("sort_values", "sort_index")


def registers(decorator: str) -> bool:
    """A decorator that is there to enter its function or class in a registry."""
    return mentions_a_registry(decorator.partition("(")[0])


def mentions_a_registry(code: str) -> bool:
    return "regist" in code.lower()


def calls_a_test(call: Site) -> bool:
    """A call of `test`, `trainer.test` or `test_model`."""
    return role_of(call.brief.partition("(")[0].rpartition(".")[2]) == "test"


def calls_an_evaluation(call: Site) -> bool:
    """A call of `validate`, `self.evaluate` or `val_epoch`."""
    name = call.brief.partition("(")[0].rpartition(".")[2]
    return role_of(name) == "validation" or not {"validate", "evaluate", "eval"}.isdisjoint(words(name))


def speaks_of_text(*places: Site) -> bool:
    """The code there names things that are strings: `vocab`, `tags`."""
    return any(word.removesuffix("s") in _TEXTS for place in places for word in words(place.brief))


def is_label_file(name: str) -> bool:
    """`test_labels.npy`, which goes with some features and is no set by itself."""
    return "." in name and not {"label", "labels"}.isdisjoint(words(name.rpartition("/")[2]))
