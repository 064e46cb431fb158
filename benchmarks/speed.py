"""Time mlmistakes-lint beside other linters, and print Markdown tables. See docs/speed.md.

    python benchmarks/speed.py NOTEBOOKS --repositories FOLDER --package PACKAGE --peer pycheck

NOTEBOOKS is a folder of scripts or notebooks. What is checked is copied, and never changed. Each peer's
command gets a path as its last argument.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import workloads
from timing import Cost, Server, added_by_extension, best, run, total

from mlmistakes_lint.project.discovery import CACHE_FOLDER
from mlmistakes_lint.sources.source import read_source

Row = Sequence[str]

LINTER = shutil.which("mlmistakes-lint", path=sysconfig.get_path("scripts")) or "mlmistakes-lint"
FORMATS = ("rich", "concise", "json", "sarif", "github", "gitlab")
COSTS = ("Wall, s", "CPU, s", "Peak, MB")
ANY = (0, 1, 2)
"""The exit statuses of a check of files of which some may be broken."""
BARE_PARSE = """
import pathlib, sys, libcst
for path in pathlib.Path(sys.argv[1]).rglob("*.py"):
    try:
        libcst.parse_module(path.read_bytes())
    except libcst.ParserSyntaxError:
        pass
"""
HOOK = """
repos:
- repo: local
  hooks:
  - {{id: lint, name: lint, language: system, types_or: [python, jupyter], require_serial: true,
     entry: {linter} check --force-exclude}}
"""


def row(name: str, cost: Cost, *more: str) -> Row:
    return name, f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}", *more


def compared(costs: dict[str, Cost], peers: Iterable[str], suffix: str = "") -> Iterator[Row]:
    """With each one's speed, as a multiple of that of the fastest of `peers`."""
    peer = min((costs[name].wall for name in peers), default=None)
    for name, cost in costs.items():
        yield row(name + suffix, cost, f"{peer / cost.wall:.2f}x" if peer else "")


def check(folder: Path, *arguments: str, statuses: Sequence[int] = (0, 1)) -> Callable[[], Cost]:
    return partial(run, [LINTER, "check", *arguments], folder, statuses)


def after_an_edit(command: Sequence[str], changed: Path, folder: Path) -> Cost:
    changed.write_bytes(changed.read_bytes() + b"\n# An edit.\n")
    return run([*command, str(changed)], folder)


def copy_code(source: Path, target: Path) -> Path:
    for path in source.rglob("*"):
        inside = path.relative_to(source)
        if path.suffix in (".py", ".ipynb") and path.is_file() and "site-packages" not in inside.parts:
            (target / inside).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target / inside)
    return target


def copy_all(source: Path, target: Path) -> Path:
    """With its settings and data, but no cache."""
    return Path(shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns(CACHE_FOLDER)))


def code_in(folder: Path) -> list[Path]:
    return sorted([*folder.rglob("*.py"), *folder.rglob("*.ipynb")])


def line_count(path: Path) -> int:
    return path.read_bytes().count(b"\n")


class Benchmark:
    """Each public method is a part: it yields the head of a table, and then its rows."""

    def __init__(self, given: argparse.Namespace, scratch: Path) -> None:
        self._given, self._scratch, self._rounds = given, scratch, given.rounds
        self._peers = {Path(words[0]).name: words for words in map(shlex.split, given.peer)}
        self._ruff = [*shlex.split(given.ruff), "--no-cache", "--isolated"] if given.ruff else None

    @cached_property
    def _corpus(self) -> Path:
        """With a full cache, and no finding fixed."""
        folder = copy_code(self._given.notebooks, self._scratch / "corpus")
        check(folder)()
        return folder

    @cached_property
    def _typical(self) -> Path:
        return min(self._corpus.rglob("*.py"), key=lambda path: (abs(line_count(path) - 600), path))

    def _beside_peers(
        self, folder: Path, path: str, rounds: int, **jobs: Callable[[], Cost]
    ) -> dict[str, Cost]:
        jobs |= {name: partial(run, [*peer, path], folder, ANY) for name, peer in self._peers.items()}
        if self._ruff:
            jobs["Ruff"] = partial(run, [*self._ruff, path], folder)
        return dict(zip(jobs, best(rounds, *jobs.values()), strict=True))

    def corpus(self) -> Iterator[Row]:
        folder = self._corpus
        files = code_in(folder)
        title = f"{len(files):,} files, {sum(map(line_count, files)):,} lines"
        yield title, *COSTS, "Speed, to the faster peer", "CPU, to the bare parse"
        bare = "a bare libcst parse, one process"
        jobs = {
            "mlmistakes-lint, cold": check(folder, "--no-cache"),
            "mlmistakes-lint, from its cache": check(folder),
            bare: partial(run, [sys.executable, "-c", BARE_PARSE, "."], folder),
        }
        costs = self._beside_peers(folder, ".", self._rounds, **jobs)
        for cells, cost in zip(compared(costs, self._peers), costs.values(), strict=True):
            yield *cells, f"{cost.cpu / costs[bare].cpu:.2f}x"

    def repositories(self) -> Iterator[Row]:
        """Each is checked by a command of its own, as in its own CI."""
        originals = sorted(path for path in self._given.repositories.iterdir() if path.is_dir())
        yield f"{len(originals)} repositories, in total", *COSTS, "Speed, to the faster peer"
        cold, cached = "mlmistakes-lint, cold", "mlmistakes-lint, from its cache"
        costs: dict[str, dict[str, Cost]] = {}
        for original in originals:
            folder = copy_all(original, self._scratch / "repositories" / original.name)
            # Until the cache is filled, a run with it is a cold one.
            first = check(folder, statuses=ANY)()
            jobs = {cached: check(folder, statuses=ANY)}
            again = [check(folder, "--no-cache", statuses=ANY)() for _ in range(self._rounds - 1)]
            costs[original.name] = {cold: min([first, *again])}
            costs[original.name] |= self._beside_peers(folder, ".", self._rounds, **jobs)
            shutil.rmtree(folder)
        totals = {name: total(each[name] for each in costs.values()) for name in costs[originals[0].name]}
        yield from compared(totals, self._peers)
        for name in sorted(costs, key=lambda name: costs[name][cold], reverse=True)[:3]:
            yield row(f"among the slowest: {name}, cold", costs[name][cold], "")

    def package(self) -> Iterator[Row]:
        package = self._given.package.resolve()
        folder = copy_all(package, self._scratch / "package" / package.name).parent
        yield f"`{package.name}`, {len(code_in(folder)):,} files", *COSTS
        yield row("cold", check(folder, statuses=ANY)())
        yield row("from the cache", *best(self._rounds, check(folder, statuses=ANY)))

    def single(self) -> Iterator[Row]:
        yield "One file, cold, whole process", *COSTS, "Speed, to the first peer"
        cells = [*workloads.experiments(48), workloads.experiment(48, leaky=True)]
        texts = {
            f"a script of {line_count(self._typical)} lines": ("train.py", self._typical.read_text()),
            "a notebook of 50 cells": ("train.ipynb", workloads.notebook(cells)),
        }
        for title, (name, text) in texts.items():
            folder = workloads.write(self._scratch / title / name, text).parent
            jobs = {"mlmistakes-lint": check(folder, "--no-cache", name)}
            costs = self._beside_peers(folder, name, 5 * self._rounds, **jobs)
            yield from compared(costs, list(self._peers)[:1], f", {title}")
        yield row("`--version`", *best(5 * self._rounds, partial(run, [LINTER, "--version"], folder)), "")

    def server(self) -> Iterator[Row]:
        yield "A notebook of 50 cells", "Wall, s", "To the cold run"
        cells = workloads.experiments(49)
        path = workloads.write(self._scratch / "edited" / "train.ipynb", workloads.notebook(cells))
        (cold,) = best(5 * self._rounds, check(path.parent, "--no-cache", path.name))
        server = Server([LINTER, "server"], path, cells)
        try:
            waits = [
                server.edit(25, workloads.experiment(100 + edit, leaky=not edit % 2), findings=not edit % 2)
                for edit in range(31)
            ]
        finally:
            server.close()
        wait = statistics.median(waits[1:])
        yield "the command, cold", f"{cold.wall:.3f}", "1.00"
        yield "from an edit to its diagnostics, median of 30", f"{wait:.3f}", f"{wait / cold.wall:.2f}"

    def kernel(self) -> Iterator[Row]:
        yield (
            "A session of 200 cells",
            "Lines",
            "Median of the last 20, ms",
            "Over 50 ms",
            "Slowest, ms",
        )
        longest = sorted(code_in(self._given.notebooks), key=lambda path: (-line_count(path), path))
        texts = (cell.text for path in longest for cell in read_source(path).cells if cell.displays)
        real = [list(islice(texts, 200)) for _ in range(3)]
        lines = [line for line in "".join(workloads.experiments(20, leaky=True)).splitlines() if line]
        sessions = {
            "the first cells of the longest notebooks": real[0],
            "the next 200": real[1],
            "the 200 after those": real[2],
            "generated: a line a cell, and 18 leaks": lines[:200],
            "generated: a whole experiment in each cell": workloads.experiments(199),
        }
        for name, cells in sessions.items():
            waits = added_by_extension(cells, self._scratch)
            size = sum(cell.strip().count("\n") + 1 for cell in cells)
            yield (
                name,
                f"{size:,}",
                f"{1000 * statistics.median(waits[-20:]):.0f}",
                str(sum(wait > 0.05 for wait in waits)),
                f"{1000 * max(waits):.0f}",
            )

    def options(self) -> Iterator[Row]:
        yield "The same files, from the cache unless cold", *COSTS
        folder = self._corpus
        baseline = str(self._scratch / "baseline.json")
        jobs = {f"`--format {name}`": check(folder, "--format", name) for name in FORMATS}
        jobs["`--write-baseline`"] = check(folder, "--write-baseline", baseline)
        jobs["`--baseline`"] = check(folder, "--baseline", baseline)
        yield from map(row, jobs, best(self._rounds, *jobs.values()))
        yield row("`--fix`, cold", check(copy_code(folder, self._scratch / "fixed"), "--fix", "--no-cache")())

    def hook(self) -> Iterator[Row]:
        yield "`pre-commit run` on the same files", *COSTS
        folder = copy_code(self._corpus, self._scratch / "hooked")
        workloads.write(folder / ".pre-commit-config.yaml", HOOK.format(linter=shlex.quote(LINTER)))
        for command in ("git init -q", "git add ."):
            subprocess.run(command.split(), cwd=folder, check=True)
        hook = [sys.executable, "-m", "pre_commit", "run"]
        changed = folder / self._typical.relative_to(self._corpus)

        yield row("all files, cold", run([*hook, "--all-files"], folder))
        yield row(
            "all files, from the cache", *best(self._rounds, partial(run, [*hook, "--all-files"], folder))
        )
        yield row(
            "one edited file",
            *best(self._rounds, partial(after_an_edit, [*hook, "--files"], changed, folder)),
        )

        folder = self._scratch / "application"
        changed = workloads.write_application(folder, modules=300)
        check(folder)()
        edit = partial(after_an_edit, [LINTER, "check", "--force-exclude"], changed, folder)
        yield row("the hook's command, on a generated module that 50 scripts use", *best(5, edit))

    def scaling(self) -> Iterator[Row]:
        yield "Ten times the", "Sizes", "CPU, s", "Ratio", "Ratio without start-up", "Peak, MB"
        least = workloads.write(self._scratch / "least" / "train.py", workloads.OPENING + "df.fit()\n").parent
        (start,) = best(3 * self._rounds, check(least, "--no-cache", "--jobs", "1"))
        for name, (write, size, flags) in workloads.SERIES.items():
            folders = {each: self._scratch / f"{name} {each}" for each in (size, 10 * size)}
            for each, folder in folders.items():
                write(folder, each)
            small, large = best(
                self._rounds, *(check(f, "--no-cache", "--jobs", "1", *flags) for f in folders.values())
            )
            yield (
                name,
                f"{size:,} → {10 * size:,}",
                f"{small.cpu:.2f} → {large.cpu:.2f}",
                f"{large.cpu / small.cpu:.1f}x",
                f"{(large.cpu - start.cpu) / (small.cpu - start.cpu):.1f}x",
                f"{small.megabytes:.0f} → {large.megabytes:.0f}",
            )

    def inputs(self) -> Iterator[Row]:
        """It comes last: a child's peak memory counts from this process's, which large notebooks raise."""
        yield "Other inputs", *COSTS
        folder = copy_code(self._given.plain, self._scratch / "repository")
        files = code_in(folder)
        title = f"{len(files):,} mostly non-ML files, {sum(map(line_count, files)):,} lines"
        yield row(f"{title}, cold", check(folder, statuses=ANY)())
        yield row("the same, from the cache", *best(self._rounds, check(folder, statuses=ANY)))
        if self._ruff:
            yield row("the same, Ruff", run([*self._ruff, "."], folder))

        folder = self._scratch / "outputs"
        for number in range(20):
            cells = workloads.experiments(9, leaky=True)
            workloads.write(folder / f"{number}.ipynb", workloads.notebook(cells, image_bytes=750_000))
        costs = self._beside_peers(folder, ".", 1, **{"mlmistakes-lint": check(folder, "--no-cache")})
        yield from (
            row(f"20 notebooks with 10 MB of output each, {name}", cost) for name, cost in costs.items()
        )

        folder = workloads.write(
            self._scratch / "data" / "train.py", "".join(workloads.experiments(1))
        ).parent
        workloads.write_table(folder / "table.csv", rows=200_000, columns=20)
        (cost,) = best(self._rounds, check(folder, "--no-cache", "--read-data"))
        yield row("`--read-data`, a CSV file of 200,000 rows and 21 columns", cost)


def main() -> None:
    parts = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("notebooks", type=Path)
    parser.add_argument("--repositories", type=Path, metavar="FOLDER", help="holds a folder for each")
    parser.add_argument("--package", type=Path, metavar="FOLDER", help="a large package")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND", help="may be repeated")
    parser.add_argument("--ruff", metavar="COMMAND", help="such as 'ruff check'")
    parser.add_argument("--only", nargs="+", choices=parts, help="the parts to run (default: all)")
    parser.add_argument("--rounds", type=int, default=2, help="the best of how many runs (default: 2)")
    parser.add_argument(
        "--plain",
        type=Path,
        default=Path(sysconfig.get_path("stdlib")),
        help="a large folder of mostly non-ML code (default: the standard library)",
    )
    given = parser.parse_args()
    if not any(given.notebooks.rglob("*.py")):
        parser.error(f"{given.notebooks} holds no scripts")
    lacking = [part for part in ("repositories", "package") if not getattr(given, part)]
    for part in set(lacking).intersection(given.only or ()):
        parser.error(f"the part {part} needs --{part}")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        # Every tool runs from compiled modules with buffered output, however it was installed.
        for variable in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
            os.environ.pop(variable, None)
        os.environ |= {"PYTHONPYCACHEPREFIX": f"{scratch}/bytecode", "PRE_COMMIT_HOME": f"{scratch}/hooks"}
        benchmark = Benchmark(given, scratch)
        for part in given.only or [part for part in parts if part not in lacking]:
            for index, cells in enumerate(getattr(benchmark, part)()):
                print("|", " | ".join(cells), "|", flush=True)
                if not index:
                    print("|---" + "|--:" * (len(cells) - 1) + "|")
            print()


if __name__ == "__main__":
    main()
