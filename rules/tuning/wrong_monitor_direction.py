from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Monitored, Problem, Rule, better_for


class WrongMonitorDirection(Rule):
    name = "wrong-monitor-direction"
    code = "MLM405"
    level = "error"
    summary = "A checkpoint, a stopper or a plateau scheduler minimises an accuracy, or maximises a loss."
    why = """
        It takes every improvement for a setback. The checkpoint keeps the worst epoch, the stopper ends
        training while it goes well, and the scheduler cuts the rate just as long. Lightning and PyTorch
        minimise unless told otherwise, and the `Trainer` of Transformers maximises any metric whose name does
        not end in `loss`.
    """
    repair = """
        Pass `mode="max"` for a score and `mode="min"` for a loss or an error; in Transformers, set
        `greater_is_better`.
    """
    ignore_when = """
        The measure is meant to get worse, as the accuracy of an adversary is.
    """
    wrong = """
        from lightning.pytorch.callbacks import ModelCheckpoint

        keeper = ModelCheckpoint(monitor="val_accuracy")
    """
    right = """
        from lightning.pytorch.callbacks import ModelCheckpoint

        keeper = ModelCheckpoint(monitor="val_accuracy", mode="max")
    """
    triggers = ("EarlyStopping", "ModelCheckpoint", "ReduceLROnPlateau", "metric_for_best_model")

    def check(self, flow: Flow) -> Iterator[Problem]:
        for monitored in flow.all(Monitored):
            better, basis = better_for(flow, monitored) or (monitored.wanted, ())
            if better != monitored.wanted:
                measure = f"`{monitored.name}`" if monitored.name else "its measure"
                yield Problem(
                    monitored.site,
                    f"`{monitored.site.brief}` wants {monitored.wanted} values of {measure}, where {better} "
                    f"ones are better, so it takes progress for a setback; tell it to "
                    f"{'maximise' if better == 'higher' else 'minimise'}",
                    witnesses=[monitored],
                    basis=basis,
                )
