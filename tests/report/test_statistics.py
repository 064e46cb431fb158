import json

from leaky import LEAK, SCORE, SPLIT, run_linter

CODE = SPLIT + LEAK + SCORE + "df.dropna()\ndf.drop_duplicates()\nprint(df)\n"


def test_each_rule_has_a_line_and_the_commonest_is_first(tmp_path):
    (tmp_path / "train.py").write_text(CODE)
    result = run_linter(tmp_path, "check", "--statistics")
    first, second, summary, *_ = result.stdout.splitlines()
    assert first.startswith("2\tMLM") and first.endswith("] discarded-result")
    assert second == "1\tMLM101\t[*] fit-on-test"
    assert summary.startswith("Found ")
    assert result.returncode == 1


def test_programs_get_json_and_other_formats_are_refused(tmp_path):
    (tmp_path / "train.py").write_text(CODE)
    listed = json.loads(run_linter(tmp_path, "check", "--statistics", "--format", "json").stdout)
    assert listed[1] == {
        "code": "MLM101",
        "name": "fit-on-test",
        "count": 1,
        "fixable": True,
        "fixable_count": 1,
    }
    refused = run_linter(tmp_path, "check", "--statistics", "--format", "sarif")
    assert (refused.returncode, refused.stdout) == (2, "")
