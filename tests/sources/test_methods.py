"""A class whose methods are parsed as they are read is the class that libcst parses whole."""

import libcst as cst

from mlmistakes_lint import check_source
from mlmistakes_lint.sources.notebooks.magics import read_program
from mlmistakes_lint.sources.parsing.methods import class_tree

CLASS = """\
@decorated
class Model(Base):
    size = 3
    def short(self): return 1
    @property
    def long(self):
        def inner():
            return [
  2]
        return inner
    class Inner:
        def deep(self):
            pass
    if size:
        def maybe(self):
            pass
    async def last(self):
        await self.long
"""


def test_the_tree_prints_as_the_class_and_a_body_is_parsed_once_it_is_read():
    parsed = []
    tree = class_tree(
        read_program(CLASS, False).lines, lambda code: parsed.append(code) or cst.parse_module(code)
    )
    assert len(parsed) == 1
    assert "await" not in parsed[0]
    assert tree.code.split() == CLASS.split()
    assert len(parsed) == 3


def test_a_finding_in_a_large_class_has_its_place():
    methods = "".join(
        f"    def step_{n}(self):\n        first = {n}\n        return first\n" for n in range(60)
    )
    last = "    def load(self):\n        df = pd.read_csv('a.csv')\n        df.dropna()\n        return df\n"
    (finding,) = check_source(f"import pandas as pd\nclass Job:\n{methods}{last}").findings
    assert (finding.location.region.line, finding.location.region.column) == (185, 9)
