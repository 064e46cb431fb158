"""Turn a cell's text into logical lines of plain Python that remember where they came from."""

import ast
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from mlmistakes_lint.sources.parsing.lexer import line_end, tokens

UNKNOWN = "get_ipython()"
"""Stands for the value of a magic."""

_WRAPPERS = frozenset({"time", "prun"})
"""Line magics whose argument is a Python statement. `timeit` is not one: it binds no names."""
_PYTHON_CELLS = _WRAPPERS | {"capture", "notify", "pyinstrument", "pyspark", "snakeviz", "wandb"}
"""Cell magics whose body is Python that binds names in the notebook."""
_DATABRICKS_CELLS = frozenset({"fs", "md", "r", "scala", "sh", "sql"})
"""Written with one `%`, alone on the first line, these take the whole cell."""
_AUTOMAGICS = (
    "autoreload|cat|cd|conda|cp|env|history|load|load_ext|ls|mamba|matplotlib|mkdir|mv|pip|pip3|pylab"
    "|reload_ext|reset|rm|rmdir|run|time|timeit|uv|who|whos"
    "|alias|config|debug|echo|less|ll|man|more|pdb|pinfo|precision|prun|psearch|pushd|pycat|set_env|store|xmode"
)

_NEXT_LINE = re.compile(r"(?>(?:[ \t\f\ufeff]*+(?:#.*+|\\)?\n)*)(?>(?:[ \t]*+[\f\ufeff])*)([ \t]*+)(?=[^#])")
_MAGIC = re.compile(
    rf"""(?P<escape>[%!?])
    |(?P<call>get_ipython\(\)\.(?:run_cell_magic|run_line_magic|magic)\()
    |(?P<bare>(?=(?:{_AUTOMAGICS})[ \t]+(?!(?:and|for|if|in|is|not|or)\b)
        (?:[\w"'~${{]|\*(?:\.[a-zA-Z]|[ \t]*(?:\n|\Z))|--?\w|/(?![ /=])|\.[./\s])))
    |(?P<target>(?>(?:[\w.,: \t]++|\([\w., \t]*\)|\[[^\]\n]*\])+)=[ \t]*+)(?=!|%\w)
    """,
    re.VERBOSE,
)
_COMMAND = re.compile(r"(?P<sign>[%!?]*)(?P<name>[\w.]*)[ \t]*(?P<rest>(?:\\\n|.)*)")
_OPTIONS = re.compile(r"(?:(?:-[lsTD] \S+|-[qr]|--[\w-]+)[ \t]+)*")
_RUN_PATH = re.compile(r"""(?:-[^m\s]\S*\s+)*(?:"([^"]+)"|'([^']+)'|([^-\s]\S*))""")
_DATABRICKS_RUN = re.compile(r"^# MAGIC %run\s+(?:# MAGIC\s+)*(.+)", re.MULTILINE)
_ESCAPE = re.compile(r"""\\(?:x\w{2}|u\w{4}|U\w{8}|N\{.*?\}|[0-7]{1,3}|[\n\\'"abfnrtv])|(?s:.)""")
_PROMPTED = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+(?:>>>(?: |$)|In \[\d+\]: )")
_PROMPT = re.compile(r"^(?:(?:>>>|\.\.\.)(?: |$)|In \[\d+\]: | *\.{3,}: ?)", re.MULTILINE)
_MAX_MAGIC_NESTING = 8


@dataclass(slots=True)
class Line:
    """One logical line of Python, without its last comment."""

    code: str
    indent: str
    offsets: Sequence[int]
    """For each character of `code`, and for its end, the offset in the cell's text."""
    run: str | None = None
    """The path that a `%run` here names."""


@dataclass(frozen=True, slots=True)
class Quoted:
    """Code inside a string literal, as exported notebooks write the body of `%%time`."""

    start: int
    end: int
    opening: str
    """The literal's prefix and quote."""
    indent: str
    """What was put before each of its lines."""
    multiline: bool
    """The magic takes more than one line."""


@dataclass(slots=True)
class Program:
    lines: list[Line] = field(default_factory=list)
    masks: list[tuple[int, int, str]] = field(default_factory=list)
    """Stretches of the text that are not Python, each with the Python that stands for it."""
    quoted: list[Quoted] = field(default_factory=list)
    margin: str = ""
    """The indentation of the first line, which a notebook ignores."""
    finished: bool = True
    """No string or bracket is left open."""

    def quoted_at(self, offset: int) -> list[Quoted]:
        """The magics' strings around an offset, from the inside out."""
        return [quoted for quoted in reversed(self.quoted) if quoted.start <= offset <= quoted.end]


def read_program(text: str, magics: bool) -> Program:
    """Split `text` into logical lines; with `magics`, read it as IPython does."""
    prompted = magics and _PROMPTED.match(text)
    prompts = [match.span() for match in _PROMPT.finditer(text)] if prompted else []
    reader = _Reader(_PROMPT.sub("", text) if prompts else text, nesting=0)
    reader.read(magics)
    return _among_prompts(reader.program, prompts, len(text)) if prompts else reader.program


def _among_prompts(program: Program, prompts: Sequence[tuple[int, int]], size: int) -> Program:
    """Move a program that was read without the prompts that IPython strips back to its place in the text."""
    hidden = {at for start, end in prompts for at in range(start, end)}
    places = [at for at in range(size + 1) if at not in hidden]
    for line in program.lines:
        line.offsets = [places[at] for at in line.offsets]
    masks = [(places[start], places[end], code) for start, end, code in program.masks]
    outside = [each for each in prompts if not any(start <= each[0] < end for start, end, _ in masks)]
    program.masks = sorted([*masks, *[(start, end, "") for start, end in outside]])
    program.quoted = []
    return program


def _is_foreign(text: str) -> bool:
    """Whether what follows a magic's line is neither Python nor holds other magics."""
    if re.search(r"(?:^|=)[ \t]*[%!]\w", text, re.MULTILINE):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False


def indentation(text: str) -> str:
    """The indentation of the first line of code."""
    match = _NEXT_LINE.match(text)
    return match[1] if match else ""


class _Reader:
    def __init__(self, text: str, nesting: int) -> None:
        self.text = text
        self.nesting = nesting
        self.program = Program()

    def read(self, magics: bool) -> None:
        text, program, position = self.text, self.program, 0
        margin = program.margin = indentation(text) if magics else ""
        if (
            magics
            and "# MAGIC" in text
            and (run := _DATABRICKS_RUN.search(text))
            and not _NEXT_LINE.match(text)
        ):
            program.lines.append(Line("pass", "", [run.start()] * 5, _run_path(run[1])))
        while found := _NEXT_LINE.match(text, position):
            indent, start = found[1].removeprefix(margin), found.end()
            if magics and (magic := _MAGIC.match(text, start)):
                position = self._magic(magic, indent)
                if not program.lines:  # The body of a cell magic has a margin of its own.
                    margin = program.margin = indentation(text[position:])
                continue
            position, program.finished = line_end(text, start)
            code = text[start - len(indent) : position]
            if magics and program.finished and code.rstrip().endswith("?"):
                self._mask(start, position, indent, "pass")
            else:
                program.lines.append(Line(code, indent, range(start - len(indent), position + 1)))

    def _magic(self, magic: re.Match[str], indent: str) -> int:
        """Read the magic that starts here, and return where it ends."""
        start, target = magic.start(), magic["target"] or ""
        if magic["call"]:
            return self._call(start, magic.end(), indent)
        command = _COMMAND.match(self.text, start + len(target))
        assert command  # Every part of the pattern is optional.
        sign, name, end = command["sign"], command["name"], command.end()
        takes_cell = name in _DATABRICKS_CELLS and (
            name == "md" or not command["rest"] or _is_foreign(self.text[end:])
        )
        if not self.program.lines and not target and (sign == "%%" or (sign == "%" and takes_cell)):
            end = end if name in _PYTHON_CELLS else len(self.text)
            self.program.masks.append((start, end, ""))
        elif sign == "%%" and name not in _PYTHON_CELLS:
            end = len(self.text)
            self._mask(start, end, indent, "pass")
        elif sign in ("", "%") and name in _WRAPPERS:
            return self._wrapped(command, target, indent)
        elif target:
            self._mask(start, end, indent, target + UNKNOWN)
        else:
            run = _run_path(command["rest"]) if sign in ("", "%") and name == "run" else None
            self._mask(start, end, indent, "pass", run)
        return end

    def _wrapped(self, command: re.Match[str], target: str, indent: str) -> int:
        """Keep the statement in `%time statement` or `target = %time expression`."""
        text, start = self.text, command.start() - len(target)
        body = command.start("rest")
        if options := _OPTIONS.match(text, body):
            body = options.end()
        end, whole = line_end(text, body)
        if (
            (target and command["name"] != "time")
            or not whole
            or not text[body:end].strip()
            or _MAGIC.match(text, body)
        ):
            self._mask(start, command.end(), indent, target + UNKNOWN if target else "pass")
            return command.end()
        offsets = [*range(start - len(indent), command.start()), *range(body, end + 1)]
        if not target:
            offsets[: len(indent)] = [body] * len(indent)
        self.program.lines.append(Line(indent + target + text[body:end], indent, offsets))
        self.program.masks.append((start, body, (target or "pass;").ljust(body - start)))
        return end

    def _call(self, start: int, arguments: int, indent: str) -> int:
        """Read `get_ipython().run_cell_magic(...)` and its kin, which exporters write for magics."""
        end, self.program.finished = line_end(self.text, start)
        code = indent + self.text[start:end]
        line = Line(code, indent, range(start - len(indent), end + 1))
        literals = self._literals(arguments, end)
        name, _, rest = " ".join(value for value, _, _ in literals).partition(" ")
        multiline = len(literals) == 3
        if name == "run":
            line.run = _run_path(rest)
        elif name in (_PYTHON_CELLS if multiline else _WRAPPERS) and self.nesting < _MAX_MAGIC_NESTING:
            body, offsets, opening = literals[-1]
            if not multiline:  # Read it as the line magic that it was.
                head = "%" if len(literals) == 1 else f"%{name} "
                body, offsets = head + body, [offsets[0]] * len(head) + offsets
            self._unquote(body, offsets, Quoted(offsets[0], offsets[-1], opening, indent, multiline))
            if indent and self.program.lines and len(self.program.lines[-1].indent) < len(indent):
                self.program.lines.append(line)  # The body was empty, and a suite may not be.
            return end
        self.program.lines.append(line)
        return end

    def _unquote(self, body: str, offsets: list[int], quoted: Quoted) -> None:
        if "\r" in body:
            offsets = [offset for at, offset in enumerate(offsets) if body[at - 1 : at + 1] != "\r\n"]
            body = body.replace("\r\n", "\n").replace("\r", "\n")
        reader = _Reader(body, self.nesting + 1)
        reader.read(magics=True)
        indent = quoted.indent
        for line in reader.program.lines:
            places = [offsets[at] for at in line.offsets]
            places[:0] = places[:1] * len(indent)
            self.program.lines.append(Line(indent + line.code, indent + line.indent, places, line.run))
        self.program.quoted.append(quoted)
        for inner in reader.program.quoted:
            start, end = offsets[inner.start], offsets[inner.end]
            self.program.quoted.append(
                Quoted(start, end, inner.opening, indent + inner.indent, inner.multiline)
            )

    def _literals(self, start: int, end: int) -> list[tuple[str, list[int], str]]:
        """A call's arguments as (value, offsets, opening quote), if each is one plain string."""
        code = self.text[start:end]
        found = [token for token in tokens(code) if token[0] != "newline"]
        shape = "".join("s" if kind == "string" else code[begin] for kind, begin, _ in found)
        if not re.fullmatch(r"s(,s){0,2},?\)", shape):
            return []
        try:
            return [
                _decode(code[begin:stop], start + begin) for kind, begin, stop in found if kind == "string"
            ]
        except (SyntaxError, ValueError):
            return []

    def _mask(self, start: int, end: int, indent: str, code: str, run: str | None = None) -> None:
        offsets = [min(at, end) for at in range(start - len(indent), start + len(code))]
        self.program.lines.append(Line(indent + code, indent, [*offsets, end], run))
        self.program.masks.append((start, end, f"{code}  # %run {run!r}" if run else code))


def _run_path(arguments: str) -> str | None:
    match = _RUN_PATH.match(arguments.strip())
    return match[match.lastindex or 0] if match else None


def _decode(literal: str, start: int) -> tuple[str, list[int], str]:
    """A string literal's value, the offset of each of its characters and of its end, and its opening."""
    opening = re.match(r"""([uUrR]?)(\"\"\"|'''|"|')""", literal)
    if not opening:
        raise ValueError("not a plain string")
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(literal)
    first, last = opening.end(), len(literal) - len(opening[2])
    if opening[1].lower() == "r":
        offsets = list(range(first, last))
    else:
        offsets = [unit.start() for unit in _ESCAPE.finditer(literal, first, last) if unit[0] != "\\\n"]
    return value, [start + offset for offset in (*offsets, last)], opening[0]
