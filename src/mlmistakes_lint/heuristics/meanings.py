"""What the names of columns, files, folders and options say about what they hold."""

import re
from collections.abc import Hashable, Sequence
from pathlib import Path

from mlmistakes_lint.heuristics.naming import is_entity, is_identifier, is_row_identifier, words
from mlmistakes_lint.sources.source import Source

_FREE_TEXT = frozenset("name fullname surname description comment comments text email address url".split())
_NUMEROUS = frozenset("user customer client patient order transaction session account loan invoice".split())
"""Unlike shops or regions, there are nearly as many of these as rows."""
_COUNTERS = frozenset("unnamed index idx rownum rowno serialno sno slno srno".split())
_PEOPLE = frozenset("patient subject participant user customer person speaker player athlete".split())
_PLAIN_DATES = frozenset("date datetime timestamp time dteday ds day month utc".split())
_AMOUNTS = frozenset(
    """price prices saleprice cost costs salary wage income sales revenue profit charges rent value spend
    demand count cnt load consumption energy power population volume area distance duration cases""".split()
)
_ONE_UNIT = frozenset("iris sepal petal digit digits pixel lat lon lng latitude longitude sonar".split())
_REPEATS = frozenset("lag day week month year band channel gene return".split())
_PREPARED = frozenset(
    "scaled normalized normalised norm standardized processed preprocessed cleaned embeddings".split()
)
_SIZES = frozenset("units unit neurons neuron hidden layers nodes width".split())
_FEWER = frozenset(
    """sample samples subsample subset nrows rows limit frac fraction head debug quick fast smoke small tiny
    mini dev dry toy""".split()
)
_LESSON = re.compile(
    r"(?i)(?:ch|chapter|section|lesson|lecture|day|week)[ _-]?\d|(?:example|tutorial|demo)s$|howto"
)
_NUMBERED = re.compile(r"(?i)(?:part|step)?[ _-]?(\d\d?)(?![\da-z])")
_PERSONAL = re.compile(r"(?:/home/|/Users/|[A-Za-z]:/+[Uu]sers/+|/mnt/[a-z]/Users/)([^/\0]+)/|[A-Za-z]:/")
_SHARED_ACCOUNTS = frozenset("jovyan jupyter ubuntu runner ec2-user sagemaker-user vscode app Shared".split())
"""Home folders that are the same on every copy of an image."""


def is_free_text(name: Hashable) -> bool:
    """`Name`, `job_description`."""
    return "".join(words(name)) in _FREE_TEXT or words(name)[-1:] in (("description",), ("text",))


def is_nearly_unique(name: Hashable) -> bool:
    """A column with a value of its own for nearly each row: free text, `Id`, `customer_id`."""
    found = words(name)
    numerous = len(found) == 2 and found[0] in _NUMEROUS and found[1] in ("id", "name")
    return numerous or is_free_text(name) or is_row_identifier(name)


def numbers_rows(name: Hashable) -> bool:
    """`Id`, or a saved index."""
    return is_row_identifier(name) or "".join(words(name)) in _COUNTERS


def names_identifier(name: Hashable) -> bool:
    """`Id`, `order_id`, `invoice_no`, or a saved index."""
    found = words(name)
    numbered = len(found) > 1 and found[-1] in ("no", "nr", "number", "key", "uuid")
    return (
        numbered
        or numbers_rows(name)
        or is_identifier(name)
        or (is_entity(name) and found[-1].endswith("id"))
    )


def is_one_entity(name: Hashable) -> bool:
    """`patient` or `engine_id`. A bare `engine` may as well be a kind of one."""
    found = words(name)
    return is_entity(name) and (len(found) > 1 or found[0].endswith("id") or found[0] in _PEOPLE)


def is_plain_date(name: Hashable) -> bool:
    """`date`, unlike `signup_date`: customers who are listed by that are no series."""
    return _PLAIN_DATES.issuperset(words(name))


def is_amount(name: Hashable) -> bool:
    """A column whose values are far from one, as a price's are and a rating's are not."""
    return not _AMOUNTS.isdisjoint(words(name))


def share_a_unit(file: str | None, columns: Sequence[Hashable]) -> bool:
    """`latitude` and `longitude`, or `lag1` and `lag2`; `x1` and `x2` could be anything."""
    stems = {str(name).rstrip("0123456789") for name in columns}
    repeated = len(stems) == 1 and not _REPEATS.isdisjoint(words(*stems))
    return repeated or any(not _ONE_UNIT.isdisjoint(words(name)) for name in (file, *columns))


def is_prepared(file: str | None) -> bool:
    """A file that an earlier step has cleaned or scaled."""
    return not _PREPARED.isdisjoint(words(file))


def holds_pictures(source: Hashable) -> bool:
    return "mnist" in words(source)


def is_layer_size(setting: str) -> bool:
    """`units`, `n_hidden`; not `hidden_activation`."""
    return not _SIZES.isdisjoint(words(setting)) and "activation" not in words(setting)


def is_learning_rate(setting: str) -> bool:
    return "lr" in words(setting) or {"learning", "rate"} <= set(words(setting))


def asks_for_fewer_rows(option: str) -> bool:
    """`--sample`, `--debug`."""
    return not _FEWER.isdisjoint(words(option))


def is_lesson(file: Path) -> bool:
    """A chapter of a course, or one of a library's examples, shows a technique and decides nothing."""
    return any(map(_LESSON.match, file.parts[-3:]))


def continues_a_series(file: Path) -> bool:
    """The file is numbered, and not the first. A numbered folder may be a project of its own."""
    numbered = _NUMBERED.match(file.name)
    return numbered is not None and int(numbered[1]) > 1


def personal_folder(path: str, source: Source) -> str | None:
    """The home folder or drive that a path is in. One that is built from `__file__` is anybody's."""
    found = _PERSONAL.match(path)
    if not found or found[1] in _SHARED_ACCOUNTS:
        return None
    own = source.path.as_posix().startswith(found[0])
    return found[0] if not own or found[0] in re.sub(r"\\+", "/", source.code) else None
