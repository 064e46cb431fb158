"""Edits change what they name, and no other byte."""

import json
import random

import libcst as cst
import pytest
from source_samples import call, document, notebook, script, sites, stored, walked

from mlmistakes_lint.sources.edits import EditError, apply_edits
from mlmistakes_lint.sources.source import source_from_cells


@pytest.mark.parametrize("seed", range(30))
def test_a_script_keeps_its_bytes(seed):
    rng = random.Random(seed)
    encoding, line_end = rng.choice(["utf-8", "utf-8-sig", "latin-1"]), rng.choice(["\n", "\r\n"])
    forms = ["é = {}", "\fa = 'ü' ;{} # \x85", "if a :\n\t{}", "# %%\nb = [\n{}]"]
    header = "# coding: latin-1\n" if encoding == "latin-1" else ""
    template = header + "\n".join(rng.choices(forms, k=6)) + rng.choice(["", "\n"])
    changed = [rng.random() < 0.5 for _ in range(6)]

    def saved(calls):
        return template.format(*calls).replace("\n", line_end).encode(encoding)

    source = script(saved(["old(\n1)"] * 6))
    calls = sites(source, cst.Call)
    edits = [site.replace("né(\n\n)") for site, change in zip(calls, changed, strict=True) if change]
    rng.shuffle(edits)
    assert apply_edits(source, edits) == saved("né(\n\n)" if change else "old(\n1)" for change in changed)


def test_insertions_keep_their_order_around_a_replacement():
    source = script("fit(x)")
    site = call(source)
    edits = [
        site.after(".c"),
        site.replace("f()"),
        site.before("a = "),
        site.before("b = "),
        site.after(".c"),
    ]
    assert apply_edits(source, edits) == b"a = b = f().c"


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize("rest", ["", "\nz"])
def test_a_notebook_looks_as_if_jupyter_had_saved_it(ensure_ascii, rest):
    def saved(code):
        return json.dumps(document("'é'", code + rest), indent=1, ensure_ascii=ensure_ascii).encode()

    source = stored(saved("x = fit(y)"))
    assert apply_edits(source, [call(source).statement.before('a = "ü"\n')]) == saved('a = "ü"\nx = fit(y)')


@pytest.mark.parametrize("quote", ["'", '"', "'''"])
def test_an_edit_inside_an_exported_magic_is_escaped(quote):
    source = script(f"get_ipython().run_cell_magic('time', '', {quote}if a:\\n    fit(x){quote})\n")
    site = call(source)
    fixed = script(apply_edits(source, [site.after(f"\n{site.indent}g('\\t', \"\")")]))
    assert walked(fixed) == "if a:\n    fit(x)\n    g('\\t', \"\")\n"


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        (script("get_ipython().run_line_magic('time', 'fit(x)')"), "a\nb", "second line"),
        (script("get_ipython().run_cell_magic('time', '', r'fit(x)')"), "'a'", "raw string"),
        (script("# coding: ascii\nfit(x)"), "é", "ascii"),
        (source_from_cells("a.ipynb", [(1, "fit(x)")]), "a", "written back"),
    ],
)
def test_an_edit_that_cannot_be_written_is_refused(source, text, cause):
    with pytest.raises(EditError, match=cause):
        apply_edits(source, [call(source).replace(text)])


def test_overlapping_edits_are_refused():
    source = script("a = fit(x)")
    with pytest.raises(EditError, match="overlap"):
        apply_edits(source, [call(source).replace("b"), call(source).statement.replace("c")])


@pytest.mark.parametrize("now", [notebook("a\nfit(y)"), notebook("a"), notebook()])
def test_an_edit_to_code_that_has_changed_is_refused(now):
    with pytest.raises(EditError, match="changed"):
        apply_edits(now, [call(notebook("a\nfit(x)")).replace("b")])
