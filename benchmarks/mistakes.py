"""The mistakes that `planter.py` plants, and where each is sure to be one.

Places are chosen from Python's own syntax tree and the author's names, so that what the linter fails to
understand is planted as often as what it understands.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

Node = ast.expr | ast.stmt
Change = tuple[Node, str]
"""Code, and the text that replaces it."""

_HELD_OUT = re.compile(r"(?<![a-z])(test|valid|val)(?![a-z])", re.IGNORECASE)
_PREDICTED = re.compile(r"pred|prob|hat\b", re.IGNORECASE)
_LEARNING_STEP = re.compile(r"(Scaler|Imputer|PCA|SVD|(Count|Tfidf)Vectorizer|(Power|Quantile)Transformer)\(")
_CONSTANT_FILL = re.compile(r"constant|fill_value|(Arbitrary\w+|Categorical)Imputer\((?!.*frequent)")
_LAYER_WITH_MODES = re.compile(r"nn\.(Dropout|BatchNorm)")
_COPYING = {"drop", "dropna", "fillna", "rename", "drop_duplicates", "sort_values", "set_index"}
_ASYMMETRIC = {
    "average_precision_score",
    "balanced_accuracy_score",
    "classification_report",
    "log_loss",
    "mean_absolute_percentage_error",
    "precision_score",
    "r2_score",
    "recall_score",
    "roc_auc_score",
}

text = ast.unparse


def _name(call: ast.Call) -> str:
    return text(call.func).rpartition(".")[2]


def _receiver(call: ast.Call) -> str:
    return text(call.func).rpartition(".")[0]


def _first(call: ast.Call) -> str:
    return text(call.args[0]) if call.args else ""


@dataclass
class Scope:
    """The statements of a module or a function, without those of the functions in it."""

    body: Sequence[ast.stmt]
    file: str
    """The whole file's code."""
    shown: frozenset[int]
    """The lines on which a notebook's cells end."""

    @cached_property
    def nodes(self) -> list[Node]:
        found: list[Node] = []
        waiting: list[ast.AST] = list(self.body)
        while waiting:
            node = waiting.pop()
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
                found += [node] if isinstance(node, ast.expr | ast.stmt) else []
                waiting += ast.iter_child_nodes(node)
        return sorted(found, key=lambda each: (each.lineno, each.col_offset))

    @cached_property
    def _calls(self) -> list[tuple[str, ast.Call]]:
        return [(_name(node), node) for node in self.nodes if isinstance(node, ast.Call)]

    def calls(self, *names: str) -> list[ast.Call]:
        return [call for name, call in self._calls if name in names]

    @cached_property
    def assignments(self) -> list[ast.Assign]:
        return [node for node in self.nodes if isinstance(node, ast.Assign)]

    @cached_property
    def _stores(self) -> list[tuple[str, int]]:
        kinds = ast.Name | ast.Attribute | ast.Subscript
        stores = (each for each in self.nodes if isinstance(each, kinds) and isinstance(each.ctx, ast.Store))
        return [(text(each).partition("[")[0], each.lineno) for each in stores]

    def changes(self, name: str, after: int, before: int) -> bool:
        """Whether the name, or an item of it, is assigned between two lines."""
        return any(stored == name and after < line < before for stored, line in self._stores)

    def value(self, name: str, before: Node) -> str:
        """The code that was last assigned to the name."""
        earlier = (each for each in reversed(self.assignments) if each.lineno < before.lineno)
        return next((text(each.value) for each in earlier if text(each.targets[0]) == name), "")

    def statement(self, call: ast.Call) -> ast.Expr | None:
        """The statement that is this call and no more."""
        return next((each for each in self.nodes if isinstance(each, ast.Expr) and each.value is call), None)

    def is_read(self, name: str, after: Node) -> bool:
        """Whether its value is read before it is replaced."""
        later = (each for each in self.nodes if each.lineno > (after.end_lineno or 0))
        reads = (each for each in later if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load))
        read = next((each for each in reads if each.id == name), None)
        return read is not None and not self.changes(name, after.lineno, read.lineno)

    def uses(self, fit: ast.Call, rows: str, *methods: str) -> bool:
        """Whether what the call fits is then used on these rows, before it is fitted again."""
        fitted = _receiver(fit)
        held = (text(each.targets[0]) for each in self.assignments if each.value is fit)
        names = {fitted, *held}
        for call in self.calls("fit", "fit_transform", *methods):
            if call.lineno > fit.lineno and _receiver(call) in names:
                if _name(call) not in methods or self.changes(_receiver(call), fit.lineno, call.lineno):
                    return False
                if _first(call) == rows:
                    return not self.changes(rows, fit.lineno, call.lineno)
        return False

    def is_scored(self, fit: ast.Call, rows: str) -> bool:
        """Whether the model that the call fits is used on these rows, and a score follows."""
        scores = (
            call
            for name, call in self._calls
            if re.search(r"score$|mean_\w+_error$|_report$|^evaluate$", name)
        )
        is_used = self.uses(fit, rows, "predict", "predict_proba", "score", "evaluate")
        return is_used and any(call.lineno > fit.lineno for call in scores)


def _learns(constructor: str) -> bool:
    return bool(_LEARNING_STEP.search(constructor)) and not _CONSTANT_FILL.search(constructor)


def _as_training(name: str) -> str:
    """`X_train` for `X_test`; empty for a name that does not say that it is held out."""
    return _HELD_OUT.sub("train", name) if _HELD_OUT.search(name) else ""


def _rewritten(call: ast.Call, args: Sequence[str]) -> Change:
    """The call with its first arguments replaced."""
    rest = map(text, (*call.args[len(args) :], *call.keywords))
    return call, f"{text(call.func)}({', '.join((*args, *rest))})"


def _held_out_transforms(scope: Scope) -> Iterator[ast.Call]:
    """Where a step that learned from the training rows is applied to their held-out twin."""
    for call in scope.calls("transform"):
        step, twin = _receiver(call), _as_training(_first(call))
        fits = [each for each in scope.calls("fit", "fit_transform") if _receiver(each) == step]
        is_fitted = any(_first(each) == twin and each.lineno < call.lineno for each in fits)
        kept = (each for each in scope.assignments if each.value is call)
        if not all(scope.is_read(text(each.targets[0]), each) for each in kept):
            continue
        is_fitted = is_fitted or f".fit({twin})" in scope.value(step, call)
        if twin and is_fitted and _learns(scope.value(step, call)) and not scope.statement(call):
            yield call


def step_refitted(scope: Scope) -> Iterator[Change]:
    for call in _held_out_transforms(scope):
        yield call.func, f"{_receiver(call)}.fit_transform"


def step_skipped(scope: Scope) -> Iterator[Change]:
    for call in _held_out_transforms(scope):
        kept = [text(each.targets[0]) for each in scope.assignments if each.value is call]
        predicted = {_first(each) for each in scope.calls("predict", "predict_proba", "score", "evaluate")}
        if "Scaler(" in scope.value(_receiver(call), call) and predicted.intersection(kept):
            yield call, _first(call)


def _fits_after_splits(scope: Scope) -> Iterator[tuple[ast.Call, list[str], list[str]]]:
    """Each fit on a split's training sides, with the whole tables and the test sides that match them."""
    for split in scope.assignments:
        call, target = split.value, split.targets[0]
        if isinstance(call, ast.Call) and _name(call) == "train_test_split" and isinstance(target, ast.Tuple):
            sides, wholes = [text(each) for each in target.elts], [text(each) for each in call.args]
            for fit in scope.calls("fit"):
                given = [text(each) for each in fit.args[:2]]
                names = {*sides, *wholes}
                if (
                    fit.lineno > split.lineno
                    and given
                    and given == sides[::2][: len(given)]
                    and len(names) == 3 * len(wholes)
                    and not any(scope.changes(each, split.lineno, fit.lineno) for each in names)
                ):
                    yield fit, wholes[: len(given)], sides[1::2][: len(given)]


def step_fitted_on_all(scope: Scope) -> Iterator[Change]:
    for fit, wholes, tests in _fits_after_splits(scope):
        made = scope.value(_receiver(fit), fit) or _receiver(fit)
        if _learns(made) and scope.uses(fit, tests[0], "transform"):
            yield _rewritten(fit, wholes)


def model_fitted_on_all(scope: Scope) -> Iterator[Change]:
    for fit, wholes, tests in _fits_after_splits(scope):
        if len(wholes) == 2 and scope.is_scored(fit, tests[0]):
            yield _rewritten(fit, wholes)


def model_fitted_on_test(scope: Scope) -> Iterator[Change]:
    for fit in scope.calls("fit"):
        given = [text(each) for each in fit.args[:2]]
        tests = [each.replace("train", "test") for each in given if "train" in each]
        if len(tests) == 2 and tests[1] in scope.file and scope.is_scored(fit, tests[0]):
            yield _rewritten(fit, tests)


def loader_over_training_set(scope: Scope) -> Iterator[Change]:
    loaders = {
        text(each.targets[0]): each.value
        for each in scope.assignments
        if isinstance(each.value, ast.Call) and _name(each.value) == "DataLoader" and each.value.args
    }
    for name, call in loaders.items():
        twin = loaders.get(_as_training(name))
        is_used = scope.is_read(name, call) and ".backward(" in scope.file
        if not (twin and is_used and twin.lineno < call.lineno and _first(twin) != _first(call)):
            continue
        if not scope.changes(_first(twin), twin.lineno - 1, call.lineno):
            yield call.args[0], _first(twin)


def eval_dropped(scope: Scope) -> Iterator[Change]:
    if (
        scope.file.count(".eval()") == 1
        and ".backward(" in scope.file
        and _LAYER_WITH_MODES.search(scope.file)
    ):
        for call in scope.calls("eval"):
            is_run = any(each.lineno > call.lineno for each in scope.calls(_receiver(call)))
            if is_run and (statement := scope.statement(call)):
                yield statement, "pass"


def zero_grad_dropped(scope: Scope) -> Iterator[Change]:
    clearing = scope.calls("zero_grad")
    if len(clearing) == 1 and (statement := scope.statement(clearing[0])):
        loops = (text(each) for each in scope.nodes if isinstance(each, ast.For | ast.While))
        parts = text(statement), ".backward(", f"{_receiver(clearing[0])}.step("
        if any(all(part in loop for part in parts) for loop in loops):
            yield statement, "pass"


def target_kept(scope: Scope) -> Iterator[Change]:
    if re.search(r"olumn_?[tT]ransformer", scope.file):  # It may pick the features by name.
        return
    for features in scope.assignments:
        call, name = features.value, text(features.targets[0])
        if isinstance(call, ast.Call) and _name(call) == "drop":
            table = _receiver(call)
            named = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "columns")]
            columns = [each for one in named for each in (one.elts if isinstance(one, ast.List) else [one])]
            for use in scope.calls("fit", "train_test_split"):
                if len(use.args) < 2 or _first(use) != name or scope.value(name, use) != text(call):
                    continue
                labels = scope.value(text(use.args[1]), use) or text(use.args[1])
                for column in columns if scope.calls("predict", "predict_proba", "score") else ():
                    spelled = f"{table}[{text(column)}]", f"{table}.{text(column).strip(chr(39))}"
                    if labels.removesuffix(".values") in spelled:
                        others = ", ".join(text(each) for each in columns if each is not column)
                        yield call, f"{table}.drop(columns=[{others}])" if others else f"{table}.copy()"


def metric_arguments_swapped(scope: Scope) -> Iterator[Change]:
    for call in scope.calls(*_ASYMMETRIC) if "sklearn" in scope.file else ():
        given = [text(each) for each in call.args[:2]]
        is_accuracy = "micro" in text(call) or (_name(call) == "recall_score" and "weighted" in text(call))
        is_plain = len(given) == 2 and not is_accuracy and f"def {_name(call)}" not in scope.file
        if is_plain and _PREDICTED.search(given[1]) and not _PREDICTED.search(given[0]):
            yield _rewritten(call, given[::-1])


def auc_of_labels(scope: Scope) -> Iterator[Change]:
    for node in scope.nodes:
        if isinstance(node, ast.Subscript) and re.search(r"\.predict_proba\(.*\)\[:, 1\]$", text(node)):
            for call in scope.calls("roc_auc_score"):
                scores = [text(each) for each in call.args[1:2]]
                if node in call.args or any(scope.value(each, call) == text(node) for each in scores):
                    yield node, text(node.value).replace(".predict_proba(", ".predict(")


def result_unassigned(scope: Scope) -> Iterator[Change]:
    for statement in scope.assignments if "import pandas" in scope.file else ():
        call, name = statement.value, text(statement.targets[0])
        is_copy = isinstance(call, ast.Call) and _name(call) in _COPYING and _receiver(call) == name
        if is_copy and statement.end_lineno not in scope.shown and scope.is_read(name, statement):
            yield statement, text(call)


class Mistake(NamedTuple):
    places: Callable[[Scope], Iterator[Change]]
    rules: tuple[str, ...]
    """A finding of any of these counts."""

    @property
    def name(self) -> str:
        return self.places.__name__.replace("_", "-")


MISTAKES = (
    Mistake(step_refitted, ("fit-on-test",)),
    Mistake(step_skipped, ("inconsistent-preprocessing",)),
    Mistake(step_fitted_on_all, ("fit-before-split", "fit-before-cv")),
    Mistake(model_fitted_on_all, ("train-test-overlap",)),
    Mistake(model_fitted_on_test, ("fit-on-test", "train-test-overlap", "scored-on-train")),
    Mistake(loader_over_training_set, ("train-test-overlap", "scored-on-train")),
    Mistake(eval_dropped, ("missing-eval-mode",)),
    Mistake(zero_grad_dropped, ("missing-zero-grad",)),
    Mistake(target_kept, ("target-as-feature",)),
    Mistake(metric_arguments_swapped, ("swapped-metric-arguments",)),
    Mistake(auc_of_labels, ("auc-on-labels",)),
    Mistake(result_unassigned, ("discarded-result", "unassigned-drop")),
)
