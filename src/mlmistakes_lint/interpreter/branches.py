"""`if`, `match` and `try`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce

import libcst as cst

from mlmistakes_lint.interpreter.conditions import both, comparison, decide, either, is_instance, supposing
from mlmistakes_lint.interpreter.walker import Arm, Exit, Verdict, Walker, visits
from mlmistakes_lint.values.base import Value
from mlmistakes_lint.values.paths import Assumption, Guard, cases, negation

_REFUTED_KEPT = 8
"""An arm of a long chain remembers this many of the assumptions that failed before it."""

Clause = tuple[Callable[[], Verdict], cst.BaseSuite]


def _suite(walk: Walker, suite: cst.BaseSuite) -> Callable[[], Exit]:
    return lambda: walk.run(suite.body)


def _first_that_holds(walk: Walker, clauses: Iterable[Clause], node: cst.CSTNode) -> Exit:
    """A chain of tests is one branch with many arms."""
    arms: list[Arm] = []
    refuted: Guard = ()
    otherwise: Callable[[], Exit] = type(None)
    with walk.supposing():
        for test, suite in clauses:
            verdict = test()
            if verdict.known:
                otherwise = _suite(walk, suite)
                break
            if verdict.known is None:
                arms.append(((*refuted, *verdict.if_true), _suite(walk, suite)))
                refuted = (*refuted, *verdict.if_false)[-_REFUTED_KEPT:]
                walk.assume(verdict.if_false)
    return walk.branch([*arms, (refuted, otherwise)], walk.site(node)) if arms else otherwise()


@visits(cst.If)
def _if(walk: Walker, node: cst.If) -> Exit:
    def clauses() -> Iterator[Clause]:
        clause: cst.If | cst.Else | None = node
        while type(clause) is cst.If:
            yield partial(decide, walk, clause.test), clause.body
            clause = clause.orelse
        if clause:
            yield partial(Verdict, True), clause.body

    return _first_that_holds(walk, clauses(), node)


@visits(cst.Match)
def _match(walk: Walker, node: cst.Match) -> Exit:
    subject = walk.evaluate(node.subject)

    def test(case: cst.MatchCase) -> Verdict:
        fits = partial(_fits, walk, subject, case.pattern)
        return both(walk, fits, partial(decide, walk, case.guard)) if case.guard else fits()

    return _first_that_holds(walk, ((partial(test, case), case.body) for case in node.cases), node)


def _fits(walk: Walker, subject: Value, pattern: cst.MatchPattern) -> Verdict:
    if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
        return comparison(walk, "==", subject, walk.evaluate(pattern.value))
    if isinstance(pattern, cst.MatchOr):
        tests = [partial(_fits, walk, subject, each.pattern) for each in pattern.patterns]
        return reduce(lambda first, second: partial(either, walk, first, second), tests)()
    if isinstance(pattern, cst.MatchAs):
        if pattern.name:
            walk.bind(pattern.name.value, subject)
        return _fits(walk, subject, pattern.pattern) if pattern.pattern else Verdict(True)
    if isinstance(pattern, cst.MatchClass) and not (pattern.patterns or pattern.kwds):
        return is_instance(walk, subject, walk.evaluate(pattern.cls))
    return supposing(walk, Assumption(object()))


@visits(cst.Try, cst.TryStar)
def _try(walk: Walker, node: cst.Try | cst.TryStar) -> Exit:
    def body() -> Exit:
        return walk.run(node.body.body) or (walk.run(node.orelse.body.body) if node.orelse else None)

    # Where the body only looks for a module, that is taken to be installed.
    if not node.handlers or all(_imports_or_flags(statement) for statement in node.body.body):
        left = body()
    else:
        left = _guarded(walk, body, [_suite(walk, each.body) for each in node.handlers], node)
    return (walk.run(node.finalbody.body.body) if node.finalbody else None) or left


def _imports_or_flags(statement: cst.CSTNode) -> bool:
    small = statement.body if isinstance(statement, cst.SimpleStatementLine) else [statement]
    return all(
        isinstance(each, cst.Import | cst.ImportFrom)
        or (type(each) is cst.Assign and type(each.value) is cst.Name)
        for each in small
    )


def _guarded(
    walk: Walker, body: Callable[[], Exit], handlers: list[Callable[[], Exit]], node: cst.CSTNode
) -> Exit:
    """A handler sees the state before the body, and what it changes replaces what the body made of it.

    The rest is as the body left it, since a failure that is only logged is no run that anyone goes by.
    """
    succeeded, *failed = cases(len(handlers) + 1)
    left, changed = walk.attempt(succeeded, body)
    for (_, key), (owner, slots, value) in changed.items():
        if key not in slots:
            walk.journal.write(owner, slots, key, value)
    outcomes = [(succeeded, left, changed)]
    for guard, handler in zip(failed, handlers, strict=True):
        ended, own = walk.attempt(guard, handler)
        if left or (own and ended is None):
            outcomes.append((guard, ended, changed | own))
        elif ended == "return":
            walk.assume((negation(guard),))
    return walk.settle(outcomes, walk.site(node))
