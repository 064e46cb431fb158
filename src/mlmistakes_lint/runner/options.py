"""What the caller asks for. It overrides the settings."""

from collections.abc import Iterable
from dataclasses import dataclass

from mlmistakes_lint.findings import Confidence


@dataclass(frozen=True, slots=True)
class Options:
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    force_exclude: bool = False
    read_data: bool = False
    jobs: int | None = None
    """The most worker processes to start. None: check in this process."""
    cache: bool = False
    min_confidence: Confidence | None = None
    fixes: bool = True
    """Whether to work out the findings' fixes."""


def words(given: str | Iterable[str]) -> tuple[str, ...]:
    """Rule names from one or more comma-separated lists."""
    lists = [given] if isinstance(given, str) else given
    return tuple(word for each in lists for word in each.replace(",", " ").split())
