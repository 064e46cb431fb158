"""A search of a graph that remembers its answers, so that many searches cost little more than one."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def leads_to(
    start: T, is_goal: Callable[[T], object], successors: Callable[[T], Iterable[T]], known: dict[T, bool]
) -> bool:
    """Whether a goal is the start or lies beyond it. `known` holds earlier answers, and gets new ones."""
    if start in known:
        return known[start]
    came_from: dict[T, T | None] = {start: None}
    pending = deque([start])
    while pending:
        current = pending.popleft()
        if known.get(current) or is_goal(current):
            link: T | None = current
            while link is not None:
                known[link] = True
                link = came_from[link]
            return True
        for each in successors(current):
            if each not in came_from and known.get(each) is not False:
                came_from[each] = current
                pending.append(each)
    known.update(dict.fromkeys(came_from, False))
    return False
