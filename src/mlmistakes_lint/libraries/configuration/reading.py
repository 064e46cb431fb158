"""The calls that load settings from files, and those that wrap or validate them."""

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter.calls import call_value, instantiate, new_call
from mlmistakes_lint.interpreter.containers import copied, get_item, make_dict
from mlmistakes_lint.interpreter.objects import Bound, Class, Instance
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.libraries.configuration.documents import Reading, found, loaded
from mlmistakes_lint.libraries.deriving import is_received
from mlmistakes_lint.libraries.handlers import ANY, function, method, things
from mlmistakes_lint.libraries.hosting import base_class
from mlmistakes_lint.libraries.io.listings import is_listed, lines_of
from mlmistakes_lint.libraries.io.saving import is_made_by_the_project, load
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.kinds import Const, Map, Text

_LONGEST_LIST = 100
"""JSON with a longer list, or with a list of records, holds data."""

things("ruamel.YAML")


@function(
    """yaml.safe_load yaml.load yaml.full_load yaml.unsafe_load tomllib.load tomllib.loads tomli.load
    tomli.loads toml.load toml.loads dvc.params_show box.from_yaml"""
)
def _load(walk: Walker, call: Call) -> Value:
    if call.last_name == "params_show":
        return loaded(walk, call, call.arg(0) or Const("params.yaml"))
    return loaded(walk, call, call.arg(0, "stream", "filename"))


@method("load", "ruamel.YAML")
def _load_with(walk: Walker, call: Call, loader: Thing) -> Value:
    return _load(walk, call)


@function("json.load json.loads")
def _load_json(walk: Walker, call: Call) -> Value | None:
    file = call.arg(0, "fp")
    if call.last_name == "loads" and not isinstance(file, Thing):
        return file if is_received(file) or is_listed(file) else None
    document = found(walk, file)
    if document and not _holds_data(document[1]) and not is_made_by_the_project(walk, call, file):
        return loaded(walk, call, file)
    return load(walk, call, None)


def _holds_data(value: object) -> bool:
    if isinstance(value, list):
        return len(value) > _LONGEST_LIST or any(isinstance(each, dict | list) for each in value)
    return isinstance(value, dict) and (len(value) > _LONGEST_LIST or any(map(_holds_data, value.values())))


@method("read_text read_bytes", Const, Text)
def _read_path(walk: Walker, call: Call, path: Value) -> Value:
    """What is read stands for its file."""
    return Thing("pathlib.open", call)


@method("read", "builtins.open", "pathlib.open")
def _read_file(walk: Walker, call: Call, file: Thing) -> Value:
    return file if found(walk, file) else lines_of(file, call.site)


@function("omegaconf.load")
def _load_interpolated(walk: Walker, call: Call) -> Value:
    return loaded(walk, call, call.arg(0, "file_"), interpolates=True)


@function(
    """omegaconf.create omegaconf.DictConfig omegaconf.to_container omegaconf.to_object omegaconf.structured
    box.Box box.ConfigBox munch.Munch munch.munchify munch.fromDict easydict.EasyDict addict.Dict
    dotmap.DotMap attrdict.AttrDict ml_collections.ConfigDict"""
)
def _with_attributes(walk: Walker, call: Call) -> Value | None:
    """A dict whose keys are attributes too."""
    given = call.arg(0)
    if given is not None and not isinstance(given, Map):
        return given if not isinstance(given, Const | Text | Class) else None
    made = make_dict(walk, call) if given is None else Map(dict(given.entries), dict(given.sites))
    made.name = (given and given.name) or f"#{call.time}"
    return made


@function("omegaconf.from_cli omegaconf.from_dotlist")
def _overrides(walk: Walker, call: Call) -> Value:
    """None, unless the program is told otherwise."""
    return Reading(walk, call.site, "overrides", {}).whole()


@function("omegaconf.merge")
def _merge(walk: Walker, call: Call) -> Value | None:
    layers = [each for each in call.args if isinstance(each, Map)]
    return _merged(layers) if call.complete and layers and len(layers) == len(call.args) else None


def _merged(layers: list[Map], depth: int = 8) -> Map:
    result = Map({}, name=layers[0].name or "merged")
    for layer in layers:
        for key, value in layer.entries.items():
            old = result.entries.get(key)
            if depth and isinstance(old, Map) and isinstance(value, Map):
                value = _merged([old, value], depth - 1)
            result.entries[key] = value
        result.sites.update(layer.sites)
    return result


@method(ANY, Map)
def _call_entry(walk: Walker, call: Call, settings: Map) -> Value | None:
    """`args.run(args)`, or a conversion such as `to_dict`."""
    if not settings.name:
        return None
    if call.last_name in settings.entries:
        action = get_item(walk, settings, [Const(call.last_name)], call.site)
        return call_value(walk, action, new_call(walk, call.site, call.args, call.kwargs))
    return copied(settings) if call.last_name in ("to_dict", "toDict") else None


@function("pydantic.Field")
def _field(walk: Walker, call: Call) -> Value | None:
    factory, default = call.arg(None, "default_factory"), call.arg(0, "default")
    required = isinstance(default, Const) and default.value is ...
    return Bound(factory, ()) if factory else None if required else default


@method("model_validate parse_obj", Class)
def _validate(walk: Walker, call: Call, cls: Class) -> Value | None:
    given = call.arg(0)
    if not isinstance(given, Map):
        return None
    fields = {name: value for name, value in given.entries.items() if isinstance(name, str)}
    made = new_call(walk, call.site, (), fields)
    made.complete = given.exact
    return call_value(walk, cls, made)


@method("model_dump dict", Instance)
def _dump(walk: Walker, call: Call, model: Instance) -> Value | None:
    if call.arguments or not model.cls.fields:
        return None
    return Map({name: value for name, value in model.attributes.items() if isinstance(name, str)})


@base_class("pydantic.BaseSettings pydantic_settings.BaseSettings")
def _from_the_environment(walk: Walker, call: Call, cls: Class) -> Value:
    call.complete = False
    return instantiate(walk, cls, call)
