"""Notebook files in all their layouts, and the map from a cell to the JSON on disk."""

import json
import random

import libcst as cst
import nbformat
import pytest
from source_samples import call, code_cell, cut, document, notebook, sites, start, stored, walked

from mlmistakes_lint.sources.edits import apply_edits
from mlmistakes_lint.sources.source import SkippedSource, SourceError, source_from_cells

MARKDOWN = {"cell_type": "markdown", "metadata": {}, "source": ["fit(x)"]}
CODE = 'a = "é"\nb = fit(a)'


def with_source(source):
    return document(MARKDOWN, {**code_cell(""), "source": source})


def format_3(lines):
    heading = {"cell_type": "heading", "level": 1, "source": ["Title"]}
    sheets = [{"cells": [heading]}, {"cells": [{"cell_type": "code", "input": lines}]}]
    return {"nbformat": 3, "worksheets": sheets}


CLEAN = json.dumps(document(MARKDOWN, CODE), indent=1, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        json.dumps(document(MARKDOWN, CODE), separators=(",", ":")).encode(),
        {"cells": [{"cell_type": "raw"}, {"source": CODE, "cell_type": "code"}]},
        with_source(CODE.replace("\n", "\r\n")),
        with_source(["a = ", '"é"\nb', "", " = ", "fit(a)"]),
        format_3(['a = "é"\n', "b = fit(a)"]),
        format_3(['a = "é"', "b = fit(a)"]),
    ],
)
def test_a_notebook_reads_like_its_clean_twin(content):
    source = stored(content)
    site = call(source)
    assert walked(source) == CODE + "\n"
    assert (site.location.cell, start(site)) == (2, (2, 5))
    assert cut(source.decoded(), site.location.on_disk) == "fit(a)"
    fixed = stored(apply_edits(source, [site.statement.before("c = 1\n")]))
    assert walked(fixed) == 'a = "é"\nc = 1\nb = fit(a)\n'


def random_notebook(rng):
    """Cells with awkward text before numbered calls, in a random JSON layout."""
    cells = []
    for number in range(rng.randint(1, 4)):
        noise = ["é", "😀", "\\\\", '"', "\t", "\u2028", "\f", "/", "source", "]"]
        lines = [f"x = '{''.join(rng.choices(noise, k=4))}'; f{number}_{row}(x)" for row in range(3)]
        text = rng.choice(["\n", "\r\n"]).join(lines)
        cuts = sorted(
            rng.choices([at for at in range(len(text)) if text[at] in "=f\n'"], k=rng.randint(0, 5))
        )
        pieces = [text[begin:end] for begin, end in zip([0, *cuts], [*cuts, None], strict=True)]
        cell = code_cell(lines, [{"output_type": "stream", "name": "stdout", "text": lines}])
        cell["source"] = rng.choice([text, pieces])
        cell["metadata"] = {"source": ["decoy"], "cells": []}
        cells += [MARKDOWN] * rng.randint(0, 1) + [dict(rng.sample(sorted(cell.items()), len(cell)))]
    text = json.dumps(document(*cells), indent=rng.choice([None, 1, "\t"]), ensure_ascii=rng.random() < 0.5)
    return text.replace("\n", rng.choice(["\n", "\r\n"])).encode(rng.choice(["utf-8", "utf-8-sig"]))


@pytest.mark.parametrize("seed", range(40))
def test_positions_and_edits_hold_in_any_layout(seed):
    data = random_notebook(random.Random(seed))
    source = stored(data)
    calls = sites(source, cst.Call)
    assert len(calls) == 3 * len(source.cells)
    for site in calls:
        assert cut(site.block.cell.text, site.location.region) == site.text
        assert cut(source.decoded(), site.location.on_disk) == site.text

    assert apply_edits(source, [site.replace(site.text) for site in calls]) == data
    new = 'g("\\\\",\n  "ü")'
    fixed = apply_edits(source, [site.replace(new) for site in calls])
    assert [site.text for site in sites(stored(fixed), cst.Call)] == [new] * len(calls)
    before, after = json.loads(data), json.loads(fixed)
    nbformat.validate(after)
    for cell in before["cells"] + after["cells"]:
        cell["source"] = type(cell["source"]).__name__
    assert json.dumps(before) == json.dumps(after)


@pytest.mark.parametrize("content", [b"", b" \n", document(), document("")])
def test_an_empty_notebook_is_clean(content):
    assert walked(stored(content)) == ""


@pytest.mark.parametrize(
    "metadata",
    [
        {"kernelspec": {"language": "R"}},
        {"language_info": {"name": "julia"}},
        {"kernelspec": {"language": "python"}, "language_info": {"name": "R"}},
    ],
)
def test_another_language_is_skipped(metadata):
    with pytest.raises(SkippedSource, match="not Python"):
        stored(document("x <- 1", **metadata))


def test_a_cell_in_another_language_is_left_out():
    query = {**code_cell("select * from t"), "metadata": {"vscode": {"languageId": "sql"}}}
    assert [cell.number for cell in notebook(query, "x").cells] == [2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"cells": [', "not valid JSON.*line 1"),
        (b'{\n<<<<<<< ours\n"cells": []}', "merge conflict"),
        (b'{"cells": "\xe9"}', "not valid UTF-8"),
        (b"[" * 100_000, "not valid JSON"),
        ([], "not an object"),
        ({}, "no list of cells"),
        ({"cells": [1]}, "cell 1"),
        (with_source([1]), "cell 2"),
        ({"nbformat": 5}, "format 5"),
        ({"nbformat": 3, "worksheets": [1]}, "format 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_notebook_names_the_cause(content, cause):
    with pytest.raises(SourceError, match=cause):
        stored(content)


def test_a_lone_surrogate_does_not_stop_the_parser():
    source = notebook("fit('\ud83d')")
    assert cut(source.decoded(), call(source).location.on_disk) == "fit('\\ud83d')"


def test_output_is_the_plain_text():
    outputs = [
        {"output_type": "stream", "text": ["score\n"]},
        {"output_type": "execute_result", "data": {"text/plain": "0.99", "image/png": "AAAA"}},
        {"output_type": "error", "traceback": ["no"]},
    ]
    assert notebook(code_cell("x", outputs)).cells[0].output == "score\n0.99"


def test_long_output_is_kept_whole():
    text = "first\n" + "0.123456\n" * 5_000 + "last"
    assert notebook(code_cell("x", [{"text": text}])).cells[0].output == text


def test_cells_from_an_editor():
    source = source_from_cells("a.ipynb", [(3, "!ls\r\nfit(x)")])
    location = call(source).location
    assert (location.cell, location.region.line, location.on_disk) == (3, 2, location.region)
    assert source.path.is_absolute()
    assert source.digest != source_from_cells("a.ipynb", [(4, "!ls\r\nfit(x)")]).digest
