"""The walk follows data through Python's own constructs. The probe is a scaler fitted before a split."""

import pytest
from linting import expect, findings

from mlmistakes_lint import check_source

FRAME = """X, y = load_wine(return_X_y=True)
{}
a, b, ya, yb = train_test_split(X, y)
SVC().fit(a, ya).score(b, yb)
"""
LEAK = "StandardScaler().fit_transform"

CASES = {
    "a global that a helper reads": f"def f():\n    return {LEAK}(X)  # expect\nX = f()",
    "a global that a helper sets": f"def f():\n    global X\n    X = {LEAK}(X)  # expect\nf()",
    "a local of the same name": f"def f(X):\n    X = {LEAK}(X)\nf(X)",
    "a closure": f"def outer(v):\n    def inner():\n        return {LEAK}(v)  # expect\n    return inner\nX = outer(X)()",
    "star arguments": f"def f(*v, **k):\n    return {LEAK}(k['rows'])  # expect\nX = f(*[1], **dict(rows=X))",
    "a partial": f"import functools\ndef f(n, v):\n    return {LEAK}(v)  # expect\nX = functools.partial(f, 1)(X)",
    "a generator": f"def f(v):\n    yield {LEAK}(v)  # expect\nX = next(f(X))",
    "a decorated function": f"from elsewhere import timed\n@timed\ndef f(v):\n    return {LEAK}(v)  # expect\nX = f(X)",
    "a table of functions": f"X = {{'s': lambda v: {LEAK}(v), 'n': None}}['s'](X)  # expect",
    "starred unpacking": f"_, *rest = 1, {LEAK}(X), 2  # expect\nX = rest[0]",
    "a walrus": f"if (z := {LEAK}(X)) is not None:  # expect\n    X = z",
    "a branch that is not taken": f"scale = False\nif scale:\n    X = {LEAK}(X)",
    "a branch that returns early": f"def f(v, n):\n    if n:\n        return v\n    return {LEAK}(v)  # expect\nX = f(X, input())",
    "a branch that raises": f"if input():\n    X = {LEAK}(X)\n    raise SystemExit",
    "a match": f"match input():\n    case 'a':\n        X = {LEAK}(X)  # expect\n    case _:\n        pass",
    "a match that is decided": f"match 'b':\n    case 'a':\n        X = {LEAK}(X)\n    case 'b':\n        pass",
    "try and with": f"try:\n    with open('f'):\n        X = {LEAK}(X)  # expect\nexcept OSError:\n    pass",
    "a counter in a loop": f"n = 0\nwhile input():\n    n += 1\n    if n > 5:\n        X = {LEAK}(X)  # expect",
    "recursion": f"def f(v):\n    return f(v) if input() else {LEAK}(v)  # expect\nX = f(X)",
    "inheritance and super": f"""class Base:
    def prepare(self, v):
        return {LEAK}(v)  # expect
class Job(Base):
    def prepare(self, v):
        return super().prepare(v)
X = Job().prepare(X)""",
    "an override": f"""class Base:
    def prepare(self, v):
        return {LEAK}(v)
class Job(Base):
    def prepare(self, v):
        return v
X = Job().prepare(X)""",
    "a test of an object's class": f"""class Base:
    def prepare(self, v):
        return {LEAK}(v) if type(self) is Base else v
class Job(Base):
    pass
X = Job().prepare(X)""",
    "an object that changes its class": f"""class Base:
    def prepare(self, v):
        self.__class__ = Job
        return {LEAK}(v) if self.__class__ is Base else v
class Job(Base):
    pass
X = Base().prepare(X)""",
    "a dataclass with a property": """from dataclasses import dataclass, field
@dataclass
class Job:
    rows: object
    tool: object = field(default_factory=StandardScaler)
    @property
    def ready(self):
        return self.tool.fit_transform(self.rows)  # expect
X = Job(X).ready""",
    "a class method and a static method": f"""class Job:
    @staticmethod
    def scale(v):
        return {LEAK}(v)  # expect
    @classmethod
    def of(cls, v):
        return cls.scale(v)
X = Job.of(X)""",
    "two instances": f"""class Box:
    def __init__(self, v):
        self.v = v
scaled, raw = Box({LEAK}(X)), Box(X)
X = raw.v""",
    "a scaler chosen at run time": "tool = StandardScaler() if input() else PCA()\nX = tool.fit_transform(X)  # expect",
    "an alias of an import": "import sklearn.preprocessing as p\nmake = p.MinMaxScaler\nX = make().fit_transform(X)  # expect",
    "an unbound name": "X = MinMaxScaler().fit_transform(X)  # expect",
    "a class of the user's with a library's name": """class MinMaxScaler:
    def fit_transform(self, v):
        return v
X = MinMaxScaler().fit_transform(X)""",
    "text repeated by an unknown number": "print('=' * len(X), None * len(X))",
}


@pytest.mark.parametrize("case", CASES)
def test_the_leak_is_followed(case):
    expect("fit-before-split", FRAME.format(CASES[case]))


def test_arms_of_one_condition_do_not_meet():
    code = """
        X, y = load_wine(return_X_y=True)
        final = input()
        a, b, ya, yb = train_test_split(X, y)
        if final:
            model = SVC().fit(X, y)
        else:
            model = SVC().fit(a, ya)
        if not final:
            model.score(b, yb)
    """
    expect("train-test-overlap", code)


def test_an_exponential_call_tree_is_cut_short_with_a_notice():
    helpers = "".join(f"def f{n}(v):\n    return f{n + 1}(v) + f{n + 1}(v)\n" for n in range(40))
    report = check_source(f"import pandas as pd, sklearn\n{helpers}f0(pd.read_csv('a.csv'))\n")
    assert [notice.fatal for notice in report.notices if "stopped following" in notice.message] == [False]


def test_a_long_chain_of_branches_keeps_the_leak():
    arms = "".join(f"elif n == {n}:\n    z = {n}\n" for n in range(500))
    code = FRAME.format(f"n = input()\nif n:\n    X = {LEAK}(X)\n{arms}")
    assert len(findings("fit-before-split", code)) == 1


def test_unit_tests_are_not_programs():
    code = "def test_it(df):\n    print(SVC().fit(df, df.y).score(df, df.y))\n"
    assert findings("target-as-feature", code, filename="test_models.py")
    assert not findings("target-as-feature", code.replace("print", "assert "))
    assert not findings("target-as-feature", "import pytest\n" + code)
