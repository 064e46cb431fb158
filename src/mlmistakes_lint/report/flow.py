"""The `flow` command's output: what the walk understood, as a tree or as a Mermaid chart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TextIO

from mlmistakes_lint.report.lineage import Node
from mlmistakes_lint.report.screen import Line, Screen, cells
from mlmistakes_lint.report.text import printable

_STYLES = {
    "source": "bold blue",
    "split": "bold magenta",
    "rows": "magenta",
    "model": "bold",
    "lost": "bold yellow",
}
_SHAPES = {"source": '[("{}")]', "split": '{{{{"{}"}}}}', "rows": '(["{}"])', "lost": '>"{}"]'}
_MERMAID_SYNTAX = re.compile(r"[^\w .,:=()/-]|_(?!\w)|(?<!\w)_")


def write_flow(sources: Sequence[Node], format: str, stream: TextIO) -> None:
    """`format` is `tree` or `mermaid`."""
    if format == "mermaid":
        stream.write("flowchart LR\n")
        stream.writelines(f"    {line}\n" for line in _chart(sources, None, count()))
    elif sources:
        screen = Screen(stream)
        screen.write(line for source in sources for line in _tree(source, "", "", screen))
    else:
        stream.write("The walk found no data that is loaded, split or given to a model.\n")


def _tree(node: Node, branch: str, trunk: str, screen: Screen) -> Iterator[Line]:
    head = [(screen.glyphs(branch), "dim"), (f"{node.kind} ", _STYLES.get(node.kind, "bold green"))]
    head.append((printable(node.text), ""))
    place = (node.place and f"  [{printable(node.place)}]", "dim")
    if node.place and screen.width and sum(cells(text) for text, _ in (*head, place)) > screen.width:
        yield head
        yield [(screen.glyphs(trunk + ("│" if node.children else " ")), "dim"), place]
    else:
        yield [*head, place]
    for number, child in enumerate(node.children.values(), 1):
        last = number == len(node.children)
        yield from _tree(
            child, trunk + ("╰─ " if last else "├─ "), trunk + ("   " if last else "│  "), screen
        )


def _chart(nodes: Iterable[Node], parent: int | None, numbers: Iterator[int]) -> Iterator[str]:
    for node in nodes:
        number = next(numbers)
        label = "<br>".join(map(_quoted, filter(None, [f"{node.kind} {node.text}", node.place])))
        edge = "" if parent is None else f"n{parent} {'-.->' if node.kind == 'lost' else '-->'} "
        shape = _SHAPES.get(node.kind, '["{}"]')
        yield f"{edge}n{number}{shape.format(label)}"
        yield from _chart(node.children.values(), number, numbers)


def _quoted(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", printable(text))
