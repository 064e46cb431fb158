import re

import pytest

from mlmistakes_lint.project.index import outline
from mlmistakes_lint.project.project import Project

SAVING = re.compile(r"\.to_csv\(|\bsave\(")
LAYOUT = [
    *("util.py", "json.py", "scripts/run.py", "scripts/util.py", "space/deep/mod.py", "both.py"),
    *("both/__init__.py", "data.py", "scripts/data/x.csv", "../outside.py"),
    *(f"src/pkg/{name}.py" for name in ("__init__", "a", "util", "only", "sub/__init__", "sub/b")),
]


@pytest.mark.parametrize(
    ("importer", "name", "expected"),
    [
        ("scripts/run.py", "util", "scripts/util.py"),
        ("src/pkg/a.py", "util", "util.py"),
        ("src/pkg/a.py", "only", "src/pkg/only.py"),
        ("src/pkg/a.py", ".util", "src/pkg/util.py"),
        ("src/pkg/sub/b.py", "..", "src/pkg/__init__.py"),
        ("src/pkg/sub/b.py", "..a", "src/pkg/a.py"),
        ("scripts/run.py", "pkg.sub.b", "src/pkg/sub/b.py"),
        ("scripts/run.py", "src.pkg", "src/pkg/__init__.py"),
        ("scripts/run.py", "space.deep", "space/deep"),
        ("scripts/run.py", "space.deep.mod", "space/deep/mod.py"),
        ("scripts/run.py", "both", "both/__init__.py"),
        ("scripts/run.py", "data", "data.py"),
        ("scripts/run.py", "pkg.a.function", None),
        ("scripts/run.py", "numpy", None),
        ("util.py", "outside", None),
        ("util.py", "..outside", None),
    ],
)
def test_find_module(place, importer, name, expected):
    place.write(dict.fromkeys(LAYOUT, ""))
    dotted = name.lstrip(".")
    found = Project(place.root).find_module(dotted, len(name) - len(dotted), place.root / importer)
    assert found == (expected and place.root / expected)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import a.b as c, d", {"a", "a.b", "d"}),
        ("x = 1; import a", {"a"}),
        ("from a import (\n  b,  # c (d)\n  e as f,\n)", {"a", "a.b", "a.e"}),
        ("from a \\\n  import b, \\\n  c", {"a", "a.b", "a.c"}),
        ("from a import*", {"a"}),
        ("from . import a", {".", ".a"}),
        ("from ..a import b", {"..a", "..a.b"}),
        ("importlib.import_module('a.b')", {"a", "a.b"}),
        ("importance = important(x)", set()),
    ],
)
def test_imports_are_read_from_text(code, expected):
    assert {"." * level + dotted for dotted, level in outline.imports(code)} == expected


@pytest.mark.parametrize(
    "line",
    [
        "%run prep.py",
        "%run -i ./prep",
        "%run 'prep.py' --fast",
        "get_ipython().run_line_magic('run', '-i prep.py')",
        "# Databricks notebook source\n# MAGIC %run ./prep",
    ],
)
def test_run_magics_count_as_imports(place, line):
    place.write({"main.py": line + "\n", "prep.py": ""})
    assert Project(place.root).imported_by(place.root / "main.py") == [place.root / "prep.py"]


def writers(place, name):
    return [path.name for path in Project(place.root).writers_of(name, SAVING)]


@pytest.mark.parametrize(
    "code",
    [
        'df.to_csv("x.csv")',
        "df.to_csv(\n    folder / 'sub/x.csv',  # (\n    index=False,\n)",
        'df.to_csv(f"{folder}x.csv")',
        'df.to_csv(r"C:\\data\\x.csv")',
        'OUT = DIR / "x.csv"\ndf.to_csv(OUT)',
        'NAME: str = "x.csv"\nout = os.path.join(\n  DIR, NAME)\ndf.to_csv(out)',
        'NAME = "x.csv"\ndf.to_csv(f"data/{NAME}")',
        'PATHS = {\n  "clean": "x.csv",\n}\ndf.to_csv(PATHS["clean"])',
        'class A:\n  def f(self):\n    self.out = Path("x.csv")\n    df.to_csv(self.out)',
        'def f(df, out="x.csv"):\n  df.to_csv(out)',
        'df.sort_values(\n  "a"\n).to_csv(\n  "x.csv")',
        'p.add_argument("--out-file", default="x.csv")\ndf.to_csv(args.out_file)',
        'for name in ["x.csv", "y.csv"]:\n  df.to_csv(name)',
        'with open("x.csv", "wb") as f:\n  save(df, f)',
    ],
)
def test_writers(place, code):
    place.write({"prep.py": code})
    assert writers(place, "x.csv") == ["prep.py"]


@pytest.mark.parametrize(
    "code",
    [
        'df = pd.read_csv("x.csv")\ndf.to_csv("out.csv")',
        'df = pd.read_csv(Path("x.csv"))\nsave(df, OUT)',
        'IN = "x.csv"\ndf = pd.read_csv(IN)\ndf.to_csv("IN")',
        '# df.to_csv("x.csv")',
        'df.to_csv("out.csv")  # not "x.csv"',
        'df.to_csv("max.csv")',
    ],
)
def test_readers_are_not_writers(place, code):
    place.write({"eda.py": code})
    assert writers(place, "x.csv") == []


def test_the_writer_of_an_imported_constant_is_the_file_that_saves(place):
    place.write({"pkg/config.py": 'OUT = DIR / "x.csv"', "pkg/__init__.py": "from .config import *"})
    place.write({"prep.py": "import pkg\ndf.to_csv(pkg.OUT)", "train.py": "from pkg import OUT\nread(OUT)"})
    place.write({"unrelated.py": "df.to_csv(OUT)"})
    assert writers(place, "x.csv") == ["prep.py"]
