"""What the names in a training loop suggest."""

import re

from mlmistakes_lint.heuristics.naming import words
from mlmistakes_lint.values.tensors import Direction

_HIGHER = frozenset(
    "acc accuracy auc auroc iou miou dice precision recall psnr ssim bleu rouge ndcg mcc kappa".split()
)
_LOWER = frozenset("loss error err mse mae rmse mape wer cer perplexity ppl nll fid".split())
_TURNED = frozenset("neg negative minus inv inverse gap diff drop".split())
_NOISY = frozenset("mc mcd bayes bayesian monte prenet generator discriminator critic dropout noise".split())
_SCORES = re.compile(r"(?<![a-z])(?:[fF]1|[rR]2|mAP)(?![a-z\d])")


def better_by_name(name: str) -> Direction | None:
    """Which values of `val_acc` or `dice_loss` are the better."""
    found = set(words(name))
    if found & _TURNED:
        return None
    return "lower" if found & _LOWER else "higher" if found & _HIGHER or _SCORES.search(name) else None


def is_optimiser(name: str) -> bool:
    """`optimizer`, `opt_g`; not `optim_scheduler`."""
    found = words(name)
    return any(word.startswith("opt") for word in found) and not any("sched" in word for word in found)


def runs_an_experiment(method: str, its_class: str) -> bool:
    """Whether a method seems to fit something, in a class that parts rows to judge it."""
    return ".fit" in method and any(each in its_class for each in ("_test_split(", "KFold(", "cross_val"))


def may_want_noise(cls: str) -> bool:
    """A class of network whose dropout is often left on, or that is never evaluated: `BayesianNet`."""
    return not _NOISY.isdisjoint(words(cls))
