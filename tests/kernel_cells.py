"""A kernel's session without the kernel, and cells to run in it."""

from leaky import LEAK, SPLIT

from mlmistakes_lint.ipython.session import Session
from mlmistakes_lint.runner.options import Options

MENDED = LEAK.replace("fit_transform", "transform")
IMPORTS, _, _ = SPLIT.partition("X_train, X_test")
PART = 'A, B, a, b = train_test_split(X, df["price"], random_state=0)\n'
FIT = "print(Ridge().fit(A, a).score(B, b))\n"
LOAD = IMPORTS + 'X = df.drop(columns="price")\n'
SCALE = "X = StandardScaler().fit_transform(X)\n"


class Notebook(Session):
    count = 0

    def run(self, name, text, failed_at=None):
        """The findings that show under the cell."""
        self.count += 1
        self.history.add(self.count, text, name, failed_at)
        return told(self.news())

    def run_all(self, *texts):
        return [self.run(str(index), text) for index, text in enumerate(texts)]

    @property
    def stands(self):
        return told(self.check(Options()))


def told(report):
    assert all("which held a leak" in each.message for each in report.notices)
    return [f"{each.rule} {each.location.cell_name}" for each in report.findings]
