"""What the names in training code suggest."""

import re
from collections.abc import Collection

from mlmistakes_lint.heuristics.naming import words
from mlmistakes_lint.values.tensors import Direction

_HIGHER = frozenset(
    "acc accuracy auc auroc iou miou dice precision recall psnr ssim bleu rouge ndcg mcc kappa".split()
)
_LOWER = frozenset("loss error err mse mae rmse mape wer cer perplexity ppl nll fid".split())
_TURNED = frozenset("neg negative minus inv inverse gap diff drop".split())
_NOISY = frozenset("mc mcd bayes bayesian monte prenet generator discriminator critic dropout noise".split())
_NOT_TRAINING = frozenset(
    """split test val valid transform transforms resample sample data dataset dataloader loader
    scaler encoder tokenizer texts iterator bounds line curve""".split()
)
_MODELS = frozenset("classifier regressor regression estimator learner predictor forecaster".split())
_TABLES = frozenset("frame df data set dataset".split())
_EXPERIMENTS = frozenset(["compare_models", "create_model", "blend_models", "stack_models", "tune_model"])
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


def says_training(dotted: str) -> bool:
    """A function or method that trains a model: `train_model`, `fit_one_cycle`, `fine_tune`."""
    found = words(dotted.rpartition(".")[2])
    trains = found[:1] in (("fit",), ("train",), ("finetune",), ("retrain",)) or found[:2] == ("fine", "tune")
    return trains and _NOT_TRAINING.isdisjoint(found[1:])


def is_trainer(name: str) -> bool:
    """A class whose objects run a training loop."""
    return words(name)[-1:] == ("trainer",)


def says_learning(method: str) -> bool:
    """`learn` or `learn_one`, which train a model only if they are handed rows."""
    found = words(method)
    return found[:1] == ("learn",) and _NOT_TRAINING.isdisjoint(found[1:])


def is_a_model_class(name: str) -> bool:
    """`TreeClassifier`, `LinearRegression`."""
    return not _MODELS.isdisjoint(words(name)[-1:])


def holds_training_rows(keyword: str) -> bool:
    """`training_frame`, `train_data`."""
    found = words(keyword)
    return len(found) == 2 and found[0] in ("train", "training") and found[1] in _TABLES


def sets_up_an_experiment(function: str, keywords: Collection[str]) -> bool:
    """`setup(df, target="price")`, after which a library trains on those rows without being handed them."""
    return function == "setup" and "target" in keywords


def trains_in_an_experiment(function: str) -> bool:
    return function in _EXPERIMENTS
