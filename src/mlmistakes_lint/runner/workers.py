"""Where checks run: on a big stack, and in processes that are replaced when they die."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from mlmistakes_lint.sources.parsing.limits import RECURSION_LIMIT, STACK_BYTES

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Task = TypeVar("Task")
Result = TypeVar("Result")

_ALLOCATIONS_WITHIN_A_TASK = 1_000_000
_LEFT_UNCOLLECTED = 1_400_000
"""Objects, of about 100 bytes, in all workers together. Most runs end before a collection would pay."""
_TASKS_OF_A_LONG_RUN = 400
"""It would only add that garbage to its peak."""
_one_at_a_time = threading.Lock()


def tune_collector(allocations: int = 200_000) -> None:
    """Trees are large and short-lived: at its usual pace the collector takes a third of a parse."""
    gc.freeze()
    gc.set_threshold(allocations, 5, 5)


def _with_room_for_frames(work: Callable[[], Result]) -> Result:
    return work()


# CPython keeps frames in small chunks of memory, and maps and unmaps one whenever a recursion crosses
# its edge: a tenth of a deep walk. One huge frame gets a chunk with room for all that follow it.
_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=1 << 18)


def on_big_stack(work: Callable[[], Result]) -> Result:
    """Call `work` where deep recursion is safe. The limits are the process's, so calls take turns."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def call() -> None:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
        try:
            results.append(_with_room_for_frames(work))
        except BaseException as error:
            errors.append(error)
        finally:
            sys.setrecursionlimit(limit)

    with _one_at_a_time:
        # A daemon, so that Ctrl-C need not wait for it.
        thread = threading.Thread(target=call, daemon=True)
        size = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(size)
        thread.join()
    if errors:
        raise errors[0]
    return results[0]


@dataclass(frozen=True, slots=True)
class Died:
    """Stands in for the result of a task whose worker ended."""

    cause: str


def start_method() -> str:
    """Forking saves each worker the imports, but is safe only on Linux and without other threads."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


class Pool(Generic[Task, Result]):
    """Workers that outlast a batch of tasks. Each calls `prepare` once to get its function."""

    def __init__(self, prepare: Callable[[], Callable[[Task], Result]], jobs: int, method: str) -> None:
        self._prepare = prepare
        self._jobs = jobs
        self._method = method
        self._workers: dict[Any, _Worker] = {}

    def run(
        self, tasks: Sequence[Task], meanwhile: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[Task, Result | Died]]:
        """Each task with its result, as they finish. `meanwhile` is called before each wait."""
        from multiprocessing.connection import wait

        waiting, workers = deque(tasks), self._workers
        idle = list(workers.values())
        while waiting or len(idle) < len(workers):
            while waiting and (idle or len(workers) < self._jobs):
                (idle.pop() if idle else self._start(len(tasks))).give(waiting.popleft())
            meanwhile()
            for pipe in wait([pipe for pipe, worker in workers.items() if worker not in idle]):
                worker = workers[pipe]
                task = worker.task
                try:
                    result = worker.pipe.recv()
                except (EOFError, OSError):
                    result = Died(worker.cause_of_death())
                if isinstance(result, Died):
                    workers.pop(pipe).stop()
                elif waiting:
                    worker.give(waiting.popleft())
                else:
                    idle.append(worker)
                yield task, result

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].stop()

    def _start(self, tasks: int) -> "_Worker":
        spare = _LEFT_UNCOLLECTED // max(self._jobs, 2) if tasks < _TASKS_OF_A_LONG_RUN else 0
        with _safe_path(), _interrupts_held(self._method):
            worker = _Worker.start(self._prepare, self._method, spare)
            self._workers[worker.pipe] = worker
        return worker


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """A spawned Python would begin by importing from the working folder, where the checked code is."""
    if os.environ.get("PYTHONSAFEPATH"):
        yield
        return
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ.pop("PYTHONSAFEPATH", None)


@contextlib.contextmanager
def _interrupts_held(method: str) -> Iterator[None]:
    """A worker that is started within cannot be hit by Ctrl-C before it has told the system to ignore it."""
    if sys.platform == "win32":
        yield
        return
    if method == "spawn":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # Starting it lifts the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@dataclass(eq=False, slots=True)
class _Worker:
    process: "BaseProcess"
    pipe: "Connection"
    task: Any = None

    @classmethod
    def start(cls, prepare: Callable[[], Any], method: str, spare: int) -> "_Worker":
        import multiprocessing

        context: Any = multiprocessing.get_context(method)
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, prepare, spare), daemon=True)
        process.start()
        theirs.close()
        return cls(process, ours)

    def give(self, task: object) -> None:
        self.task = task
        # If it has died, reading its answer will say so.
        with contextlib.suppress(OSError):
            self.pipe.send(task)

    def cause_of_death(self) -> str:
        self.process.join()
        status = self.process.exitcode or 0
        return f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()


def _serve(pipe: "Connection", prepare: Callable[[], Callable[[Any], Any]], spare: int) -> None:
    from multiprocessing import parent_process

    def work() -> None:
        do = prepare()
        tune_collector(_ALLOCATIONS_WITHIN_A_TASK)
        made = 0
        while made < spare:
            pipe.send(do(pipe.recv()))
            made += gc.get_count()[0]
            gc.freeze()
        while True:
            pipe.send(do(pipe.recv()))
            # Now the walk's cycles are garbage and still in the processor's cache: a quarter of the cost.
            gc.collect()

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # Ctrl-C reaches the whole process group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        on_big_stack(work)
