"""The subclasses that complete a method of their base, by the attributes and methods that it uses."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from mlmistakes_lint.heuristics.testing import is_test_file
from mlmistakes_lint.heuristics.training import runs_an_experiment
from mlmistakes_lint.interpreter.modules import member
from mlmistakes_lint.interpreter.objects import Class, Function, Module
from mlmistakes_lint.interpreter.walker import Walker
from mlmistakes_lint.sources.positions.site import Site

MOST_SUBCLASSES = 3
_USED = re.compile(r"\bself\.(\w+)")
_HEADER = re.compile(r"^class[ \t]+(\w+)\(([^)]*)\)", re.MULTILINE)


def completing(walk: Walker, method: Function, site: Site) -> list[Class]:
    """The few that inherit the method and give it most. They are looked for if it runs a whole experiment."""
    base = method.owner
    text = method.block.text_of(base.name, method.name) if base else ""
    used = "|".join(sorted(set(_USED.findall(text))))
    if not (base and used and method.binding == "instance" and runs_an_experiment(text, method.block.code)):
        return []
    provides = re.compile(rf"(?:def |self\.|\n[ \t]+)({used})[ \t]*(?:\(self|[:=](?!=))")
    given = {
        (path, name): len(set(provides.findall(code)))
        for path, name, code in _heirs(walk, base.name, method.block.source.path)
    }
    ranked = sorted(filter(given.get, given), key=given.__getitem__, reverse=True)
    found = (member(walk, walk.modules.setdefault(path, Module(path)), name, site) for path, name in ranked)
    heirs = (each for each in found if isinstance(each, Class) and each.find(method.name) is method)
    return list(islice(heirs, MOST_SUBCLASSES))


def _heirs(walk: Walker, base: str, home: Path) -> Iterator[tuple[Path, str, str]]:
    """The file, name and code of each class that seems to derive from one, at its home or in an importer."""
    paths, names = [home], {base}
    for path in paths:
        source = walk.project.source(path) if path.suffix == ".py" else None
        if source is None or is_test_file(source):
            continue
        headers = list(_HEADER.finditer(source.code))
        for header, following in zip(headers, [*headers[1:], None], strict=False):
            if not names.isdisjoint(re.findall(r"\w+", header[2])) and (path, header[1]) != (home, base):
                names.add(header[1])
                yield path, header[1], source.code[header.end() : following.start() if following else None]
        if path == home or path.name == "__init__.py":
            paths += [each for each in walk.project.importers_of(path) if each not in paths]
