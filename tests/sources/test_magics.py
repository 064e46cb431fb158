"""IPython's syntax is masked, and the Python around and inside it stays where it was."""

import ast
import random

import libcst as cst
import pytest
from source_samples import call, cut, notebook, script, sites, start, walked

from mlmistakes_lint.sources.parsing.parse import parse

OPAQUE = [
    "%matplotlib inline",
    "% matplotlib inline",
    "!echo don't (",
    '!!echo """',
    "!pip install a \\\n  b",
    "df.head?",
    "??df",
    "np.*load*?  # what is there",
    "pip install -U thing",
    "cd /content/My Drive",
    "cd ..",
    "%timeit -n 3 df.sort_values('a')",
    "%time",
    "%time !ls",
]
PYTHON = [
    "x = (a\n% b)",
    "x = (a\n!= b)",
    "x = a \\\n% b",
    'x = """\n!ls\n%time y\n"""',
    'print("a = %d" % b)',
    'x = "why?"',
    "x %= y",
    "time = 3",
    "time -= start",
    "cat in pets",
    "history .append(1)",
    "await thing()",
]


@pytest.mark.parametrize("magic", OPAQUE)
def test_a_magic_does_nothing(magic):
    source = notebook(f"{magic}\nfit(x)")
    assert walked(source) == "pass\nfit(x)\n"
    assert start(call(source)) == (magic.count("\n") + 2, 1)


@pytest.mark.parametrize("code", PYTHON)
def test_python_that_looks_like_a_magic_stays(code):
    assert walked(notebook(code)) == code + "\n"


@pytest.mark.parametrize("target", ["files", "a, b", "(a, b)", "d['k']", "self.x", "x: list"])
@pytest.mark.parametrize("magic", ["!ls", "%pwd", "%timeit -o f()"])
def test_the_value_of_a_magic_is_bound(target, magic):
    assert walked(notebook(f"{target} = {magic}")) == f"{target} = get_ipython()\n"


@pytest.mark.parametrize(
    ("text", "code", "position"),
    [
        ("%%time\nx = fit(y)", "x = fit(y)", (2, 5)),
        ("\n%%capture out\n%%time\n  x = fit(y)", "x = fit(y)", (4, 7)),
        ("%%prun -s time\nx = fit(y)", "x = fit(y)", (2, 5)),
        ("%time x = fit(y)", "x = fit(y)", (1, 11)),
        ("%prun -l 5 -q x = fit(y)", "x = fit(y)", (1, 19)),
        ("x = %time fit(y)", "x = fit(y)", (1, 11)),
        ("%time for y in z: fit(y)", "for y in z: fit(y)", (1, 19)),
        ("if a:\n    %time x = fit(y)", "if a:\n    x = fit(y)", (2, 15)),
        ("  if a:\n      fit(y)", "if a:\n    fit(y)", (2, 7)),
        ("\ufeff\n\ufefffit(y)", "fit(y)", (2, 2)),
        (" a\nfit(y)", "a\nfit(y)", (2, 1)),
        ("%time \ufefffit(y)", "fit(y)", (1, 8)),
    ],
)
def test_python_inside_a_magic_is_seen_in_its_place(text, code, position):
    source = notebook(text)
    assert walked(source) == code + "\n"
    assert (start(call(source)), call(source).text) == (position, "fit(y)")


@pytest.mark.parametrize("first", ["%%bash", "%%writefile a.py", "%%timeit", "%%sql", "%sql", "%md # Title"])
def test_other_cells_hold_no_code(first):
    source = notebook(f"{first}\nit's fit(x)")
    assert walked(source) == ""
    assert "fit" not in source.code


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("%run prepare.py", "prepare.py"),
        ("%run -i '../my code/a.ipynb' --fast", "../my code/a.ipynb"),
        ("get_ipython().run_line_magic('run', './a.py')", "./a.py"),
        ("get_ipython().magic(u'run -i a.py')", "a.py"),
    ],
)
def test_run_starts_a_block(line, path):
    source = notebook(f"a = 1\n{line}\nb = 2")
    assert source.cells[0].runs == {1: path}
    assert path in source.code
    assert [(block.runs, block.ends_cell) for block in parse(source).blocks] == [([], False), ([path], True)]


def test_a_magic_inside_brackets_is_an_error():
    assert parse(notebook("f(a = !ls\n)")).errors


def test_running_a_module_names_no_path():
    assert notebook("%run -m pytest").cells[0].runs == {}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (
            r"run_cell_magic('time', '', 'if \'\xe9\':\n    !ls\n    fit(y)\n')",
            "if 'é':\n    pass\n    fit(y)",
        ),
        (r"run_cell_magic(u'capture', u'', u'a\r\nfit(y)')", "a\nfit(y)"),
        ('run_cell_magic(\n    "time",\n    "",\n    """a\nfit(y)""",\n)', "a\nfit(y)"),
        ("run_line_magic('time', 'x = fit(y)')", "x = fit(y)"),
        ("magic('time x = fit(y)')", "x = fit(y)"),
    ],
)
def test_an_exported_magic_shows_its_body(line, code):
    text = f"get_ipython().{line}\n"
    source = script(text)
    assert walked(source) == code + "\n"
    assert source.code.endswith(code)
    assert cut(text, call(source).location.region) == "fit(y)"


@pytest.mark.parametrize(
    "line", ["run_cell_magic('bash', '', 'ls')", "run_cell_magic('time', '', body)", "magic(f'time {x}')"]
)
def test_other_exported_magics_stay_calls(line):
    assert walked(script(f"get_ipython().{line}\n")) == f"get_ipython().{line}\n"


@pytest.mark.parametrize("seed", range(40))
def test_masking_moves_no_python(seed):
    rng = random.Random(seed)
    lines, names = [], []
    for number in range(12):
        names.append(f"f{number}()")
        marked = rng.choice(["{}", "%time {}", "x = %time {}", "y = 'é'; {}  # don't"]).format(names[-1])
        pair = [rng.choice(OPAQUE + PYTHON[:-2]), marked]
        lines += rng.choice([pair, ["if a:", *(f"    {line}" for line in pair)]])
    text = "\n".join(lines)
    cell = notebook(text).cells[0]
    ast.parse(cell.code)
    assert cell.code.count("\n") == text.count("\n")

    exported = f"# In[1]:\nget_ipython().run_cell_magic('time', '', {text!r})\n"
    for source in (notebook(text), script(exported)):
        found = [site for site in sites(source, cst.Call) if site.brief in names]
        assert [cut(source.cells[0].text, site.location.region) for site in found] == names
        assert [cut(source.cells[0].code, site.location.region) for site in found] == names
