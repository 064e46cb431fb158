from collections.abc import Iterator

from mlmistakes_lint.api import Compiled, Flow, Problem, Rule, networks


class AccuracyOnRegression(Rule):
    name = "accuracy-on-regression"
    code = "MLM505"
    level = "warning"
    summary = "A network with a linear output and a regression loss is measured by accuracy."
    why = """
        Accuracy counts the outputs that name the right class. For a number that can take any value it stays
        near zero, or at some constant, however good the network becomes.
    """
    repair = """
        Measure an error, such as `"mae"`. If the targets are classes, end with a sigmoid or softmax and use a
        cross-entropy.
    """
    ignore_when = """
        The targets are 0 and 1, and the squared error is used on purpose.
    """
    wrong = """
        import keras

        net = keras.Sequential([keras.layers.Dense(16, activation="relu"), keras.layers.Dense(1)])
        net.compile(optimizer="adam", loss="mse", metrics=["accuracy"])
    """
    right = """
        import keras

        net = keras.Sequential([keras.layers.Dense(16, activation="relu"), keras.layers.Dense(1)])
        net.compile(optimizer="adam", loss="mse", metrics=["mae"])
    """
    triggers = ("keras",)
    local = (r"\.compile\(.*[aA]cc",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for compiled in flow.all(Compiled):
            layer = compiled.output.layer if compiled.output.unbounded else None
            regresses = compiled.loss in networks.REGRESSION_LOSSES
            if layer and regresses and not networks.ACCURACIES.isdisjoint(compiled.metrics):
                yield Problem(
                    compiled.site,
                    "the network predicts a number and is measured by accuracy, which says nothing about it; "
                    'measure an error such as `"mae"`',
                    [(layer.site, "gives any number"), (compiled.site, "a regression loss, and accuracy")],
                    witnesses=[compiled],
                )
