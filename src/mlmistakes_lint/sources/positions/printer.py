"""Print a tree, noting where each node's text lies.

This is what libcst's `PositionProvider` does, without the copy of the tree and the counting of lines
that make it four times slower. libcst has no public way to do so, so its version is bounded, and a test
holds the two against each other.
"""

from itertools import accumulate

import libcst as cst
from libcst._nodes.internal import CodegenState


class Printer(CodegenState):
    def __init__(self, root: cst.CSTNode) -> None:
        super().__init__(default_indent="    ", default_newline="\n")
        self._ranges: dict[int, tuple[int, int]] = {}
        """Each node's first token, and the one after its last, by the node's `id`."""
        self._starts: list[int] = []
        self._marked: list[tuple[cst.CSTNode, cst.CSTNode | None, cst.CSTNode | None]] = []
        self._root = root  # Keeps the ids taken.
        root._codegen(self)
        self.code = "".join(self.tokens)
        self._offsets = [0, *accumulate(map(len, self.tokens))]

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """The node's offsets in `code`, without its parentheses."""
        first, last = self._ranges[id(node)]
        return self._offsets[first], self._offsets[last]

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._starts.append(len(self.tokens))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._ranges.setdefault(id(node), (self._starts.pop(), len(self.tokens)))

    def record_syntactic_position(  # type: ignore[override]
        self, node: cst.CSTNode, *, start_node: cst.CSTNode | None = None, end_node: cst.CSTNode | None = None
    ) -> "Printer":
        """A node enters this context around its own text, or names the children that bound it."""
        self._marked.append((node, start_node, end_node))
        return self

    def __enter__(self) -> None:
        self._starts.append(len(self.tokens))

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            (node, first, last), start = self._marked.pop(), self._starts.pop()
            self._ranges[id(node)] = (
                start if first is None else self._ranges[id(first)][0],
                len(self.tokens) if last is None else self._ranges[id(last)][1],
            )
