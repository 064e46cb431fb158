"""Kedro: the nodes of a pipeline run when their inputs are ready, on the catalog and the parameters."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.interpreter.calls import call_value, invoke, new_call
from mlmistakes_lint.interpreter.containers import get_item, listed
from mlmistakes_lint.interpreter.modules import import_module, member
from mlmistakes_lint.interpreter.objects import Module
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.configuration.documents import Reading, merged
from mlmistakes_lint.libraries.deriving import column_names, suppose
from mlmistakes_lint.libraries.handlers import function, method
from mlmistakes_lint.libraries.io.places import folders_above
from mlmistakes_lint.libraries.io.saving import load, save, snapshot
from mlmistakes_lint.project.configuration import entries_of, read_document
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import NONE, Const, Data, Map, Seq, contents

_PARAMETER = "params:"
_MOST_NODES = 500

Ports = Mapping[Hashable, str]
"""The names of datasets, by position or by keyword. None is the key of a whole result."""


@dataclass(frozen=True, eq=False)
class Node(Value):
    action: Value
    inputs: Ports
    outputs: Ports
    tags: frozenset[Hashable]
    site: Site


@dataclass(eq=False)
class Pipeline(Value):
    nodes: tuple[Node, ...]


def _ports(value: Value | None, single: Hashable) -> Ports | None:
    """None if a name is not known."""
    if value is None or value is NONE:
        return {}
    if isinstance(value, Seq) and not value.items.exact:
        return None
    given = value.entries if isinstance(value, Map) else dict(enumerate(value.parts()))
    ports: Mapping[Any, Value] = given if isinstance(value, Map | Seq) else {single: value}
    names = {key: str(each.value) for key, each in ports.items() if isinstance(each, Const)}
    return names if len(names) == len(ports) else None


def _tags(value: Value | None) -> frozenset[Hashable]:
    return frozenset(column_names(value) or ())


@function("kedro.node kedro.Node")
def _node(walk: Walker, call: Call) -> Value | None:
    action = call.arg(0, "func")
    inputs, outputs = _ports(call.arg(1, "inputs"), 0), _ports(call.arg(2, "outputs"), None)
    if action is None or inputs is None or outputs is None:
        return None
    return Node(action, inputs, outputs, _tags(call.arg(None, "tags")), call.site)


def _joined(walk: Walker, values: Sequence[Value]) -> Pipeline:
    parts = (part for value in values for part in contents(value))
    nodes = (part.nodes if isinstance(part, Pipeline) else [part] for part in parts)
    found = tuple(dict.fromkeys(n for each in nodes for n in each if isinstance(n, Node)))
    if len(found) > _MOST_NODES:
        walk.flow.reached(f"{_MOST_NODES} nodes of a Kedro pipeline")
    return Pipeline(found[:_MOST_NODES])


@function("kedro.pipeline kedro.Pipeline")
def _pipeline(walk: Walker, call: Call) -> Value:
    made, tags = _joined(walk, [call.arg(0, "nodes", "pipe") or NONE]), _tags(call.arg(None, "tags"))
    if tags:
        made = Pipeline(tuple(replace(node, tags=node.tags | tags) for node in made.nodes))
    return _renamed(made, call)


def _renamed(pipeline: Pipeline, call: Call) -> Pipeline:
    """A namespace is put before every name that `inputs`, `outputs` and `parameters` do not map."""
    mapped: dict[str, str] = {}
    for keyword in ("inputs", "outputs", "parameters"):
        for key, name in (_ports(call.arg(None, keyword), 0) or {}).items():
            prefix = _PARAMETER if keyword == "parameters" else ""
            old = key if isinstance(key, str) else name
            mapped[prefix + old.removeprefix(prefix)] = prefix + name.removeprefix(prefix)
    namespace = call.constant(None, "namespace")
    prefixes = (
        isinstance(namespace, str) and call.constant(None, "prefix_datasets_with_namespace") is not False
    )

    def rename(name: str) -> str:
        if name in mapped or not prefixes or name == "parameters":
            return mapped.get(name, name)
        prefix = _PARAMETER if name.startswith(_PARAMETER) else ""
        return f"{prefix}{namespace}.{name.removeprefix(prefix)}"

    def ports(old: Ports) -> Ports:
        return {key: rename(name) for key, name in old.items()}

    if not (mapped or prefixes):
        return pipeline
    return Pipeline(
        tuple(
            replace(node, inputs=ports(node.inputs), outputs=ports(node.outputs)) for node in pipeline.nodes
        )
    )


def added(walk: Walker, symbol: str, operands: Sequence[Value]) -> Pipeline | None:
    """`first + second`."""
    return _joined(walk, operands) if symbol in ("+", "|") and Pipeline in map(type, operands) else None


@method("only_nodes_with_tags", Pipeline)
def _tagged(walk: Walker, call: Call, pipeline: Pipeline) -> Value:
    wanted = _tags(Seq.of(call.args))
    return Pipeline(tuple(node for node in pipeline.nodes if node.tags & wanted))


def run_pipelines(walk: Walker, result: Value, site: Site) -> None:
    """Run the pipelines that a hook returns, apart from those that are a part of another."""
    pipelines = [each for each in contents(result, 1) if isinstance(each, Pipeline)]
    done: set[Node] = set()
    for pipeline in sorted(pipelines, key=lambda each: -len(each.nodes)):
        if not done.issuperset(pipeline.nodes):
            done.update(pipeline.nodes)
            _Run(walk, pipeline, site).run()


def _dataset(name: str) -> str:
    """`table@pandas` and `table@spark` are one dataset."""
    return name.partition("@")[0]


class _Run:
    def __init__(self, walk: Walker, pipeline: Pipeline, site: Site) -> None:
        self._walk = walk
        self._pipeline = pipeline
        self._site = site
        self._started: set[Node] = set()
        self._values: dict[str, Value] = {}
        self._makers = _makers(pipeline.nodes)

    def run(self) -> None:
        for node in self._pipeline.nodes:
            self._run(node)

    def _run(self, node: Node) -> None:
        if node in self._started:
            return
        self._started.add(node)
        given = {key: self._input(_dataset(name), node.site) for key, name in node.inputs.items()}
        args = [value for key, value in given.items() if not isinstance(key, str)]
        kwargs = {key: value for key, value in given.items() if isinstance(key, str)}
        result = call_value(self._walk, node.action, new_call(self._walk, node.site, args, kwargs))
        for key, name in node.outputs.items():
            self._output(_dataset(name), self._part(result, key, len(node.outputs), node.site), node.site)

    def _part(self, result: Value, key: Hashable, count: int, site: Site) -> Value:
        if not isinstance(key, int):
            return result if key is None else get_item(self._walk, result, [Const(key)], site)
        items = listed(self._walk, result) or self._walk.semantics.unpacked(self._walk, result, count, site)
        return items[key] if len(items) == count else Data.new(site)

    def _output(self, name: str, value: Value, site: Site) -> None:
        self._values[name] = snapshot(value)
        self._walk.semantics.named(self._walk, name, value, site)
        if file := self._file(name):
            save(self._walk, new_call(self._walk, site, ()), value, file)

    def _input(self, name: str, site: Site) -> Value:
        """Each node gets its own copy."""
        if name == "parameters" or name.startswith(_PARAMETER):
            return self._parameter(name, site)
        if maker := self._makers.get(name) or self._other_makers.get(name):
            self._run(maker)
        if name not in self._values:
            self._values[name] = self._from_the_catalog(name, site)
        value = self._values[name]
        return value if isinstance(value, Data) and value.kind is None else snapshot(value)

    def _from_the_catalog(self, name: str, site: Site) -> Value:
        entry = self._catalog.get(name)
        if not isinstance(entry, dict):
            unknown = Data.new(site)
            suppose(self._walk, unknown, "frame", site)
            return unknown
        call = new_call(self._walk, site, [self._file(name) or Data.new(site)])
        is_table = any(package in str(entry.get("type")) for package in ("pandas.", "polars."))
        return load(self._walk, call, "frame" if is_table else None)

    def _file(self, name: str) -> Value | None:
        entry = self._catalog.get(name)
        path = entry.get("filepath") if isinstance(entry, dict) else None
        return Reading(self._walk, self._site, "catalog", {}, True).entry(path, name) if path else None

    def _parameter(self, name: str, site: Site) -> Value:
        """A dotted name may be a key by itself."""
        value, key = self._parameters, name.removeprefix(_PARAMETER)
        if name == "parameters":
            return snapshot(value)
        for part in [key] if isinstance(value, Map) and key in value.entries else key.split("."):
            value = get_item(self._walk, value, [Const(part)], site)
        return snapshot(value) if isinstance(value, Map | Seq) else value

    @cached_property
    def _parameters(self) -> Value:
        entries = self._configured("parameters")
        whole = Reading(self._walk, self._site, "parameters", entries, interpolates=True).whole()
        return whole if entries else self._walk.setting("parameters", None, self._site)

    @cached_property
    def _catalog(self) -> dict[Any, Any]:
        return {_dataset(str(name)): entry for name, entry in self._configured("catalog").items()}

    def _configured(self, kind: str) -> dict[Any, Any]:
        """The files of `conf/base` whose names, or whose folders' names, start with this word."""
        project = self._walk.project
        listings = (entries_of(project, folder / "conf" / "base") for folder in folders_above(self._walk))
        named = [path for path in next(filter(None, listings), []) if path.name.startswith(kind)]
        paths = [file for path in named for file in ([path] if path.suffix else entries_of(project, path))]
        return merged([each.entries for path in paths if (each := read_document(project, path))])

    @cached_property
    def _other_makers(self) -> dict[str, Node]:
        """The nodes of the pipelines beside this one, which `find_pipelines` would find."""
        return _makers(_joined(self._walk, list(_neighbours(self._walk, self._site))).nodes)


def _makers(nodes: Sequence[Node]) -> dict[str, Node]:
    """The node that makes each dataset, where only one does."""
    found: dict[str, list[Node]] = {}
    for node in nodes:
        for name in node.outputs.values():
            found.setdefault(_dataset(name), []).append(node)
    return {name: each[0] for name, each in found.items() if len(each) == 1}


def _neighbours(walk: Walker, site: Site) -> Iterator[Value]:
    here = site.path.parent
    folders = entries_of(walk.project, here.parent) if here.parent.name == "pipelines" else []
    for folder in (each for each in folders if each != here and each.name.isidentifier()):
        module = import_module(walk, f"{folder.name}.pipeline", 2, site.path)
        if isinstance(module, Module) and (create := member(walk, module, "create_pipeline", site)):
            yield invoke(walk, create, site)
