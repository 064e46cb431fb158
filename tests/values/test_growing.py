"""A mapping's versions share their entries, and yet each stays what it was."""

import random

from mlmistakes_lint.values.growing import shared, union_of, with_entry


def test_every_version_equals_a_copied_dict():
    chance = random.Random(0)
    versions = [({}, {})]
    for number in range(600):
        mapping, copied = versions[-1] if chance.random() < 0.95 else chance.choice(versions[-8:])
        key = number if chance.random() < 0.9 else chance.randrange(number + 1)
        mapping = shared(mapping) if chance.random() < 0.02 else mapping
        versions.append((with_entry(mapping, key, (number,)), {**copied, key: (number,)}))
    assert len(versions[-1][0]) > 200
    chance.shuffle(versions)
    for mapping, copied in versions:
        assert list(mapping.items()) == list(copied.items())
        assert list(mapping.values()) == list(copied.values())
        assert [mapping.get(key) for key in range(0, 600, 7)] == [copied.get(key) for key in range(0, 600, 7)]
        assert union_of(mapping, frozenset) == {number for (number,) in copied.values()}
