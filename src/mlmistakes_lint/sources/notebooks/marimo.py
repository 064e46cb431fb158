"""Read a marimo notebook: each cell is a function, whose parameters name what other cells return."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass

from mlmistakes_lint.sources.cell import Cell, LineTable
from mlmistakes_lint.sources.notebooks.magics import Line, read_program
from mlmistakes_lint.sources.parsing.top_level import top_level

_CELL = re.compile(r"@app\.cell\b|with app\.setup\b")
_DEFINITION = re.compile(r"@app\.(?:function|class_definition)\b")
_PARAMETER = re.compile(r"[(,]\s*(\w+)")
_RETURN = re.compile(r"\s*return\b(.*)", re.DOTALL)


@dataclass(frozen=True)
class _Part:
    cell: Cell
    needs: Sequence[str] = ()
    gives: Sequence[str] = ()


def marimo_cells(text: str) -> list[Cell]:
    """The cells' bodies, each after those that it reads from; nothing if the file has no cells."""
    table = LineTable(text)

    def cell(start: int, end: int) -> Cell:
        return Cell(None, text[start:end], table.position(start)[0], displays=True)

    def after(line: Line) -> int:
        return text.find("\n", line.offsets[-1]) + 1 or len(text)

    shared: list[Cell] = []
    parts: list[_Part] = []
    position = 0
    for lines in top_level(read_program(text, magics=False).lines):
        body = [line for line in lines if line.indent]
        if _DEFINITION.match(lines[0].code):
            shared.append(cell(position, lines[0].offsets[0]))
            position = after(lines[0])
        elif _CELL.match(lines[0].code) and body:
            shared.append(cell(position, lines[0].offsets[0]))
            header, position = lines[-len(body) - 1], after(lines[-1])
            returned = _RETURN.match(body[-1].code) if body[-1].indent == body[0].indent else None
            code = cell(after(header), body[-1].offsets[0] if returned else position)
            gives = re.findall(r"\w+", returned[1]) if returned else []
            parts.append(_Part(code, _PARAMETER.findall(header.code), gives))
    if not parts:
        return []
    shared.append(cell(position, len(text)))
    return [cell for cell in shared if cell.text.strip()] + _in_running_order(parts)


def _in_running_order(parts: Sequence[_Part]) -> list[Cell]:
    """The file's order, as far as the dependencies allow. Cells in a cycle come last."""
    givers = {name: index for index, part in enumerate(parts) for name in part.gives}
    waiting = [{givers[name] for name in part.needs if name in givers} for part in parts]
    readers: list[list[int]] = [[] for _ in parts]
    for index, needed in enumerate(waiting):
        for giver in needed:
            readers[giver].append(index)
    ready = [index for index, needed in enumerate(waiting) if not needed]
    order = []
    while ready:
        order.append(index := heapq.heappop(ready))
        for reader in readers[index]:
            waiting[reader].remove(index)
            if not waiting[reader]:
                heapq.heappush(ready, reader)
    order += [index for index, needed in enumerate(waiting) if needed]
    return [parts[index].cell for index in order]
