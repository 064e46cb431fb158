"""Indexes new files on every core, before the run asks about them one by one."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from mlmistakes_lint.project.index.facts import News
from mlmistakes_lint.runner import workers
from mlmistakes_lint.runner.checker import Checker, load_analysis

CHARACTERS_WITHOUT_WORKERS = 200_000
"""Up to here, workers take longer to start than they save."""


def index_ahead(checker: Checker, paths: Sequence[Path], ask: Callable[[Path], None]) -> None:
    """Keep the facts that `ask` works out. Those that a worker fails to give are worked out when needed."""
    jobs = checker.request.options.jobs or 1
    new = [path for path in paths if checker.project(path).facts.is_new(path)]
    size = sum(checker.project(path).code_size(path) or 0 for path in new)
    if jobs == 1 or size <= CHARACTERS_WITHOUT_WORKERS or workers.start_method() != "fork":
        return
    checker.workspace.flush()

    def index(share: Sequence[Path]) -> list[tuple[Path, News]]:
        for path in share:
            ask(path)
        projects = {checker.project(path): path for path in share}
        return [(path, project.facts.news) for project, path in projects.items()]

    count = min(jobs, size // CHARACTERS_WITHOUT_WORKERS + 1)
    with closing(workers.Pool(lambda: index, count, "fork")) as pool:
        for _, result in pool.run([new[start::count] for start in range(count)], meanwhile=load_analysis):
            for path, news in [] if isinstance(result, workers.Died) else result:
                checker.project(path).facts.adopt(news)
