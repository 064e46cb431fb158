from collections.abc import Hashable, Iterator, Sequence

from mlmistakes_lint.api import (
    Cut,
    Event,
    Fit,
    Flow,
    Interval,
    Named,
    Part,
    Problem,
    Rows,
    Rule,
    Score,
    Served,
    Split,
    Test,
    crosses,
    handed_in,
    is_test_side,
    presented_as_held_out,
    reshuffled_split,
    scores_of,
    seem_apart,
    sides_of,
    split_of,
    story,
    triggers,
    twin_loaders,
)


class TrainTestOverlap(Rule):
    name = "train-test-overlap"
    code = "MLM107"
    level = "error"
    summary = "A model is scored on held-out rows that it was fitted on."
    why = """
        The score mixes memory with skill, and a flexible model looks nearly perfect. It happens when the
        model is fitted on the whole table, when slices overlap, and when the sides of two different
        splits are mixed. With networks it happens when the test loader wraps the training set, when a
        built-in dataset is not told `train=False`, when `take` and `skip` follow a `shuffle` of `tf.data`,
        when two subsets of one folder are shuffled differently, and when a graph's loss ignores the mask.
    """
    repair = """
        Fit on the training side of the very split whose test side is scored. Refit on all rows only after
        scoring.
    """
    ignore_when = """
        The score is shown as a check of a final refit, and is not taken for an estimate.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X, y).score(X_test, y_test))
    """
    right = """
        from sklearn.datasets import load_wine
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import train_test_split

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        scored = list(_scored(flow))
        yield from scored
        yield from _loaded(flow, scored[0].cause if scored else None)


def _loaded(flow: Flow, cause: Hashable) -> Iterator[Problem]:
    """Where no score shows the mistake as surely, the loader does."""
    for training, held_out, basis in twin_loaders(flow):
        yield Problem(
            held_out.site,
            f"`{held_out.site.brief}` serves the rows that train the model, so a score on them measures "
            "memory rather than skill; give it rows that are kept from training",
            [(training.site, "serves these rows for training"), (held_out.site, "and this as held out")],
            witnesses=[training, held_out],
            basis=basis,
            cause=cause,
        )


def _scored(flow: Flow) -> Iterator[Problem]:
    for prediction, scores in scores_of(flow).items():
        fit, score = prediction.fit, min(scores, key=lambda each: each.metric == "unknown")
        if fit is None or prediction.trains or not fit.can_meet(prediction):
            continue
        if fit.labels is None and not fit.features.marks(Served) and score.by != "training":
            continue
        trained, tested = sides_of(fit, prediction, score)
        broken = _broken_holdout(flow, trained, tested)
        if score.metric == "unknown" and not (isinstance(broken, Split) and broken.method == "holdout"):
            continue  # Without a library's split, an unknown call may be only a look at the predictions.
        if reshuffled := reshuffled_split(trained, tested):
            split, shuffle = reshuffled
            beats = [
                (shuffle, "each pass shuffles the rows anew"),
                (split, "so this takes other rows each time"),
            ]
            yield _problem(flow, fit, score, tested, beats, "split before shuffling")
        elif meant := broken or presented_as_held_out(flow).get(prediction):
            beats = [(meant, "these rows are meant to be held out")]
            advice = (
                "fit on the training side of this split only"
                if isinstance(meant, Split | Named) and trained != tested
                else "score rows that are kept from training"
            )
            yield _problem(flow, fit, score, tested, beats, advice)


def _problem(
    flow: Flow, fit: Fit, score: Score, tested: Rows, beats: Sequence[tuple[Event, str]], advice: str
) -> Problem:
    site = handed_in(score, tested, fit)
    if isinstance(meant := beats[-1][0], Split | Named):
        site = handed_in(score, tested, fit, meant)
    if any(call.site == site for call in flow.calls(".test", ".validate")):
        site = score.site  # A trainer got the rows by itself, from a hook.
    trainer = "it has itself" if fit.site == site else f"`{fit.site.brief}`"
    return Problem(
        site,
        f"`{site.brief}` scores rows that {trainer} trained on, so it measures memory rather than "
        f"skill; {advice}",
        story(tested, *beats, (fit, "but the model trains on them"), (score, "and is scored on them")),
        cause=fit.site,
        moved_from=score.site,
    )


def _broken_holdout(flow: Flow, trained: Rows, tested: Rows) -> Split | Named | None:
    """What was meant to keep the tested rows out of training, if it did not."""
    if any(seem_apart(Rows([part]), trained) for part in tested) and not any(
        cut.split.random for cut in tested.cuts
    ):
        return None  # The last training rows, put before the test rows to fill their first window.
    is_named = any(_test_names(flow, tested))
    cuts = (_broken_cut(part, other, is_named=is_named) for part in trained for other in tested)
    # Lists that gather both sides of a split hold other rows only from other branches.
    pairs = [(part, other) for part in tested for other in trained if part.dataset is other.dataset]
    broken = (split_of(cut) for cut in cuts if cut and all(a.parted_by(b) != cut for a, b in pairs))
    return next(broken, None) or _named_test(flow, trained, tested)


def _broken_cut(trained: Part, tested: Part, *, is_named: bool) -> Cut | None:
    """The cut that was meant to hold rows out, if the training rows certainly include some of them."""
    if trained.dataset is not tested.dataset or trained.parted_by(tested):
        return None
    trained_only = [cut for cut in trained.cuts if cut not in tested.cuts]
    tested_only = [cut for cut in tested.deliberate_cuts if cut not in trained.cuts]
    samples = [cut for cut in tested_only if _is_small_sample(cut) or (is_named and _samples(cut, tested))]
    meant = next((cut for cut in tested_only if is_test_side(cut) or cut in samples or _is_later(cut)), None)
    if meant is None:
        return None
    unread = tested_only[0].split.method == "mask" and not _is_later(tested_only[0])
    if unread or any(cut.split.method == "item" for cut in trained_only):
        return None  # The walk cannot tell which rows these pick.
    return meant if all(cut.incidental or crosses(cut, meant) for cut in trained_only) else None


def _is_later(cut: Cut) -> bool:
    return cut.split.respects == "time" and isinstance(cut.side, Test) and cut.side.operator[0] == ">"


def _is_small_sample(cut: Cut) -> bool:
    is_small = cut.side == 0 and (cut.split.share or 1) < 0.5
    return cut.split.method == "sample" and (is_small or cut.split.name == "renumbered")


def _samples(cut: Cut, part: Part) -> bool:
    """It draws from the rows themselves. Row numbers may be drawn from a pool that the walk has lost."""
    pools = split_of(cut).inputs if cut.split.method == "sample" and cut.side == 0 else ()
    return any(part.dataset in pool.rows.datasets for pool in pools)


def _test_names(flow: Flow, rows: Rows) -> Iterator[Named]:
    return (each for each in flow.all(Named) if each.role == "test" and each.table.rows == rows)


def _named_test(flow: Flow, trained: Rows, tested: Rows) -> Named | None:
    """The training rows hold what is called a test set: a file stacked on others, a shorter slice, or one
    side of a mask."""
    if len(tested.datasets) > 1 or not trained.covers(tested):
        return None
    own = [[cut for cut in a.cuts if cut not in b.cuts] for a, b in ((trained, tested), (tested, trained))]
    filtered = any(all(cut in part.cuts for part in trained) for cut in own[0])
    stacked = len(trained.datasets) > 1 and tested.datasets[0].role == "test" and not filtered
    sliced = all(len(cuts) == 1 and isinstance(cuts[0].side, Interval) for cuts in own)
    masked = not own[0] and len(own[1]) == 1 and _is_opposite_to_a_training_set(flow, tested, own[1][0])
    return next(_test_names(flow, tested), None) if stacked or sliced or masked else None


def _is_opposite_to_a_training_set(flow: Flow, tested: Rows, cut: Cut) -> bool:
    """The other side of this mask is called the training set, so it does not only pick a group to look at."""
    trains = (each.table.rows for each in flow.all(Named) if each.role == "train")
    return cut.split.method in ("mask", "filter") and any(tested.parted_by(rows) == cut for rows in trains)
