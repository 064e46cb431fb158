"""Hugging Face `datasets`. A dataset is a frame; a dict holds splits."""

import re
from collections.abc import Hashable
from typing import TypeGuard

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.inputs import Augmented, Served
from mlmistakes_lint.heuristics.naming import role_of
from mlmistakes_lint.interpreter.calls import invoke
from mlmistakes_lint.interpreter.objects import Bound, Function
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.dataframes.combining import stacked
from mlmistakes_lint.libraries.dataframes.indexing import drop_columns, select_columns, write_columns
from mlmistakes_lint.libraries.dataframes.row_selection import select_rows
from mlmistakes_lint.libraries.deriving import along_columns, as_data, derived, only, side_by_side
from mlmistakes_lint.libraries.dialects import replay
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.bundled import loaded_once
from mlmistakes_lint.libraries.polars.lazy_expressions import Expression
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import (
    NONE,
    Const,
    Data,
    Map,
    Number,
    Seq,
    Slice,
    key_of,
    marks_in,
    text_of,
)
from mlmistakes_lint.values.rows import Dataset
from mlmistakes_lint.values.table import Table, of_type

_SAME = "set_format cast_column class_encode_column flatten_indices"


def _dataset(call: Call, table: Table) -> Data:
    return Data(table.knowing(Served(call.at)), "frame")


def is_dataset(data: Value) -> TypeGuard[Data]:
    return isinstance(data, Data) and data.kind == "frame" and bool(of_type(data.table.facts, Served))


def named_split(walk: Walker, call: Call, spelled: Hashable) -> Data:
    """`test`, `train[:80%]` or `train+validation`. Loading a split again gives the same rows."""
    if not isinstance(spelled, str):
        return _dataset(call, Table.of(Dataset(call.site, "file", load=call)))
    if "+" in spelled:
        return _dataset(
            call, stacked(call, [named_split(walk, call, each).table for each in spelled.split("+")])
        )
    name, _, share = spelled.strip().partition("[")
    source = [
        call.arg(0, "path"),
        call.arg(1, "name"),
        call.arg(None, "data_files"),
        call.arg(None, "data_dir"),
    ]
    dataset = Dataset(call.site, "file", role=role_of(name), load=call, source=f"{text_of(source[0])} {name}")
    table = Table.of(loaded_once(walk, ("hub", name, *(each and key_of(each) for each in source)), dataset))
    if share:
        start, _, stop = share.rstrip("]").partition(":")
        table = select_rows(walk, table, Slice(_bound(table, start), _bound(table, stop)), call.site)
    return _dataset(call, table)


def _bound(table: Table, spelled: str) -> Value | None:
    number = re.fullmatch(r"\s*(-?[0-9]{1,12})(%?)\s*", spelled)
    if number is None:
        return None
    return (
        Number(table.rows, int(number[1]) / 100 + (int(number[1]) < 0))
        if number[2]
        else Const(int(number[1]))
    )


@function("datasets.load_dataset")
def _load(walk: Walker, call: Call) -> Value:
    asked, files = call.arg(None, "split") or NONE, call.arg(None, "data_files")
    if isinstance(asked, Seq):
        return Seq.of(
            [named_split(walk, call, key_of(each)) for each in asked.parts()], exact=asked.items.exact
        )
    if asked is not NONE:
        return named_split(walk, call, key_of(asked))
    names = (
        files.entries if isinstance(files, Map) else ["train"] if files else ["train", "validation", "test"]
    )
    return Map({name: named_split(walk, call, name) for name in names})


@function("datasets.from_pandas datasets.from_polars datasets.from_dict datasets.from_list")
def _converted(walk: Walker, call: Call) -> Value:
    return _dataset(call, as_data(walk, call.arg(0, "df", "mapping"), call.site).table)


@function("datasets.DatasetDict")
def _splits(walk: Walker, call: Call) -> Value:
    given = call.arg(0)
    return Map({**(given.entries if isinstance(given, Map) else {}), **dict(call.kwargs.items())})


@function("datasets.concatenate_datasets datasets.interleave_datasets")
def _concatenated(walk: Walker, call: Call) -> Value | None:
    given = call.arg(0, "dsets", "datasets") or NONE
    tables = [as_data(walk, each, call.site).table for each in given.parts()]
    if not tables:
        return None
    return _dataset(call, side_by_side(tables) if along_columns(call, None) else stacked(call, tables))


@method(
    f"map filter shuffle remove_columns rename_column rename_columns select_columns with_format {_SAME}"
    " set_transform with_transform",
    Map,
)
def _each_split(walk: Walker, call: Call, splits: Map) -> Value | None:
    results: dict[Hashable, Value] = {}
    for name, data in splits.entries.items():
        done = isinstance(data, Data) and replay(walk, call.site, data, call.name, *call.args, **call.kwargs)
        results[name] = done or Data.new(call.site)
    return Map(results)


@method("map", Data, first=True)
def _map(walk: Walker, call: Call, data: Data) -> Value | None:
    """The function gets one example, or a batch, and gives the columns to add or replace."""
    if not is_dataset(data):
        return None
    action, table = call.arg(0, "function"), data.table
    example = Data(table._replace(grain="row"), "frame")
    given = invoke(walk, action, call.site, example) if isinstance(action, Function | Bound) else NONE
    result = Data(table.having(example.table.columns), "frame")
    if removed := call.arg(None, "remove_columns"):
        result.table = drop_columns(walk, result.table, removed, call.site)
    if isinstance(given, Map) and given.exact:
        for name, value in given.entries.items():
            write_columns(walk, result, [name], value, given.sites.get(name, call.site))
    elif given is not example:
        result.table = result.table.marked(marks_in(given))
    return result


@method("select", Data, first=True)
def _select(walk: Walker, call: Call, data: Data) -> Value | None:
    index = call.arg(0, "indices")
    if index is None or not is_dataset(data) or isinstance(index, Const | Expression):
        return None
    if any(isinstance(each, Expression) or isinstance(key_of(each), str) for each in index.parts()):
        return None
    return Data(select_rows(walk, data.table, index, call.site), "frame")


@method("filter shard", Data, first=True)
def _some_rows(walk: Walker, call: Call, data: Data) -> Value | None:
    """The test is not read, so two of them are taken to be two sides of a split."""
    picks_rows = call.name == ".shard" or isinstance(call.arg(0, "function"), Function)
    if not (is_dataset(data) and picks_rows):
        return None
    return Data(select_rows(walk, data.table, Data.new(call.site), call.site), "frame")


@method("shuffle", Data)
def _shuffle(walk: Walker, call: Call, data: Data) -> Value | None:
    if not is_dataset(data):
        return None
    seed = call.arg(0, "seed")
    return replay(walk, call.site, data, "sample", frac=Const(1), **({"seed": seed} if seed else {}))


@method("rename_column rename_columns", Data, first=True)
def _rename(walk: Walker, call: Call, data: Data) -> Value | None:
    mapping = (
        Map({key_of(call.args[0]): call.args[1]}) if len(call.args) == 2 else call.arg(0, "column_mapping")
    )
    return replay(walk, call.site, data, "rename", columns=mapping) if mapping else None


@method("select_columns", Data)
def _select_columns(walk: Walker, call: Call, data: Data) -> Value | None:
    names = call.arg(0, "column_names")
    return derived(data, select_columns(walk, data.table, names, call.site)) if names else None


@method("add_column", Data)
def _add_column(walk: Walker, call: Call, data: Data) -> Value | None:
    name, column = key_of(call.arg(0, "name") or NONE), call.arg(1, "column")
    if not (is_dataset(data) and isinstance(name, str) and column):
        return None
    result = Data(data.table, "frame")
    write_columns(walk, result, [name], column, call.site)
    return result


@method(_SAME, Data)
def _same(walk: Walker, call: Call, data: Data) -> Value | None:
    return Data(data.table, "frame") if is_dataset(data) else None


@method("set_transform with_transform", Data)
def _transformed(walk: Walker, call: Call, data: Data) -> Value | None:
    """The function runs whenever a batch is read, so what it does at random it does anew each time."""
    action, start = call.arg(0, "transform"), len(walk.flow.events)
    if not is_dataset(data):
        return None
    table = data.table._replace(facts=data.table.facts - only(data.table.facts, Augmented))
    if isinstance(action, Function | Bound):
        invoke(walk, action, call.site, Data(table, "frame"))
        steps = (each for each in walk.flow.events[start:] if isinstance(each, Augmented))
        table = table.knowing(*(Augmented(each.at._replace(site=call.site), each.step) for each in steps))
    if call.last_name == "set_transform":
        walk.journal.set(data, "table", table)
    return Data(table, "frame")


@method("unique", Data, first=True)
def _distinct_values(walk: Walker, call: Call, data: Data) -> Value | None:
    """A plain list, where a frame of Polars gives its distinct rows."""
    return Seq.of([Data.new(call.site, "aggregate")], exact=False) if is_dataset(data) else None
