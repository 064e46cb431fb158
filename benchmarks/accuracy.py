"""Measure the linter against the model-labelled files in `labels/`, or against planted mistakes.

    python benchmarks/accuracy.py --clones DIR
    python benchmarks/accuracy.py --plant REPOSITORY... --most 100

The unit is a (file, rule) pair. A label that is not `sure` counts neither way. The notebooks were read
whole, so a finding without a label is a false alarm there; the projects and the reported mistakes
measure recall only, and the careful repositories false alarms. Planting needs no labels.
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
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from planter import drawn, outcomes, print_outcomes, share
from reshape import REWRITES, Program

from mlmistakes_lint import check
from mlmistakes_lint.findings import Finding, Models

LABELS = Path(__file__).parent / "labels"
RULES = sorted(
    """auc-on-labels discarded-result feature-from-target fit-before-cv fit-before-split fit-on-test
    future-feature id-as-feature inconsistent-preprocessing narrow-grid random-split-on-groups
    random-split-on-time raw-data-overwritten resample-before-split scored-on-train statistic-before-split
    statistic-of-test swapped-metric-arguments swapped-split target-as-feature train-test-overlap
    tuned-on-test unassigned-drop""".split()
)
"""The rules that the notebooks were labelled for."""
_EXPORTED = (".py", ".ipynb", ".yaml", ".yml", ".toml", ".json", ".cfg", ".ini", "requirements.txt")
_VERDICTS = ("wrong", "debatable", "right")


class Label(NamedTuple):
    rule: str
    sure: bool
    fixed_commit: str | None
    also: tuple[str, ...]
    """Other files in which the finding may lie."""


class Labelled(NamedTuple):
    repo: str
    commit: str
    path: str
    labels: tuple[Label, ...]


class Verdict(NamedTuple):
    file: Labelled
    rule: str
    outcome: str


class Judged(NamedTuple):
    repo: str
    commit: str
    verdicts: Mapping[tuple[str, str], str]
    """By path and rule; of several, the kindest."""


def _entries(name: str) -> Iterator[Any]:
    return map(json.loads, (LABELS / f"{name}.jsonl").read_text("utf-8").splitlines())


def read_labels(name: str) -> list[Labelled]:
    files = []
    for entry in _entries(name):
        labels = tuple(
            Label(each["rule"], each["sure"], each.get("fixed_commit"), tuple(each.get("also", ())))
            for each in entry["labels"]
        )
        files.append(Labelled(entry["repo"], entry["commit"], entry["path"], labels))
    return files


def read_verdicts(name: str) -> list[Judged]:
    repositories = []
    for entry in _entries(name):
        ranked = sorted(entry["verdicts"], key=lambda each: _VERDICTS.index(each["verdict"]))
        verdicts = {(each["path"], each["rule"]): each["verdict"] for each in ranked}
        repositories.append(Judged(entry["repo"], entry["commit"], verdicts))
    return repositories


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
        """The code and configuration of a commit; none if the clone lacks it."""
        listed = os.fsdecode(self.git(repo, "ls-tree", "-r", "-z", "--name-only", commit) or b"").split("\0")
        paths = [path for path in listed if path.endswith(_EXPORTED)]
        contents = {path: self.git(repo, "show", f"{commit}:{path}") for path in paths}
        return {path: content for path, content in contents.items() if content is not None}


def lint(files: Mapping[str, bytes]) -> tuple[dict[str, list[Finding]], Models]:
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
    return found, report.models


def lint_apart(programs: Sequence[Program]) -> list[set[tuple[str, int | None]]]:
    """For each program, its findings as a rule and a line of the script that it was made from."""
    paths = [f"{number}/program{program.suffix}" for number, program in enumerate(programs)]
    found, _ = lint({path: program.text.encode() for path, program in zip(paths, programs, strict=True)})
    return [
        {(each.rule, program.origin_of(each)) for each in found[path]}
        for path, program in zip(paths, programs, strict=True)
    ]


def judge(file: Labelled, reported: set[str], *, read_whole: bool) -> Iterator[Verdict]:
    labelled = {label.rule for label in file.labels}
    for rule in RULES if read_whole else sorted(labelled):
        if any(label.sure for label in file.labels if label.rule == rule):
            yield Verdict(file, rule, "found" if rule in reported else "missed")
        elif read_whole and rule in reported - labelled:
            yield Verdict(file, rule, "false")


def print_table(title: str, verdicts: Sequence[Verdict], *, read_whole: bool, verbose: bool) -> None:
    print(f"\n{title:28}  found missed recall" + "  false precision" * read_whole)
    for rule in [*sorted({verdict.rule for verdict in verdicts}), "all"]:
        count = Counter(verdict.outcome for verdict in verdicts if rule in (verdict.rule, "all"))
        found, missed, false = count["found"], count["missed"], count["false"]
        alarms = f"{false:7}{share(found, found + false):>10}" * read_whole
        print(f"{rule:28}{found:7}{missed:7}{share(found, found + missed):>7}{alarms}")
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
        print(f"{name:28}{total - len(lost):7}{share(total - len(lost), total):>7}")
        for file, rule, line in lost if verbose else ():
            print(f"  lost {rule}: {file.path}:{line}")


def measure_projects(clones: Clones, title: str, files: Sequence[Labelled], *, verbose: bool) -> None:
    linted: dict[tuple[str, str], dict[str, list[Finding]]] = {}

    def reported(file: Labelled, commit: str) -> set[str] | None:
        """The labelled rules that are reported; None if the clone has no such file at that commit."""
        if (file.repo, commit) not in linted:
            linted[file.repo, commit], _ = lint(clones.code(file.repo, commit))
        found = linted[file.repo, commit]
        if file.path not in found:
            return None
        places = {(label.rule, path) for label in file.labels for path in (file.path, *label.also)}
        return {rule for rule, path in places if any(each.rule == rule for each in found.get(path, ()))}

    verdicts: list[Verdict] = []
    for file in files:
        if (rules := reported(file, file.commit)) is None:
            sys.exit(f"the clone of {file.repo} lacks {file.path}; run `git fetch` in it")
        verdicts += judge(file, rules, read_whole=False)
    print_table(f"{len(files)} files {title}", verdicts, read_whole=False, verbose=verbose)

    print("\nAt the commit that fixed the mistake:")
    for file in files:
        for rule, commit in dict.fromkeys((each.rule, each.fixed_commit) for each in file.labels):
            if commit:
                rules = reported(file, commit)
                outcome = "no such file" if rules is None else "REPORTED" if rule in rules else "silent"
                print(f"{outcome:14}{rule:28}{file.repo} {file.path}")


def measure_careful(clones: Clones, repositories: Sequence[Judged], *, verbose: bool) -> None:
    pairs: list[tuple[str, set[str], str]] = []
    models = []
    for repo, commit, verdicts in repositories:
        if not (code := clones.code(repo, commit)):
            sys.exit(f"the clone of {repo} lacks {commit}; run `git fetch` in it")
        found, counted = lint(code)
        models.append(counted)
        reported = {
            (path, each.rule) for path in found for each in found[path] if each.rule != "syntax-error"
        }
        for path, rule in sorted({*reported, *verdicts}):
            levels: set[str] = {each.severity for each in found.get(path, ()) if each.rule == rule}
            pairs.append((verdicts.get((path, rule), "not judged"), levels, f"{rule}: {repo} {path}"))
    print(f"\n{f'{len(repositories)} careful repositories':28}  pairs  reported  as error")
    for verdict in (*_VERDICTS, "not judged"):
        own = [levels for given, levels, _ in pairs if given == verdict]
        print(f"{verdict:28}{len(own):7}{sum(map(bool, own)):10}{sum('error' in each for each in own):10}")
    for verdict, levels, place in pairs if verbose else ():
        if (verdict == "right") != bool(levels):
            print(f"  {verdict}, {'reported' if levels else 'lost'} {place}")
    traced, total = sum(each.traced for each in models), sum(each.found for each in models)
    print(f"Traced {traced} of {total} models: {share(traced, total)}")


def measure_labelled(clones: Clones, *, verbose: bool) -> list[str]:
    """Gives the repositories that are not cloned."""
    notebooks, projects, reported = map(read_labels, ("notebooks", "projects", "reported"))
    careful = read_verdicts("careful")
    named = {each.repo for each in (*notebooks, *projects, *reported)} | {each.repo for each in careful}
    missing = {repo for repo in named if not clones.place(repo).is_dir()}
    if present := [each for each in notebooks if each.repo not in missing]:
        measure_notebooks(clones, present, verbose=verbose)
    for title, files in (("of projects", projects), ("with reports", reported)):
        if present := [each for each in files if each.repo not in missing]:
            measure_projects(clones, title, present, verbose=verbose)
    if judged := [each for each in careful if each.repo not in missing]:
        measure_careful(clones, judged, verbose=verbose)
    return sorted(missing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--clones", type=Path, metavar="DIR", help="holds DIR/owner+name")
    what.add_argument("--plant", type=Path, nargs="+", metavar="REPOSITORY", help="folders of real code")
    parser.add_argument("--most", type=int, default=100, metavar="N", help="mistakes to plant (100)")
    parser.add_argument("--seed", type=int, default=0, help="draws the places to plant in (0)")
    parser.add_argument("--verbose", action="store_true", help="name each miss, false alarm and lost finding")
    options = parser.parse_args()
    if options.plant:
        if strange := [each for each in options.plant if not each.is_dir()]:
            parser.error(f"not a folder: {strange[0]}")
        if options.most < 1:
            parser.error("--most must be at least 1")
        planted = islice(outcomes(drawn(options.plant, options.seed)), options.most)
        print_outcomes(list(planted), verbose=options.verbose)
        return 0
    clones = Clones(options.clones)
    if missing := measure_labelled(clones, verbose=options.verbose):
        print(f"\n{len(missing)} repositories are missing, and were left out. To get them:")
    for repo in missing:
        print(f"git clone https://github.com/{repo} {shlex.quote(str(clones.place(repo)))}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
