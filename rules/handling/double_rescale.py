from collections.abc import Iterator
from typing import get_args

from mlmistakes_lint.api import Divider, Fit, Flow, Prediction, Problem, Rescaled, Rows, Rule, story, triggers


class DoubleRescale(Rule):
    name = "double-rescale"
    code = "MLM308"
    level = "error"
    summary = "Pixels are divided by 255 twice."
    why = """
        The brightest pixel becomes 0.004, so every picture is nearly black: a pretrained network gives the
        same features for all, and a new one hardly learns. The second division is easy to miss, since
        `ToTensor`, `preprocess_input`, scikit-image's `resize` and Keras's EfficientNet, ConvNeXt and
        MobileNetV3 each do it by themselves.
    """
    repair = """
        Remove your own division, or switch the library's off (`include_preprocessing=False`,
        `preserve_range=True`).
    """
    ignore_when = """
        The pictures hold 16 bits for each pixel, and the first division leaves them between 0 and 255.
    """
    wrong = """
        import keras

        (x, y), _ = keras.datasets.cifar10.load_data()
        x = x / 255
        base = keras.applications.EfficientNetB0(include_top=False, pooling="avg")
        model = keras.Sequential([base, keras.layers.Dense(10, activation="softmax")])
        model.compile("adam", "sparse_categorical_crossentropy")
        model.fit(x, y, validation_split=0.1)
    """
    right = wrong.replace("        x = x / 255\n", "")
    triggers = ("/255", "/ 255", "/=255", "/= 255", *triggers.PICTURES, *triggers.TABLES)
    local = (r"Rescaling(?<!\wRescaling)\(",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        given = [each.features for each in flow.all(Fit)] + [each.features for each in flow.all(Prediction)]
        fed = {fact for table in given for fact in table.facts}
        for second in flow.all(Rescaled):
            first = second.earlier
            if first is None or not (first.of_pixels or second in fed or second.by != "operator"):
                continue
            blamed = max(second, first, key=lambda each: get_args(Divider).index(each.by))
            other = first if blamed is second else second
            yield Problem(
                blamed.site,
                f"`{blamed.site.brief}` scales down pixels that `{other.site.brief}` scales down too, so "
                "every picture ends up nearly black; keep only one of the two",
                story(Rows(), (first, "the pixels are scaled down here"), (second, "and again here")),
                cause=frozenset([first.site, second.site]),
            )
