"""A file's definitions and the names that each of them uses, read from its text without a parse."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from mlmistakes_lint.sources.source import Source

Kind = Literal["top", "function", "class", "variable"]
Rate = Callable[[str, Collection[str], Collection[str]], int]
"""Gives the bits that some code earns, from its text, its dotted words, and the imported ones in full."""

TOP = ""
"""The name of the code that lies outside all definitions."""
OWN = ("self", "cls", "super")
"""How a method names its own class."""

_DEFINITION = re.compile(r"(?:async\s+)?(def|class)\s+(\w+)")
_IMPORT = re.compile(r"\s*(?:from\b\s*(\.*)\s*([\w.]*?)\s*)?\bimport\b(.*)", re.DOTALL)
_ALIAS = re.compile(r"#[^\n]*|([\w.]+|\*)(?:[\s\\]+as[\s\\]+(\w+))?")
_VARIABLE = re.compile(r"(\w+)\s*(?::[^=]+)?=(?!=)")
_WORD = re.compile(r"\.?[^\W\d][\w.]*\(?")
_DEFAULT = re.compile(r"=\s*([\w.]+\(?)")
_SUPER = re.compile(r"super\([\w, ]*\)")
_DOCSTRING = ('"""', "'''", 'r"""', "r'''")


class Symbol(NamedTuple):
    name: str
    """A method's is `Class.method`. What a function defines is a part of that function."""
    kind: Kind
    bits: int
    uses: list[str]
    """The dotted names in it that may stand for the project's code; a call's ends with `(`."""
    methods: list[str]
    """The names that it calls after a dot."""


class Binding(NamedTuple):
    """A name that an import binds, or `*`."""

    name: str
    module: str
    level: int
    member: str
    """Empty where the name stands for the module itself."""

    @staticmethod
    def of(name: str, alias: str, origin: tuple[str, int] | None) -> "Binding":
        """`origin` is the module and the level after `from`."""
        if origin:
            return Binding(alias or name, *origin, name)
        module = name if alias else _head(name)
        return Binding(alias or module, module, 0, "")


@dataclass(slots=True)
class _Draft:
    kind: Kind
    lines: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)


def symbols(source: Source, rate: Rate) -> tuple[list[Symbol], list[Binding]]:
    """Definitions of one name count as one, and an import holds for the whole file."""
    drafts, bindings = _drafts(source)
    renamed = {each.name: each.member for each in bindings if each.member not in ("", each.name)}
    imported = {each.name: f"{each.module}.{each.member}".rstrip(".") for each in bindings if not each.level}
    known = {*drafts, *OWN, *(each.name for each in bindings)}
    any_name = "*" in known or any(cell.runs for cell in source.cells)
    found = []
    for name, draft in drafts.items():
        code = "\n".join(draft.lines)
        words = set(_WORD.findall(_SUPER.sub("super", code)))
        words.update(*map(_DEFAULT.findall, draft.headers))
        uses = sorted([word for word in words if (any_name and word[0] != ".") or _head(word) in known])
        words.update([renamed[_head(word)] + "(" for word in uses if _head(word) in renamed])
        methods = sorted({word.rpartition(".")[2][:-1] for word in words if word[-1] == "(" and "." in word})
        in_full = [imported[head] + use[len(head) :] for use in uses if (head := _head(use)) in imported]
        bits = rate("\n".join([*draft.headers, code]), words, in_full)
        found.append(Symbol(name, draft.kind, bits, uses, methods))
    return found, bindings


def _head(word: str) -> str:
    return word.partition(".")[0].removesuffix("(")


def _drafts(source: Source) -> tuple[dict[str, _Draft], list[Binding]]:
    """Each logical line, on one line of text, under the definition that holds it."""
    top = _Draft("top")
    drafts = {TOP: top}
    bindings: list[Binding] = []
    for cell in source.cells:
        around: list[tuple[int, str, _Draft]] = []
        decorators: list[str] = []
        for line in cell.program.lines:
            width = len(line.indent)
            code = line.code[width:]
            while around and around[-1][0] >= width:
                around.pop()
            if code.startswith(("import", "from")):
                parts = [(part, bound_by(part)) for part in code.split(";")]
                bindings += [each for _, bound in parts for each in bound]
                code = ";".join(part for part, bound in parts if not bound)
            if not code or code.startswith(_DOCSTRING):
                continue
            code = code.replace("\n", " ")
            _, owner, draft = around[-1] if around else (0, TOP, top)
            if draft.kind == "function":
                draft.lines.append(code)
            elif code[0] == "@":
                decorators.append(code)
            elif definition := _DEFINITION.match(code):
                is_class = definition[1] == "class"
                name = f"{owner}.{definition[2]}" if owner and not is_class else definition[2]
                draft = drafts.setdefault(name, _Draft("class" if is_class else "function"))
                around.append((width, name, draft))
                rest = code[definition.end() :]
                (draft.headers if rest.rstrip().endswith(":") and not is_class else draft.lines).append(rest)
                draft.lines += decorators
                decorators = []
            elif draft is top and (variable := _VARIABLE.match(code)):
                drafts.setdefault(variable[1], _Draft("variable")).lines.append(code)
                if "(" in code:  # A plain table of functions or classes runs none of them.
                    top.lines.append(code)
            else:
                draft.lines.append(code)
    return drafts, bindings


@lru_cache(maxsize=16_384)
def bound_by(statement: str) -> list[Binding]:
    """What a statement binds, if it is an import. Remembered, since each walk imports its modules anew."""
    if not (match := _IMPORT.match(statement)):
        return []
    dots, package, names = match.groups()
    origin = None if dots is None else (package, len(dots))
    return [Binding.of(name, alias, origin) for name, alias in _ALIAS.findall(names) if name]
