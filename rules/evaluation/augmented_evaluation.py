from collections.abc import Iterator

from mlmistakes_lint.api import (
    Augmented,
    Basis,
    Flow,
    Guess,
    Holdout,
    Prediction,
    Problem,
    Rule,
    Score,
    holdouts,
    is_repetition,
    of_type,
    story,
    triggers,
)


class AugmentedEvaluation(Rule):
    name = "augmented-evaluation"
    code = "MLM507"
    level = "warning"
    summary = "Random augmentation reaches the rows that give a score."
    why = """
        The model is judged on cropped, rotated or recoloured pictures, and on different ones each time. The
        score is lower than on real pictures, and its noise picks the checkpoint. It happens when a dataset
        is split after it was given its transform, and when one generator serves both subsets.
    """
    repair = """
        Give the held-out rows a dataset or a generator of their own, with only the steady steps: resizing,
        a centre crop, scaling.
    """
    ignore_when = """
        The score is meant to measure robustness to those changes. Averaging several views is not reported.
    """
    wrong = """
        import keras
        from tensorflow.keras.preprocessing.image import ImageDataGenerator

        augmenting = ImageDataGenerator(rotation_range=30, validation_split=0.2)
        plain = ImageDataGenerator(validation_split=0.2)
        training = augmenting.flow_from_directory("leaves", subset="training")
        validation = augmenting.flow_from_directory("leaves", subset="validation")
        model = keras.Sequential([keras.layers.Flatten(), keras.layers.Dense(5, activation="softmax")])
        model.compile("adam", "categorical_crossentropy")
        model.fit(training, validation_data=validation)
    """
    right = wrong.replace("validation = augmenting", "validation = plain")
    triggers = triggers.PICTURES

    def check(self, flow: Flow) -> Iterator[Problem]:
        for holdout in holdouts(flow):
            prediction, marks = holdout.prediction, of_type(holdout.held.facts, Augmented)
            if prediction is None or not marks or any(each.views for each in marks):
                continue
            score = next((each for each in holdout.scores if _judges_one_view(each, prediction)), None)
            for mark in marks if score else ():
                yield Problem(
                    mark.site,
                    f"`{mark.site.brief}` changes held-out rows at random with `{mark.step.site.brief}`, so "
                    "their score is noisy and not that of real data; augment the training rows only",
                    story(
                        holdout.held.rows,
                        (mark, "the random step is attached to the rows"),
                        (mark.step, "this step is random"),
                        holdout=holdout,
                    ),
                    basis=_doubt_of_a_stress_test(mark, holdout),
                )


def _doubt_of_a_stress_test(mark: Augmented, holdout: Holdout) -> Basis:
    """Rows may be disturbed on purpose, to see what a model of plain ones withstands."""
    plain = holdout.trained is not None and not of_type(holdout.trained.facts, Augmented)
    return (Guess(mark.site, "these rows are not disturbed on purpose", "low"),) if plain else ()


def _judges_one_view(score: Score, prediction: Prediction) -> bool:
    """It is against labels, and not of several passes over the same rows."""
    if score.truth is None or score.truth.marks(Prediction):
        return False
    passes = {
        each.time for each in score.predictions if each.site == prediction.site and each.fit is prediction.fit
    }
    views = [each for each in score.predictions if each.features.facts != prediction.features.facts]
    repeated = any(is_repetition(loop) for loop in prediction.at.loops if loop not in score.at.loops)
    return len(passes) == 1 and not views and not repeated
