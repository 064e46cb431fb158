"""Small programs, in a folder for each rule. That rule reports exactly the lines marked `# expect`."""

from pathlib import Path

import pytest
from linting import expected_lines, findings

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*/*.py"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_marked_lines_are_reported(sample):
    text = sample.read_text(encoding="utf-8")
    reported = {finding.location.region.line for finding in findings(sample.parent.name, text)}
    assert sorted(reported) == expected_lines(text)
    assert bool(reported) != sample.name.startswith("ok_")
