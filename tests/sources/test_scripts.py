"""Scripts as people save them, and notebooks exported to scripts."""

import subprocess
import sys

import pytest
from source_samples import call, script, start, walked

from mlmistakes_lint.sources.parsing import limits
from mlmistakes_lint.sources.parsing.parse import parse
from mlmistakes_lint.sources.source import SkippedSource, SourceError, read_source

CLEAN = "# a note\nif größe:\n    é = fit(größe)\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("a note", "coding: latin-1").encode("latin-1"),
        CLEAN.replace("a note", "a\fb\u2028c\x85d").encode(),
        CLEAN.replace("if", "\fif").encode(),
        CLEAN.replace("# a note", "\\").encode(),
    ],
)
def test_a_script_reads_like_its_clean_twin(data):
    source = script(data)
    assert walked(source) == "if größe:\n    é = fit(größe)\n"
    assert start(call(source)) == (3, 9)
    assert call(source).location.lines == ("    é = fit(größe)",)
    assert not source.is_notebook


def test_a_tab_is_one_column():
    site = call(script("if a:\n\tfit(a)\n"))
    assert (start(site), site.indent) == ((2, 2), "\t")


@pytest.mark.parametrize(
    "first",
    [
        "type Rows[T] = list[T]",
        'x = f"{d["#"]} {s.split("(")}"',
        'x = f"{\nd # (\n}"',
        "x = t'{a!r:>{width}} {{'",
        "x = f'''{a}'{b['''c''']}\n'''",
        "x = rf'\\{a}' f'\\N{BULLET}' f'{a:#x}' f'{(lambda: 1)()}'",
        "x = a if'#' else [[[[['(']]]]]",
        "x = 1 + \\\n2",
    ],
)
def test_new_and_awkward_syntax_ends_where_python_ends_it(first):
    source = script(f"{first}\ndef f(): fit(x)\n")
    assert [block.defines for block in parse(source).blocks] == [None, "f"]
    assert start(call(source)) == (first.count("\n") + 2, 10)


@pytest.mark.parametrize("text", ["", "\n\n", "# nothing"])
def test_an_empty_script_is_clean(text):
    assert walked(script(text)) == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("x = 1".encode("utf-16"), "UTF-16"),
        (b"\n\nx = 'caf\xe9'", "line 3.*save it as UTF-8"),
        (b"# coding: klingon\n", "klingon"),
        (b"# coding: hex\n", "hex"),
    ],
)
def test_undecodable_scripts_name_the_cause(data, cause):
    with pytest.raises(SourceError, match=cause):
        script(data)


def test_a_git_lfs_pointer_is_skipped():
    with pytest.raises(SkippedSource, match="LFS"):
        script("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")


def test_unreadable_files_name_the_cause(tmp_path, monkeypatch):
    with pytest.raises(SourceError, match="cannot be read"):
        read_source(tmp_path / "missing.py")
    with pytest.raises(SourceError, match="not a regular file"):
        read_source(tmp_path)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 3)
    (tmp_path / "big.py").write_text("x = 1")
    with pytest.raises(SourceError, match="too large"):
        read_source(tmp_path / "big.py")


def test_reading_imports_nothing_heavy():
    program = (
        "import sys\n"
        "from mlmistakes_lint.sources import edits, source, suppressions\n"
        "from mlmistakes_lint.sources.positions import site\n"
        "source.source_from_bytes('a.ipynb', b'{\"cells\": []}').code\n"
        "print(sorted({'libcst', 'nbformat'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    "marker", ["# %%", "#%% title", "# In[1]:", "# In[ ]:", "# COMMAND ----------", "# <codecell>"]
)
def test_markers_make_cells(marker):
    source = script(f"{marker}\n!ls\nshown\n{marker}\nbroken(\n{marker}\n  fit(x)\n")
    parsed = parse(source)
    assert [(cell.number, cell.first_line) for cell in source.cells] == [(None, 1), (None, 4), (None, 6)]
    assert source.is_notebook
    assert [block.ends_cell for block in parsed.blocks] == [True, True]
    assert [location.region.line for location, _ in parsed.errors] == [5]
    assert start(call(source)) == (7, 3)


@pytest.mark.parametrize(
    "text",
    [
        'x = """\n# %%\n"""\n',
        'x = """\n# %%\n""" + """\n# %%\n"""',
        "x = [\n# %%\n1]\n",
        "def f():\n    a\n# %%\n    b\n# %%\n# %%\n    c\n",
        "def f():\n# %%\n    b\n",
        "if a:\n    b\n# %%\nelse:\n    c\n",
        "@cache\n# %%\ndef f(): pass\n",
    ],
)
def test_a_marker_inside_a_statement_does_not_cut_it(text):
    source = script("# %%\n%%bash\nit's\n# %%\nz\n# %%\n" + text)
    assert len(source.cells) == 3
    assert not parse(source).errors


def test_many_broken_cells_stay_cells():
    assert len(script("# %%\nf(a,\n" * 2_000).cells) == 2_000


def test_an_indented_exported_cell_does_not_join_the_function_before_it():
    source = script("# In[1]:\ndef f():\n    a\n# In[2]:\n    b\n")
    assert walked(source) == "def f():\n    a\nb\n"


def test_a_commented_cell_magic_is_not_a_marker():
    assert not script("# %%time\nx = 1\n").is_notebook


def test_each_paragraph_of_a_colab_export_may_be_a_cell():
    text = '"""Automatically generated by Colab.\n\nText\n"""\n\n!ls\nshown\n\nif a:\n\n# b\n  c\n'
    source = script(text)
    assert [cell.first_line for cell in source.cells] == [1, 6, 9]
    assert not parse(source).errors


def test_databricks_runs_another_notebook():
    source = script("# Databricks notebook source\n# MAGIC %run ./setup $a=1\n\n# COMMAND ----------\n\nx\n")
    assert [list(block.runs) for block in parse(source).blocks] == [["./setup"], []]


MARIMO = """import marimo
app = marimo.App()

with app.setup:
    import lib

@app.cell(hide_code=True)
def _(
    rows,
):
    model = fit(rows)
    model
    return (model,)

@app.function
def load():
    return lib.rows

@app.cell
async def _():
    rows = load()
    return (rows,)

@app.cell
def _():
    return
"""


def test_marimo_cells_run_after_those_they_read_from():
    source = script(MARIMO)
    assert walked(source) == (
        "import marimo\napp = marimo.App()\ndef load():\n    return lib.rows\n"
        "import lib\nrows = load()\nmodel = fit(rows)\nmodel\n"
    )
    assert (start(call(source)), call(source).indent) == ((11, 13), "    ")
    assert source.is_notebook


def test_marimo_cells_in_a_cycle_are_kept():
    source = script(MARIMO.replace("async def _()", "def _(model)"))
    assert walked(source).endswith("model = fit(rows)\nmodel\nrows = load()\n")
