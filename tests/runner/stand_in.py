"""A plug-in for testing the runner alone: it swaps the engine for a list of calls, and judges their names.

`import x` and `load("x.csv")` pull in the calls of other files, and `data("x.csv")` reads a data file.
"""

import os
import signal
import time
from pathlib import Path

from mlmistakes_lint.events.log import Flow
from mlmistakes_lint.findings import Fix
from mlmistakes_lint.libraries.tables.files import SAVING
from mlmistakes_lint.project.index.entries import Calls
from mlmistakes_lint.rule import Problem, Rule
from mlmistakes_lint.runner import entry


def trace(source, parsed, project, read_data, entries):
    flow = Flow(source)
    flow.called, flow.data, flow.answers[Calls] = [], [], Calls()
    _walk(source, project, flow, set())
    with open(os.environ["WALK_LOG"], "a") as log:
        print(source.path.name, file=log)
    return flow


def _walk(source, project, flow, seen):
    import libcst as cst

    from mlmistakes_lint.sources.parsing.parse import parse
    from mlmistakes_lint.sources.positions.site import Site

    if source is None or source.path in seen:
        return
    seen.add(source.path)
    for block in parse(source).blocks:
        for statement in (small for line in block.body for small in line.body):
            others = []
            if isinstance(statement, cst.Import):
                others = [project.find_module(statement.names[0].evaluated_name, 0, source.path)]
            elif isinstance(statement, cst.Expr) and isinstance(statement.value, cst.Call):
                call = statement.value
                name = getattr(call.func, "value", None)
                flow.called.append((name, Site(block, call)))
                if name == "load":
                    others = project.writers_of(call.args[0].value.evaluated_value, SAVING)
                elif name == "data":
                    path = project.root / call.args[0].value.evaluated_value
                    project.depend_on(path)
                    if path.exists():
                        flow.data.append((path.read_text(), Site(block, call)))
                    else:
                        flow.notices.append(f"{path.name} is missing")
            for path in filter(None, others):
                _walk(project.source(path), project, flow, seen)


entry.trace = trace


class Base(Rule):
    summary = why = repair = ignore_when = wrong = right = "Text."


class Bad(Base):
    name, code, level, triggers = "bad-call", "TST101", "error", ("bad(",)

    def check(self, flow):
        for name, site in flow.called:
            if name == "bad" and site.path == flow.source.path:
                fix = Fix("Call good", (site.replace("good()"),))
                yield Problem(site, "A bad call.", [(site, "here")], fix=fix)
                yield Problem(site, "The same again.")


class Armed(Base):
    """`risky()` is a mistake wherever it stands, but only in a program that also calls `arm()`."""

    name, code, level, triggers = "armed-call", "TST102", "warning", ("arm(",)

    def check(self, flow):
        if any(name == "arm" for name, _ in flow.called):
            for name, site in flow.called:
                if name == "risky":
                    fix = Fix("Call safe", (site.replace("safe()"),))
                    yield Problem(site, f"Armed by {flow.source.path.name}.", fix=fix)


class Swap(Base):
    """`swap("text")` offers to replace itself with the text."""

    name, code, level, triggers = "swap-call", "TST201", "warning", ("swap(",)

    def check(self, flow):
        for name, site in flow.called:
            if name == "swap":
                text = site.node.args[0].value.evaluated_value
                yield Problem(site, "A swap.", fix=Fix("Swap", (site.replace(text),)))


class Many(Base):
    name, code, level, triggers = "many-calls", "TST901", "note", ("many(",)
    options = {"most": 2}  # noqa: RUF012

    def check(self, flow):
        sites = [site for name, site in flow.called if name == "many"]
        return [Problem(sites[0], "Too many.")] if len(sites) > self.option["most"] else []


class Data(Base):
    name, code, level, triggers, needs_data = "bad-data", "TST701", "warning", ("data(",), True

    def check(self, flow):
        return [Problem(site, "Bad data.") for text, site in flow.data if "bad" in text]


class Trouble(Base):
    name, code, level, triggers = "trouble", "TST301", "error", ("crash(", "die(", "hang(", "leave(")

    def check(self, flow):
        names = {name for name, _ in flow.called}
        if "crash" in names:
            raise KeyError("oops")
        if "leave" in names:
            raise SystemExit(0)
        if "die" in names:
            os.kill(os.getpid(), signal.SIGKILL)
        if "hang" in names:
            with Path("hanging").open("w") as pipe:  # The test reads this FIFO to its end.
                print("started", file=pipe, flush=True)
                time.sleep(60)
                print("outlived the run", file=pipe)
        return ()
