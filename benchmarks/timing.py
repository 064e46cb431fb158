"""Times whole commands, and edits in the language server. POSIX only."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    """With that of the command's workers."""
    megabytes: float
    """The peak of its largest process."""


def total(costs: Iterable[Cost]) -> Cost:
    """Of commands that run one after another."""
    walls, cpus, peaks = zip(*costs, strict=True)
    return Cost(sum(walls), sum(cpus), max(peaks))


def run(command: Sequence[str], folder: Path, statuses: Sequence[int] = (0, 1)) -> Cost:
    """A command that ends with another status has not done its work, and stops the benchmark."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if process.returncode not in statuses or "Traceback" in said or "internal error" in said:
        raise SystemExit(f"{' '.join(command)} ended with {process.returncode}:\n{said[-2000:]}")
    unit = 1e6 if os.uname().sysname == "Darwin" else 1e3
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def best(rounds: int, *jobs: Callable[[], Cost]) -> list[Cost]:
    """The quickest run of each job. They take turns, so that a busy spell hits them alike."""
    table = [[job() for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*table, strict=True)]


class Server:
    """The least client of the language server that can open a notebook and edit a cell."""

    def __init__(self, command: Sequence[str], notebook: Path, cells: Sequence[str]) -> None:
        self._process = subprocess.Popen(
            command, cwd=notebook.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._notebook = {"uri": notebook.as_uri(), "version": 1}
        self._send("initialize", {"capabilities": {}}, id=1)
        self._receive()
        documents = [
            {"uri": f"cell:{number}", "languageId": "python", "version": 1, "text": text}
            for number, text in enumerate(cells)
        ]
        listed = [{"kind": 2, "document": document["uri"]} for document in documents]
        opened = {**self._notebook, "notebookType": "jupyter-notebook", "cells": listed}
        self._send("notebookDocument/didOpen", {"notebookDocument": opened, "cellTextDocuments": documents})

    def edit(self, number: int, text: str, findings: bool) -> float:
        """The seconds from replacing a cell's text until it is shown with, or without, findings."""
        uri, start = f"cell:{number}", time.perf_counter()
        content = {"document": {"uri": uri, "version": 2}, "changes": [{"text": text}]}
        change = {"cells": {"textContent": [content]}}
        self._send("notebookDocument/didChange", {"notebookDocument": self._notebook, "change": change})
        while True:
            shown = self._receive().get("params", {})
            if shown.get("uri") == uri and bool(shown["diagnostics"]) == findings:
                return time.perf_counter() - start

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process.stdout
        length = 0
        while header := self._process.stdout.readline().strip():
            if header.startswith(b"Content-Length:"):
                length = int(header.partition(b":")[2])
        return json.loads(self._process.stdout.read(length))


def added_by_extension(cells: Sequence[str], folder: Path) -> list[float]:
    """The CPU seconds that the IPython extension takes after each cell. The cells themselves are not run."""
    from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_line_magic("reload_ext", "mlmistakes_lint")
    costs = []
    with chdir(folder), capture_output():
        for number, text in enumerate(cells, 1):
            result = ExecutionResult(ExecutionInfo(text, True, False, True, f"cell {number}"))
            result.execution_count = number
            start = time.process_time()
            shell.events.trigger("post_run_cell", result)
            costs.append(time.process_time() - start)
    return costs
