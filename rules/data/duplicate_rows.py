from collections.abc import Iterator

from mlmistakes_lint.api import (
    Flow,
    Problem,
    Rule,
    Split,
    Table,
    Thinned,
    blind_splits,
    evidence,
    holdouts,
    identifiers_in_data,
    story,
    triggers,
)


class DuplicateRows(Rule):
    name = "duplicate-rows"
    code = "MLM702"
    level = "warning"
    summary = (
        "Repeated rows can land on both sides of the split, or stand in both the train and the test file."
    )
    why = """
        A test row with a copy among the training rows tests memory. Flexible models get those rows right
        for free, and the score rises with the share of copies.
    """
    repair = """
        Call `drop_duplicates()` before the split, or remove the shared rows from the training file.
    """
    ignore_when = """
        Equal rows are separate cases, and will recur in the same way when the model is used.
    """
    wrong = """
        import pandas as pd
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("orders.csv")  # Two exports that overlap.
        train, test = train_test_split(df)
    """
    right = """
        import pandas as pd
        from sklearn.model_selection import train_test_split

        df = pd.read_csv("orders.csv").drop_duplicates()
        train, test = train_test_split(df)
    """
    triggers = triggers.MODELLING
    options = {"share": 0.02, "rows": 5}  # noqa: RUF012
    needs_data = True

    def check(self, flow: Flow) -> Iterator[Problem]:
        for split, tables in blind_splits(flow).items():
            yield from self._within(flow, split, tables[0]) if tables else ()
        for holdout in holdouts(flow):
            trained, held = holdout.trained, holdout.held
            if not trained or trained.rows.related(held.rows) or not holdout.prediction:
                continue
            if measurement := self._shared(flow, trained, held):
                yield Problem(
                    (holdout.scores[0] if holdout.scores else holdout.prediction).site,
                    f"{measurement}, so their score partly tests memory; remove them from the training rows",
                    story(
                        trained.rows,
                        (held.rows[0].dataset.load, "the test rows are loaded here"),
                        holdout=holdout,
                    ),
                    cause=(*trained.rows.datasets, *held.rows.datasets),
                )

    def _within(self, flow: Flow, split: Split, table: Table) -> Iterator[Problem]:
        data = None if table.marks(Thinned) else evidence(flow, table)
        if data is None or not data.enough or any(not cut.split.random for cut in table.rows.cuts):
            return
        numbering = identifiers_in_data(flow, table, held_only=False)
        names = [name for name in data.names if name not in numbering]
        # Folds in the file's order keep neighbours together.
        repeats = data.repeats(names, 0 if split.random else 1 / (split.folds or 5)) if names else 0
        if self._many(repeats, data.rows):
            aside = f" (apart from `{next(iter(numbering))}`)" if numbering else ""
            yield Problem(
                split.site,
                f"{repeats:,} of the {data.extent} repeat an earlier row{aside}, and "
                f"`{split.site.brief}` can put the copies on both sides, so the score partly tests memory; "
                "drop the duplicates first",
                story(table.rows, (split, "the copies are parted here")),
                cause=table.rows[0].dataset,
            )

    def _shared(self, flow: Flow, trained: Table, held: Table) -> str | None:
        train, test = evidence(flow, trained), evidence(flow, held)
        if (
            not train
            or not test
            or not all(cut.split.random for cut in (*trained.rows.cuts, *held.rows.cuts))
        ):
            return None
        numbering = identifiers_in_data(flow, trained, held_only=False)
        names = [name for name in test.names if name in train.names and name not in numbering]
        shared = test.found_in(train, names) if names else 0
        return (
            f"{shared:,} of the {test.extent} are also in {train.file}"
            if self._many(shared, test.rows)
            else None
        )

    def _many(self, count: int, rows: int) -> bool:
        return count >= max(self.option["rows"], self.option["share"] * rows, 1)
