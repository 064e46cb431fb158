from collections.abc import Iterator

from mlmistakes_lint.api import Fit, Flow, Problem, Rule, folds, story


class ModelReusedAcrossFolds(Rule):
    name = "model-reused-across-folds"
    code = "MLM113"
    level = "error"
    summary = "A network that was built before a fold loop is trained further on each fold."
    why = """
        A network's training goes on from the weights that it has. From the second fold on, it has already
        learned the rows that are now held out, so the scores rise from fold to fold and their mean is too
        good. Compiling again or making a new optimiser leaves the weights as they are.
    """
    repair = """
        Build the network inside the loop, or restore a deep copy of its first weights at the start of each
        fold.
    """
    ignore_when = """
        The folds only serve to feed all rows to one network, and no score is taken from them.
    """
    wrong = """
        import keras
        import numpy as np
        from sklearn.model_selection import KFold

        X, y = np.load("x.npy"), np.load("y.npy")
        net = keras.Sequential([keras.layers.Dense(1, activation="sigmoid")])
        for train, test in KFold(5, shuffle=True).split(X):
            net.compile("adam", "binary_crossentropy")
            net.fit(X[train], y[train], epochs=20)
            print(net.evaluate(X[test], y[test]))
    """
    right = """
        import keras
        import numpy as np
        from sklearn.model_selection import KFold

        X, y = np.load("x.npy"), np.load("y.npy")
        for train, test in KFold(5, shuffle=True).split(X):
            net = keras.Sequential([keras.layers.Dense(1, activation="sigmoid")])
            net.compile("adam", "binary_crossentropy")
            net.fit(X[train], y[train], epochs=20)
            print(net.evaluate(X[test], y[test]))
    """
    triggers = ("keras", "torch", "transformers", "lightning")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for fit in flow.all(Fit):
            fold = folds.fold_loop(flow, fit)
            network = folds.trained_further(flow, fit, fold.loop) if fold else None
            if fold is None or network is None or folds.is_reset(flow, network, fit, fold.loop):
                continue
            if built := folds.built_before(flow, network, fit, fold.loop):
                site = folds.call_in_loop(fit, fold)
                yield Problem(
                    site,
                    f"`{site.brief}` trains the same network on every fold, so later folds are scored on "
                    "rows that it has learned; build the network inside the loop",
                    story(
                        fit.features.rows,
                        (built, "the network is built once"),
                        (fold.split, "the folds are made here"),
                        (fit, "each fold goes on from the weights of the last"),
                    ),
                    cause=(network, fold.loop.site),
                    moved_from=fit.site,
                )
