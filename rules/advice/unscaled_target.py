import math
from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Const,
    Fit,
    Flow,
    Problem,
    Rule,
    Score,
    Table,
    Thing,
    evidence,
    meanings,
    naming,
    networks,
    story,
    targets,
    trained_models,
)

from .._shared.raw import unscaled


class UnscaledTarget(Rule):
    name = "unscaled-target"
    code = "MLM902"
    level = "note"
    summary = "A network regresses on a loaded target that nothing scaled."
    why = """
        A new network's outputs are near zero, and optimisers take steps that suit values near one. With a
        target in the thousands, training spends its epochs on reaching the mean, or diverges.
    """
    repair = """
        Standardise the target or take its logarithm, and invert that on the predictions.
        `TransformedTargetRegressor` does both.
    """
    ignore_when = """
        The target is already of the order of one. `--read-data` measures that; without it, only targets
        named like an amount (a price, a count) are reported.
    """
    wrong = """
        import pandas as pd
        from sklearn.neural_network import MLPRegressor

        df = pd.read_csv("houses.csv")
        model = MLPRegressor().fit(df.drop(columns="price"), df["price"])
    """
    right = """
        import numpy as np
        import pandas as pd
        from sklearn.neural_network import MLPRegressor

        df = pd.read_csv("houses.csv")
        model = MLPRegressor().fit(df.drop(columns="price"), np.log(df["price"]))
    """
    triggers = ("MLPRegressor", "keras", "torch")
    options = {"magnitude": 30}  # noqa: RUF012

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in trained_models(flow):
            labels = fit.labels
            if labels is None or "network" not in fit.model.traits or not _regresses(flow, fit):
                continue
            if len(targets(fit)) != 1 or not unscaled(flow, labels) or not labels.made_of("file"):
                continue
            [(name, _)] = targets(fit)
            if (measurement := self._size(flow, labels, name)) is not None:
                target = f"`{name}`" if isinstance(name, str) else "a target"
                yield Problem(
                    fit.site,
                    f"the network in `{fit.site.brief}` regresses on {target} as it was loaded{measurement}, "
                    "and learns slowly unless that is near one; scale it, and invert that afterwards",
                    story(labels.rows, (fit, "the target arrives unscaled")),
                    cause=(name, labels.rows[0].dataset),
                    basis=() if measurement else (naming.taken(fit.site, name, "is far from one"),),
                )

    def _size(self, flow: Flow, labels: Table, name: Hashable) -> str | None:
        """What the data says of the target, or nothing if it was not read; None if it may be near one."""
        data = evidence(flow, labels)
        size = max(map(data.magnitude, data.held), default=0) if data else 0
        if data is None or not data.whole or not size:
            return "" if meanings.is_amount(name) else None
        far = max(size, 1 / size) >= self.option["magnitude"]
        return f" (of the order of 1e{round(math.log10(size))} in the {data.extent})" if far else None


def _regresses(flow: Flow, fit: Fit) -> bool:
    if fit.model.task:
        return fit.model.task == "regressor"
    loss = fit.model.param("loss")
    names = [loss.value if isinstance(loss, Const) else loss.name if isinstance(loss, Thing) else None]
    names += [
        score.metric
        for score in flow.all(Score)
        if any(each.trains and each.model is fit.model for each in score.predictions)
    ]
    last = fit.model.inner[-1] if fit.model.inner else None
    squashed = (
        isinstance(last, Thing)
        and last.made
        and last.made.constant(None, "activation") in ("sigmoid", "softmax", "tanh")
    )
    return not squashed and any(
        name in networks.BROADCASTING_LOSSES or name.lower().replace("_", "") in networks.REGRESSION_LOSSES
        for name in (str(each).rpartition(".")[2] for each in names)
    )
