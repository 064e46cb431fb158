"""What a file imports and which files it names, read from its text without a parse.

An outline only chooses which files to walk, so it may hold too much but should miss little.
"""

import re
from typing import NamedTuple

_DOTTED = r"\w+(?:\.\w+)*"
_GAP = r"(?:[ \t\f]|\\\n)"
_IMPORT = re.compile(rf"import(?:{_GAP}*\(((?:[^()#]|#[^\n]*+)*+)\)|{_GAP}*\*|{_GAP}((?:[\w.,]|{_GAP})*+))")
_FROM = re.compile(rf"\bfrom{_GAP}*+(\.*){_GAP}*+({_DOTTED})?{_GAP}*\Z")
_NAME = re.compile(rf"(?:^|,)[\s\\]*({_DOTTED})")
_COMMENT = re.compile(r"#[^\n]*")
_IMPORT_CALL = re.compile(rf"""import(?:_module|__)\(\s*["']({_DOTTED})""")
_DOTTED_STRING = re.compile(r"""["']([^\W\d]\w*+(?:\.\w++)+)["']""")
_RUN = re.compile(r"""run(?:(?<=%run)[ \t]|(?<=["']run)["' ])([^\n]*)""")
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_LAST_PART = re.compile(r"[/\\}]")
_SUFFIX = re.compile(r"\.[A-Za-z]\w*\Z")
_SCRIPT = re.compile(r"\n(?:if\b.*__main__|for |with |[\w.]++\()")
_LONGEST_SUFFIX = 12
_LONGEST_NAME = 255


class Import(NamedTuple):
    dotted: str
    level: int


def imports(code: str) -> list[Import]:
    """Every module that may be loaded, with the packages on the way to it."""
    found: set[Import] = set()

    def add(dotted: str, level: int) -> None:
        parts = dotted[:_LONGEST_NAME].split(".")
        found.update(Import(".".join(parts[: end + 1]), level) for end in range(len(parts)))

    for match in _IMPORT.finditer(code):
        names = _NAME.findall(_COMMENT.sub("", match[1] or match[2] or ""))
        origin = _FROM.search(code, max(0, match.start() - _LONGEST_NAME), match.start())
        level, package = (len(origin[1]), origin[2] or "") if origin else (0, "")
        if origin:
            add(package, level)
        for name in names:
            add(f"{package}.{name}" if package else name, level)
    by_name = _DOTTED_STRING.findall(code) if "import_module(" in code else []
    for dotted in (*_IMPORT_CALL.findall(code), *by_name):
        add(dotted, 0)
    return sorted(found - {Import("", 0)})


def is_script(code: str) -> bool:
    """Whether the top level does more than define things."""
    return bool(_SCRIPT.search("\n" + code))


def run_targets(code: str) -> list[str]:
    """The words after each `%run`, and its quoted arguments: one of them is the file."""
    words: set[str] = set()
    for arguments in _RUN.findall(code):
        words.update(re.findall(r"""[^\s"',()]+""", arguments), _strings(arguments))
    return sorted(word for word in words if not word.startswith("-"))


def _strings(code: str) -> list[str]:
    return [double or single for double, single in _STRING.findall(code)]


def base_name(text: str) -> str:
    """The end of a path as a string spells it: `x.csv` in `data/x.csv` and in `{folder}x.csv`."""
    return _LAST_PART.split(text.rstrip("/\\"))[-1]


def file_names(code: str) -> list[str]:
    """The base names in strings that may name a data file. A bare suffix names none."""
    names = {base_name(text) for text in _strings(code) if _SUFFIX.search(text[-_LONGEST_SUFFIX:])}
    return sorted(name for name in names if not name.startswith(".") and not name.endswith(".py"))


def spellings(name: str) -> set[str]:
    """Also without a suffix that `%run` or `numpy.save` adds by itself."""
    return {name, name.rpartition(".")[0]} if name.endswith((".py", ".ipynb", ".npy", ".npz")) else {name}
