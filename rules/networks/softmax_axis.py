from collections.abc import Iterator

from mlmistakes_lint.api import AlongAxis, Flow, Guess, LossInput, Problem, Rule


class SoftmaxAxis(Rule):
    name = "softmax-axis"
    code = "MLM606"
    level = "error"
    summary = "A softmax or an argmax runs over an output of width 1, or a softmax over the batch."
    why = """
        The softmax of one number is always 1, and its argmax always 0, so every example gets the same answer.
        A softmax over the batch makes the examples compete with each other, and each prediction depends on
        the rest of its batch.
    """
    repair = """
        With one output, use a sigmoid and a threshold. With one output for each class, use `dim=-1`.
    """
    ignore_when = """
        The examples of a batch are the candidates of one ranking.
    """
    wrong = """
        import keras

        net = keras.Sequential([keras.layers.Dense(1, activation="softmax")])
        net.compile(optimizer="adam", loss="binary_crossentropy")
    """
    right = """
        import keras

        net = keras.Sequential([keras.layers.Dense(1, activation="sigmoid")])
        net.compile(optimizer="adam", loss="binary_crossentropy")
    """
    triggers = ("torch", "keras", "tensorflow", '"softmax"', "'softmax'")

    def check(self, flow: Flow) -> Iterator[Problem]:
        losses = {use.source.site: use for use in flow.all(LossInput)}
        for use in flow.all(AlongAxis):
            layer = use.tensor.layer
            # A branch that is taken once the output exists may have looked at its width.
            found = _mistake(use, losses.get(use.site)) if layer and not use.branched_since(layer) else None
            if layer and found and not _width_varies(flow, use):
                message, guess = found
                trace = {layer.site: "the output of this layer"} | {use.site: f"along axis {use.axis}"}
                basis = (Guess(use.site, guess),) if guess else ()
                yield Problem(use.site, message, list(trace.items()), witnesses=[use], basis=basis)


def _width_varies(flow: Flow, use: AlongAxis) -> bool:
    """The same layer has another width on some other path, so it is not known which it gets."""
    alike = (each for each in flow.all(AlongAxis) if each.site == use.site and not each.can_meet(use))
    return any(each.tensor.size(-1) != use.tensor.size(-1) for each in alike)


def _mistake(use: AlongAxis, loss: LossInput | None) -> tuple[str, str] | None:
    """The message, and what has to be assumed for it. `loss` is the one that gets the result."""
    tensor, size = use.tensor, use.tensor.size(use.axis)
    is_final = loss is not None or (use.predicted and use.operation == "argmax")
    is_narrow = tensor.size(-1) == "unit"
    if size == "unit" or (is_narrow and is_final and use.axis == 1 and tensor.rank is None):
        always, instead = ("1", "a sigmoid") if use.operation == "softmax" else ("0", "a threshold")
        message = f"this {use.operation} runs over a single output, so it is always {always}; use {instead}"
        return message, "" if size else "the output has two dimensions"
    if use.operation != "softmax" or use.axis != 0 or is_narrow or not tensor.unbounded or tensor.rank == 1:
        return None
    message = "this softmax runs over the batch, so examples compete with each other; run it over the classes"
    is_judged = loss is not None and loss.tensor.dims == tensor.dims
    if size == "batch" or (is_judged and tensor.rank):
        return message, ""
    is_likely = is_judged or (use.predicted and size == "rows")
    return (message, "the first axis is the batch") if is_likely else None
