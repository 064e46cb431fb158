"""Which token a tokenizer pads with."""

from collections.abc import Mapping
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.networks import Padded
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Data, Map, key_of

PAD_TOKEN = ("pad_token", "pad_token_id")


def note_padding(walk: Walker, tokenizer: Value, token: Value, site: Site) -> None:
    if isinstance(tokenizer, Data):
        ends = [tokenizer.members.get(name) for name in ("eos_token", "eos_token_id")]
        with_end = any(end and key_of(end) == key_of(token) for end in ends)
        walk.record(Padded(walk.at(site), tokenizer, with_end))


@after(".add_special_tokens transformers.from_pretrained")
def _special_tokens(walk: Walker, call: Call, result: Value) -> None:
    tokenizer, first = call.receiver or result, call.arg(0, "special_tokens_dict")
    tokens: Mapping[Any, Value] = first.entries if isinstance(first, Map) else call.kwargs
    if isinstance(tokenizer, Data) and "eos_token" in tokens:
        walk.journal.write(tokenizer, tokenizer.members, "eos_token", tokens["eos_token"])
    if "pad_token" in tokens:
        note_padding(walk, tokenizer, tokens["pad_token"], call.site)
