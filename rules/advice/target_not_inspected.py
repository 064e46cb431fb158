from collections.abc import Hashable, Iterator

from mlmistakes_lint.api import (
    Call,
    Const,
    Data,
    Displayed,
    Escaped,
    Flow,
    Mention,
    Origin,
    Problem,
    Rows,
    Rule,
    Table,
    contents,
    in_own_file,
    meanings,
    operations,
    story,
    targets,
    trained_models,
    triggers,
)
from mlmistakes_lint.sources.syntax import name_of

from .._shared.raw import holds_pixels, is_raw_table

_COUNTS_CLASSES = ("sklearn.classification_report", "sklearn.confusion_matrix")


class TargetNotInspected(Rule):
    name = "target-not-inspected"
    code = "MLM903"
    level = "note"
    summary = "A notebook trains a model without plotting, counting or describing its target."
    why = """
        Rare classes, a long tail, a cap or a code for "missing" in the target decide which metric, loss
        and split make sense. One look finds them; a score does not.
    """
    repair = """
        Call `value_counts()`, `describe()` or `hist()` on the target before training.
    """
    ignore_when = """
        Another notebook explores the data. The later ones of a numbered series, such as `03_train.ipynb`,
        the chapters of a course and a library's examples are not reported.
    """
    wrong = """
        # %%
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        df = pd.read_csv("customers.csv")
        # %%
        model = RandomForestClassifier().fit(df.drop(columns="churn"), df["churn"])
    """
    right = """
        # %%
        import pandas as pd
        from sklearn.ensemble import RandomForestClassifier

        df = pd.read_csv("customers.csv")
        df["churn"].value_counts()
        # %%
        model = RandomForestClassifier().fit(df.drop(columns="churn"), df["churn"])
    """
    triggers = triggers.MODELLING

    def check(self, flow: Flow) -> Iterator[Problem]:
        path = flow.source.path
        elsewhere = meanings.continues_a_series(path) or meanings.is_lesson(path)
        if not flow.source.is_notebook or elsewhere or flow.calls(*_COUNTS_CLASSES):
            return
        for fit in trained_models(flow):
            rows, labels = fit.features.rows, targets(fit)
            own = all(
                each.kind == "file" and is_raw_table(each) and each.site.path == path
                for each in rows.datasets
            )
            if not own or len(labels) != 1:
                continue
            [(name, column)] = labels
            loaded = isinstance(name, str) and column.origin == Origin(name)
            if loaded and not holds_pixels(flow, fit.features) and not _is_inspected(flow, rows, name):
                yield Problem(
                    in_own_file(flow, fit),
                    f"the notebook trains on `{name}` without plotting, counting or describing it, so rare "
                    "classes or outliers go unseen; look at `value_counts()` or `hist()` first",
                    story(rows, (fit, "the model is trained here")),
                    moved_from=fit.site,
                )
            return  # Later models often predict a helper column, such as one with gaps to fill.


def _is_inspected(flow: Flow, rows: Rows, name: Hashable) -> bool:
    if any(each.name == name and each.how not in ("read", "drop") for each in flow.all(Mention)):
        return True
    # A cell that ends with the frame's name prints it, and a small table whole.
    shown = [each.value for each in flow.all(Displayed) if name_of(each.site)]
    shown += [value for each in flow.all(Escaped) for value in each.values]
    for call in flow.all(Call):
        if call.last_name in operations.LOOKS or call.draws:
            shown += call.arguments
            if call.table and _shows(call.table, rows, name) and not _only_counts_gaps(call):
                return True
    return any(
        (isinstance(part, Const) and part.value == name)
        or (isinstance(part, Data) and _shows(part.table, rows, name))
        for value in shown
        for part in contents(value)
    )


def _only_counts_gaps(call: Call) -> bool:
    return (
        isinstance(call.receiver, Data)
        and call.receiver.kind == "mask"
        and not call.receiver.table.columns.single
    )


def _shows(table: Table, rows: Rows, name: Hashable) -> bool:
    columns = table.columns
    named = name in columns.named or any(Origin(name) in each.inputs for each in columns.each())
    return named or (table.rows.related(rows) and columns.rest is not None and name not in columns.dropped)
