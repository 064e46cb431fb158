"""Measure the linter against the model-labelled files in `labels/`.

    python benchmarks/accuracy.py --clones DIR

The unit is a (file, rule) pair. A label that is not `sure` counts neither way. The notebooks were read
whole, so a finding without a label is a false alarm there; the projects measure recall only.
"""

import argparse
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from reshape import REWRITES, Program

from mlmistakes_lint import check
from mlmistakes_lint.findings import Finding

LABELS = Path(__file__).parent / "labels"
RULES = sorted(
    """auc-on-labels discarded-result feature-from-target fit-before-cv fit-before-split fit-on-test
    future-feature id-as-feature inconsistent-preprocessing narrow-grid random-split-on-groups
    random-split-on-time raw-data-overwritten resample-before-split scored-on-train statistic-before-split
    statistic-of-test swapped-metric-arguments swapped-split target-as-feature train-test-overlap
    tuned-on-test unassigned-drop""".split()
)
"""The rules that the files were labelled for."""


class Label(NamedTuple):
    rule: str
    sure: bool
    fixed_commit: str | None


class Labelled(NamedTuple):
    repo: str
    commit: str
    path: str
    labels: tuple[Label, ...]


class Verdict(NamedTuple):
    file: Labelled
    rule: str
    outcome: str


def read_labels(name: str) -> list[Labelled]:
    files = []
    for entry in map(json.loads, (LABELS / f"{name}.jsonl").read_text("utf-8").splitlines()):
        labels = tuple(
            Label(each["rule"], each["sure"], each.get("fixed_commit")) for each in entry["labels"]
        )
        files.append(Labelled(entry["repo"], entry["commit"], entry["path"], labels))
    return files


@dataclass
class Clones:
    folder: Path

    def place(self, repo: str) -> Path:
        outer = self.folder / repo.replace("/", "+")
        return outer / "repo" if (outer / "repo").is_dir() else outer

    def git(self, repo: str, *args: str) -> bytes | None:
        done = subprocess.run(["git", "-C", self.place(repo), *args], capture_output=True, check=False)
        return None if done.returncode else done.stdout

    def code(self, repo: str, commit: str) -> dict[str, bytes]:
        """The scripts and notebooks of a commit; none if the clone lacks it."""
        listed = os.fsdecode(self.git(repo, "ls-tree", "-r", "-z", "--name-only", commit) or b"").split("\0")
        paths = [path for path in listed if path.endswith((".py", ".ipynb"))]
        contents = {path: self.git(repo, "show", f"{commit}:{path}") for path in paths}
        return {path: content for path, content in contents.items() if content is not None}


def lint(files: Mapping[str, bytes]) -> dict[str, list[Finding]]:
    """Check the files as one project, with the default settings."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for path, content in files.items():
            if ".." not in PurePosixPath(path).parts:
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(content)
        report = check(root, jobs=os.cpu_count())
        found: dict[str, list[Finding]] = {path: [] for path in files}
        for finding in report.findings:
            found[Path(finding.location.path).resolve().relative_to(root).as_posix()].append(finding)
    for notice in report.notices:
        if notice.fatal:
            print(f"not checked: {notice.path}: {notice.message}", file=sys.stderr)
    return found


def lint_apart(programs: Sequence[Program]) -> list[set[tuple[str, int | None]]]:
    """For each program, its findings as a rule and a line of the script that it was made from."""
    paths = [f"{number}/program{program.suffix}" for number, program in enumerate(programs)]
    found = lint({path: program.text.encode() for path, program in zip(paths, programs, strict=True)})
    return [
        {(each.rule, program.origin_of(each)) for each in found[path]}
        for path, program in zip(paths, programs, strict=True)
    ]


def judge(file: Labelled, reported: set[str], *, read_whole: bool) -> Iterator[Verdict]:
    labelled = {label.rule for label in file.labels}
    for rule in RULES:
        if any(label.sure for label in file.labels if label.rule == rule):
            yield Verdict(file, rule, "found" if rule in reported else "missed")
        elif read_whole and rule in reported - labelled:
            yield Verdict(file, rule, "false")


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.3f}" if whole else "-"


def print_table(title: str, verdicts: Sequence[Verdict], *, read_whole: bool, verbose: bool) -> None:
    print(f"\n{title:28}  found missed recall" + "  false precision" * read_whole)
    for rule in [*sorted({verdict.rule for verdict in verdicts}), "all"]:
        count = Counter(verdict.outcome for verdict in verdicts if rule in (verdict.rule, "all"))
        found, missed, false = count["found"], count["missed"], count["false"]
        alarms = f"{false:7}{_share(found, found + false):>10}" * read_whole
        print(f"{rule:28}{found:7}{missed:7}{_share(found, found + missed):>7}{alarms}")
    for file, rule, outcome in verdicts:
        if verbose and outcome != "found":
            print(f"  {outcome} {rule}: {file.repo} {file.path}")


def measure_notebooks(clones: Clones, files: Sequence[Labelled], *, verbose: bool) -> None:
    contents = [clones.git(file.repo, "show", f"{file.commit}:{file.path}") for file in files]
    if None in contents:
        sys.exit(f"the clone lacks {files[contents.index(None)].path}; run `git fetch` in it")
    programs = [Program.of((content or b"").decode("utf-8-sig")) for content in contents]
    before = lint_apart(programs)
    verdicts = [
        verdict
        for file, found in zip(files, before, strict=True)
        for verdict in judge(file, {rule for rule, _ in found}, read_whole=True)
    ]
    print_table(f"{len(files)} notebooks", verdicts, read_whole=True, verbose=verbose)

    total = sum(map(len, before))
    print(f"\nOf their {total} findings, these keep their rule and line:")
    for name, rewrite in REWRITES.items():
        after = lint_apart([rewrite(program, random.Random(0)) for program in programs])
        lost = [
            (file, *each)
            for file, old, new in zip(files, before, after, strict=True)
            for each in sorted(old - new)
        ]
        print(f"{name:28}{total - len(lost):7}{_share(total - len(lost), total):>7}")
        for file, rule, line in lost if verbose else ():
            print(f"  lost {rule}: {file.path}:{line}")


def measure_projects(clones: Clones, files: Sequence[Labelled], *, verbose: bool) -> None:
    linted: dict[tuple[str, str], dict[str, list[Finding]]] = {}

    def reported(file: Labelled, commit: str) -> set[str] | None:
        """None if the clone has no such file at that commit."""
        if (file.repo, commit) not in linted:
            linted[file.repo, commit] = lint(clones.code(file.repo, commit))
        found = linted[file.repo, commit].get(file.path)
        return None if found is None else {finding.rule for finding in found}

    verdicts: list[Verdict] = []
    for file in files:
        if (rules := reported(file, file.commit)) is None:
            sys.exit(f"the clone of {file.repo} lacks {file.path}; run `git fetch` in it")
        verdicts += judge(file, rules, read_whole=False)
    print_table(f"{len(files)} files of projects", verdicts, read_whole=False, verbose=verbose)

    print("\nAt the commit that fixed the mistake:")
    for file in files:
        for rule, commit in dict.fromkeys((each.rule, each.fixed_commit) for each in file.labels):
            if commit:
                rules = reported(file, commit)
                outcome = "no such file" if rules is None else "REPORTED" if rule in rules else "silent"
                print(f"{outcome:14}{rule:28}{file.repo} {file.path}")


def _cloned(clones: Clones, files: Iterable[Labelled]) -> list[Labelled]:
    return [file for file in files if clones.place(file.repo).is_dir()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True, metavar="DIR", help="holds DIR/owner+name")
    parser.add_argument("--verbose", action="store_true", help="name each miss, false alarm and lost finding")
    options = parser.parse_args()
    clones, notebooks, projects = Clones(options.clones), read_labels("notebooks"), read_labels("projects")
    if present := _cloned(clones, notebooks):
        measure_notebooks(clones, present, verbose=options.verbose)
    if present := _cloned(clones, projects):
        measure_projects(clones, present, verbose=options.verbose)
    missing = sorted({file.repo for file in notebooks + projects if not clones.place(file.repo).is_dir()})
    if missing:
        print(f"\n{len(missing)} repositories are missing, and were left out. To get them:")
    for repo in missing:
        print(f"git clone https://github.com/{repo} {shlex.quote(str(clones.place(repo)))}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
