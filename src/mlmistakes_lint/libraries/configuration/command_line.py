"""Settings from the command line and the environment: argparse, click, typer and `os.environ`."""

from collections.abc import Sequence

from mlmistakes_lint.events.calls import Call
from mlmistakes_lint.events.models import Thing
from mlmistakes_lint.interpreter import folding
from mlmistakes_lint.interpreter.calls import call_value, follow, new_call
from mlmistakes_lint.interpreter.objects import Function
from mlmistakes_lint.interpreter.walker import Frame, Walker
from mlmistakes_lint.libraries.handlers import function, method, things
from mlmistakes_lint.libraries.hosting import (
    decorator,
    decorators_of,
    evaluated,
    functions_under,
    not_given,
)
from mlmistakes_lint.sources.positions.site import Site
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.joins import join_any
from mlmistakes_lint.values.kinds import NONE, Const, Either, Map, Ref, Seq, key_of, text_of

_PARSER = "argparse.ArgumentParser"
_FLAGS = {"store_true": False, "store_false": True}


def _strings(values: Sequence[Value]) -> list[str]:
    return [each.value for each in values if isinstance(each, Const) and isinstance(each.value, str)]


def _destination(flags: Sequence[str]) -> str:
    """The name that a parser gives to the value of `-n`, `--dry-run`."""
    long = next((flag for flag in flags if flag.startswith("--")), flags[0])
    return long.partition("/")[0].lstrip("-").replace("-", "_")


def _converted(default: Value | None, kind: Value | None) -> Value | None:
    """A default as the option's type makes it; None if that is not known."""
    if isinstance(kind, Ref) and kind.name == "builtins.float" and folding.is_number(default):
        return Const(float(text_of(default)))
    if kind is None or not folding.is_text(default):
        return default
    name = kind.name.rpartition(".")[2] if isinstance(kind, Ref | Thing) else ""
    if name == "Path" and isinstance(kind, Ref) and default:
        return folding.path(default)
    return default if name in ("str", "Path", "Choice") else None


@function(_PARSER)
def _parser(walk: Walker, call: Call) -> Value:
    """Its attributes are the defaults, by destination."""
    parser = Thing(_PARSER, call)
    for parent in (call.arg(None, "parents") or NONE).parts():
        parser.attributes.update(parent.attributes if isinstance(parent, Thing) else {})
    return parser


@method("add_subparsers add_parser add_argument_group add_mutually_exclusive_group", _PARSER)
def _part(walk: Walker, call: Call, parser: Thing) -> Value:
    return parser


@method("add_argument", _PARSER)
def _add_argument(walk: Walker, call: Call, parser: Thing) -> Value:
    if flags := _strings([call.kwargs["dest"]] if "dest" in call.kwargs else call.args):
        action, default = call.constant(None, "action"), call.arg(None, "default")
        default = default or (Const(_FLAGS[action]) if action in _FLAGS else None)
        _offer(walk, parser, _destination(flags), _converted(default, call.arg(None, "type")) or NONE, call)
    return NONE


def _offer(walk: Walker, parser: Thing, name: str, default: Value, call: Call) -> None:
    """Subcommands may differ in a default, and then it is not known; or in the function that they run."""
    old = parser.attributes.get(name)
    if isinstance(old, Function | Either):
        default = join_any([old, default], call.at)
    elif old is not None and key_of(old) != key_of(default):
        default = NONE
    walk.journal.write(parser, parser.attributes, name, default)


@method("set_defaults", _PARSER)
def _set_defaults(walk: Walker, call: Call, parser: Thing) -> Value:
    for name in () if call.complete else list(parser.attributes):
        walk.journal.write(parser, parser.attributes, name, NONE)
    for name, default in call.kwargs.items():
        _offer(walk, parser, name, default, call)
    return NONE


@method("parse_args parse_known_args parse_intermixed_args", _PARSER)
def _parse(walk: Walker, call: Call, parser: Thing) -> Value:
    given = call.arg(0, "args")
    told = isinstance(given, Seq) and any(given.parts())
    options = Map({}, name=f"#{call.time}" if told else "options")
    for name, default in parser.attributes.items():
        options.entries[name] = walk.setting(f"{options.name}.{name}", None if told else default, call.site)
    return Seq.of([options, Seq.of([], exact=False)]) if "known" in call.name else options


things("click.command click.group click.option click.argument click.Path click.Choice")
things("typer.Typer typer.Option typer.Argument")


@method("command group", Function)
def _subcommand(walk: Walker, call: Call, group: Function) -> Value:
    return Thing(f"click.{call.last_name}", call)


@decorator("click.command click.group", written="option argument")
def _click_command(walk: Walker, call: Call, command: Function, made: Thing) -> Value:
    given: dict[str, Value] = {}
    for each in decorators_of(walk, command):
        if each.name in ("click.option", "click.argument") and each.made:
            flags = _strings(each.made.args) or [""]
            name = next((flag for flag in flags if flag.isidentifier()), None) or _destination(flags).lower()
            default = each.param("default") or (Const(False) if each.param("is_flag") else None)
            default = None if call.args else _converted(default, each.param("type"))
            given[name] = walk.setting(f"{command.name}.{name}", default, each.made.site)
    result = follow(walk, command, _unseen_call(walk, call.site, given))
    if made.name == "click.group":
        _run_commands(walk, command, f"@{command.name}.command", call.site)
    return result


def _unseen_call(walk: Walker, site: Site, given: dict[str, Value]) -> Call:
    made = new_call(walk, site, (), given)
    made.complete = False
    return made


def _run_commands(walk: Walker, beside: Function | Frame, marked: str, site: Site) -> None:
    """One after the other, so that each finds the files that those before it have written."""
    for command in list(functions_under(walk, beside, marked, site)):
        call_value(walk, command, _unseen_call(walk, site, {}))


@method("command callback", "typer.Typer")
def _typer_command(walk: Walker, call: Call, app: Thing) -> Value:
    return Thing("typer.command", call)


@decorator("typer.command")
def _typer_options(walk: Walker, call: Call, command: Function, made: Thing) -> None:
    """A call in the code itself passes its own arguments."""
    if not call.complete:
        call.kwargs = {**_defaults(walk, command, call), **call.kwargs}


def _defaults(walk: Walker, command: Function, call: Call) -> dict[str, Value]:
    found = {}
    for parameter in not_given(command, call):
        default = evaluated(walk, command, parameter.default) if parameter.default else None
        if isinstance(default, Thing) and default.name.startswith("typer."):
            default = default.param("default", 0)
        name = parameter.name.value
        found[name] = walk.setting(f"{command.name}.{name}", default, Site(command.block, parameter.name))
    return found


@method("__call__", "typer.Typer")
def _run_app(walk: Walker, call: Call, app: Thing) -> Value:
    _run_commands(walk, walk.frame, ".command", call.site)
    return NONE


@function("typer.run fire.Fire")
def _run_one(walk: Walker, call: Call) -> Value | None:
    command = call.arg(0)
    if not isinstance(command, Function):
        return None
    defaults = _defaults(walk, command, new_call(walk, call.site, ()))
    return follow(walk, command, _unseen_call(walk, call.site, defaults))


@function("os.getenv os.get")
def _variable(walk: Walker, call: Call) -> Value | None:
    name = call.constant(0, "key")
    return (
        walk.setting(f"os.environ.{name}", call.arg(1, "default"), call.site)
        if isinstance(name, str)
        else None
    )
