from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Adjusted,
    Applied,
    Basis,
    Call,
    Column,
    Dataset,
    Doubted,
    Event,
    Fit,
    Flow,
    Guess,
    Learned,
    Prediction,
    Problem,
    Rule,
    Seq,
    Site,
    Table,
    story,
    triggers,
)

_ALIKE = 0.1
"""On the scale of pixels from 0 to 1."""
_LARGEST_SCALED = 20


class InconsistentPreprocessing(Rule):
    name = "inconsistent-preprocessing"
    code = "MLM305"
    level = "error"
    summary = "A model predicts on features that were not prepared as its training features were."
    why = """
        A model that learned on standardised values takes an income of 50,000 for 50,000 standard deviations.
        The shapes match, so nothing raises: the predictions are simply wrong.
    """
    repair = """
        Put the steps and the model in one `Pipeline`, or pass every table through the same fitted steps.
    """
    ignore_when = """
        The rows were prepared before they were loaded, or the code sets out to show the effect.
    """
    wrong = """
        from sklearn.datasets import load_wine
        from sklearn.model_selection import train_test_split
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
        scaler = StandardScaler()
        model = SVC().fit(scaler.fit_transform(X_train), y_train)
        print(model.score(X_test, y_test))
    """
    right = wrong.replace("score(X_test", "score(scaler.transform(X_test)")
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        for prediction in flow.all(Prediction):
            fit, given = prediction.fit, prediction.features
            if not fit or prediction.trains or not _comparable(fit, prediction):
                continue
            skipped = _missing(flow, fit.features, given)
            # Where a branch chooses between scaled and raw rows, it may choose to suit the model.
            chosen = all(column.form is None for column in given.columns.each())
            step = skipped or (None if chosen else _missing(flow, given, fit.features))
            if step is None or _was_discarded(flow, step):
                continue
            if not {fit.site, prediction.site}.isdisjoint(step.at.callers):
                continue  # What a model does within its own methods is part of the model.
            what = f"`{step.site.brief}`"
            fault = (
                f"skipped what {what} did to the training features"
                if skipped
                else f"went through {what}, which the training features did not"
            )
            yield Problem(
                prediction.site,
                f"`{prediction.site.brief}` gets features that {fault}, so its predictions are wrong; "
                "prepare both alike, best in one pipeline",
                story(
                    given.rows,
                    (step, f"only the {'training' if skipped else 'other'} features get this step"),
                    (fit, "the model is trained here"),
                    (prediction, "and predicts here"),
                ),
                cause=(step.site, given.rows),
                basis=_doubts_about_fields(given)
                + _made_alike(fit.features, given)
                + (_doubts_about_branches(flow, step, prediction) if chosen else ()),
            )


def _doubts_about_fields(given: Table) -> Basis:
    written = (each for each in given.rows.datasets if each.by_field)
    return tuple(Guess(each.site, "the fields of this row are not scaled yet") for each in written)


def _doubts_about_branches(flow: Flow, step: Event, prediction: Prediction) -> Basis:
    """Both tables get the step on some branch, and the walk may not see that those branches go together."""
    if not isinstance(step, Applied) or not step.at.when:
        return ()
    twins = (each for each in flow.all(Applied) if each.table.rows == prediction.features.rows)
    return tuple(
        Guess(each.site, "this can be skipped where the training features get the step", "low")
        for each in twins
        if each.branched_since(prediction)
    )[:1]


def _comparable(fit: Fit, prediction: Prediction) -> bool:
    """The whole history of both tables is known."""
    tables = (fit.features, prediction.features)
    related = fit.features.rows.related(prediction.features.rows)
    alike = bool(_made_alike(*tables))
    return all(
        (alike or ((related or _is_as_loaded(table)) and not _has_borrowed_rows(table)))
        and not any(mark.rows.doubts() != table.rows.doubts() for mark in fit.features.marks(Learned))
        and not table.marks(Prediction)
        for table in (tables[:1] if _is_typed_raw(prediction) else tables)
    )


def _made_alike(first: Table, second: Table) -> Basis:
    """The same code has read both, each from its own file or folder. What it does is taken to be the same."""
    sites = {each.site for table in (first, second) for each in table.rows.datasets}
    if len(sites) != 1 or not first.made_of("opaque") or not first.rows.disjoint(second.rows):
        return ()
    return () if first.rows.related(second.rows) else (Guess(sites.pop(), "this prepares both sets alike"),)


def _is_as_loaded(table: Table) -> bool:
    """Its rows begin in a file, a library or a request, or its values in pictures."""
    begins = bool(table.rows) and all(
        each.loaded or each.received or each.pictures for each in table.rows.datasets
    )
    return begins or table.of_pictures


def _has_borrowed_rows(table: Table) -> bool:
    """Its values come out of unknown code, as a dataset object's may, and only its rows are known."""
    views = [column.view for column in table.columns.each() if isinstance(column.view, Dataset)]
    unknown = (view for view in views if view.kind == "opaque" and not view.received)
    return any(view not in table.rows.datasets and not view.pictures for view in unknown)


def _is_typed_raw(prediction: Prediction) -> bool:
    """A sample that is written out and left as it is: field by field, or with a value too large to be a
    scaled one."""
    given, fit = prediction.features, prediction.fit
    trained = list(fit.features.columns.each()) if fit else []
    scaled = all([each.name for each in column.form or ()] == ["scaled"] for column in trained)
    computed = any((given.marks(Adjusted), given.marks(Prediction), given.rows.doubts()))
    as_typed = not computed and all(column.form is not None for column in given.columns.each())
    if any(each.by_field for each in given.rows.datasets):
        steps = [{mark.family for mark in column.marks if isinstance(mark, Learned)} for column in trained]
        return as_typed and all("scaler" in families for families in steps)
    return scaled and as_typed and any(each.largest > _LARGEST_SCALED for each in given.rows.datasets)


def _missing(flow: Flow, prepared: Table, other: Table) -> Event | None:
    """A step that shaped `prepared`, and that nothing done to `other` can stand for."""
    theirs = other.marks(Learned)
    handed_out = _doubted_at(other) - _doubted_at(prepared)
    if handed_out or any(mark.family in ("unknown", "declared") for mark in theirs):
        return None
    return _missing_fit(flow, prepared, other) or _missing_form(prepared, other)


def _doubted_at(table: Table) -> set[Site]:
    return {each.site for each in table.marks(Doubted)}


def _missing_fit(flow: Flow, prepared: Table, other: Table) -> Event | None:
    steps = {mark.step for mark in other.marks(Learned)}
    families: set[str] = {mark.family for mark in other.marks(Learned)}
    families |= {"scaler" if mark.how == "scales" else "imputer" for mark in other.marks(Adjusted)}
    untouched = all(column.form == () for column in other.columns.each())
    wanted = {"scaler", "decomposition"}
    if untouched and not other.marks(Learned) and other.rows.related(prepared.rows):
        wanted.add("imputer" if not flow.calls(".fillna", ".dropna") else "")
    marks = {mark for column in prepared.columns.each() if column.sure for mark in column.marks}
    for applied in flow.all(Applied):
        mark = applied.mark
        if mark not in marks or not applied.table.rows.related(prepared.rows):
            continue
        if isinstance(mark, Learned):
            family: str = "" if mark.step in steps else mark.family
        else:
            family = "scaler" if mark.how == "scales" and untouched else ""
        if family and family in wanted - families:
            return applied
    return None


def _missing_form(prepared: Table, other: Table) -> Event | None:
    """A logarithm, a division by 255 or a second scaling, of a column that both tables hold."""
    pairs: list[tuple[Column | None, Column | None]] = [(prepared.columns.rest, other.columns.rest)]
    names: list[Hashable] = [name for name in prepared.columns.named if isinstance(name, str)]
    pairs += [(prepared.columns.named[name], other.columns.get(name)) for name in names]
    for mine, theirs in pairs:
        if not (mine and theirs and mine.sure and mine.form and theirs.form is not None):
            continue
        if mine.origin is None or mine.origin != theirs.origin:
            continue
        steps = [each.name for each in theirs.form]
        if steps == [each.name for each in mine.form] and _centre_differently(
            mine.form[-1].by, theirs.form[-1].by
        ):
            return mine.form[-1].by
        if not steps and all(each.name.startswith("pixels") for each in mine.form):
            return mine.form[0].by
        for index, extra in enumerate(mine.form if len(mine.form) == len(steps) + 1 else ()):
            rest = [each.name for each in (*mine.form[:index], *mine.form[index + 1 :])]
            again = extra.name == "scaled" and steps == ["scaled"] and extra.by is mine.form[1 - index].by
            if rest == steps and (extra.name.startswith(("log", "pixels")) or again):
                return extra.by
    return None


def _centre_differently(first: Event, second: Event) -> bool:
    """Two `Normalize` steps are given numbers that are further apart than estimates of one thing are."""
    if not (isinstance(first, Call) and isinstance(second, Call)) or first.last_name != "Normalize":
        return False
    for place, name in enumerate(("mean", "std")):
        given = [each.arg(place, name) for each in (first, second)]
        mine, theirs = ((each.constants() if isinstance(each, Seq) else None) or [] for each in given)
        pairs = [(a, b) for a, b in zip(mine, theirs, strict=False) if type(a) is type(b) is float]
        if first.name == second.name and any(abs(a - b) > _ALIKE for a, b in pairs):
            return True
    return False


def _was_discarded(flow: Flow, step: Event) -> bool:
    """`discarded-result` reports a lost `transform`, and a step with `copy=False` needs no assignment."""
    mark = step.mark if isinstance(step, Applied) else step
    sites = {each.site for each in flow.all(Applied) if each.mark is mark}
    return any(
        call.use == "discarded" and call.site in sites for call in flow.calls(".transform", ".fit_transform")
    )
