"""Pretrained tokenizers and text encoders: the rows that they give, and which token they pad with."""

import re
from collections.abc import Mapping
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.networks import Padded
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.deep_learning.observers import after
from mlmistakes_lint.libraries.deriving import as_data, has_rows
from mlmistakes_lint.libraries.handlers import method
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.columns import Column, Columns
from mlmistakes_lint.values.kinds import Data, Map, key_of

PAD_TOKEN = ("pad_token", "pad_token_id")
_ENCODINGS = ("input_ids", "attention_mask", "token_type_ids")
_ENCODER = re.compile(
    r"transformers\..*Tokenizer(?:Fast)?\.from_pretrained|sentence_transformers\.(?:.*\.)?SentenceTransformer"
)


class _Encoders(set[Value]):
    """They learn nothing from the texts, and give one row for each."""


def note_encoder(walk: Walker, made: Value, dotted: str) -> None:
    """See what a library's function or class has made."""
    if _ENCODER.fullmatch(dotted):
        walk.state(_Encoders).add(made)


@method("__call__ encode encode_plus batch_encode_plus", Data, first=True)
def _encoded(walk: Walker, call: Call, encoder: Data) -> Value | None:
    if encoder not in walk.state(_Encoders):
        return None
    texts = as_data(walk, call.arg(0, "text", "sentences"), call.site)
    if texts.unknown or not has_rows(texts.table):
        return None
    table = texts.table.having(Columns({}, Column(marks=texts.table.columns.marks, form=None)))
    if call.last_name == "encode":
        return Data(table, "array")
    return Map({name: Data(table, "array") for name in _ENCODINGS}, name=f"#{call.time}")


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
