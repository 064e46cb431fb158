"""tuned-on-test in training loops whose rows the walk cannot tell apart."""

from textwrap import dedent

import pytest
from linting import expect

from mlmistakes_lint.analyses.basis import doubt_of_a_path
from mlmistakes_lint.values.moment import Event, Moment
from mlmistakes_lint.values.paths import Restated, cases

SETUP = """
import torch, shelf
from collections import defaultdict
from sklearn.metrics import roc_auc_score
from torch.utils.data import DataLoader, Dataset
net = torch.nn.Linear(4, 2)
opt = torch.optim.Adam(net.parameters())
class Clips(Dataset):
    def __init__(self, store, ids):
        self.store, self.ids = store, ids
    def __getitem__(self, i):
        return self.store.iloc[i], self.store.iloc[i]
store = pd.read_csv("clips.csv")
train_set, val_set, test_set = Clips(store, shelf.a), Clips(store, shelf.b), Clips(store, shelf.c)
first, second, third = DataLoader(train_set), DataLoader(val_set), DataLoader(test_set)
def learn():
    for x, y in first:
        opt.zero_grad()
        torch.nn.functional.cross_entropy(net(x), y).backward()
        opt.step()
def judge(loader):
    right = 0
    for x, y in loader:
        right += (net(x).argmax(1) == y).sum().item()
    return right / len(loader)
best, history = 0, []
"""

PROGRAMS = {
    "by the test set, though there is a validation set": """
        for epoch in range(90):
            learn()
            print(judge(second))
            figure = judge(third)  # expect
            if figure > best:
                best = figure
        print(best)
    """,
    "by a validation loader over the test set": """
        val_loader = DataLoader(test_set)
        for epoch in range(90):
            learn()
            best = max(best, judge(val_loader))  # expect
        print(best)
    """,
    "from a list, afterwards": """
        for epoch in range(90):
            learn()
            history.append(judge(third))  # expect
        print(max(history))
    """,
    "by figures that are lost on their way": """
        def ranks(loader):
            totals = defaultdict(float)
            for x, y in loader:
                shelf.note(net(x))
                totals["hits"] += 1
            return totals
        for epoch in range(90):
            learn()
            figure = ranks(third)["hits"]  # expect
            if figure > best:
                best = figure
                print(best)
    """,
    "by figures in an object": """
        class Tally:
            def __init__(self):
                self.area = shelf.area()
        def tally(loader):
            for x, y in loader:
                shelf.note(net(x))
            return Tally()
        for epoch in range(90):
            learn()
            figure = tally(third).area  # expect
            if figure > best:
                best = figure
        print(best)
    """,
    "by a total of each row's score": """
        for epoch in range(90):
            learn()
            right = 0
            for x, y in third:
                for i in range(len(x)):
                    right += (net(x[i]).argmax() == y[i]).item()  # expect
            if right > best:
                best = right
        print(best)
    """,
    "by the labels, where the outputs are lost": """
        for epoch in range(90):
            learn()
            truth = []
            for x, y in third:
                truth.extend(y)
            area = roc_auc_score(truth, shelf.distances())  # expect
            if area > best:
                best = area
        print(best)
    """,
    "by a meter of a library": """
        meter = shelf.Accuracy()
        for epoch in range(90):
            learn()
            for x, y in third:
                meter.update(net(x), y)  # expect
            best = max(best, meter.compute())
        print(best)
    """,
    "by the test nodes of a graph": """
        nodes, labels, idx_test = shelf.nodes(), shelf.labels(), shelf.places()
        for epoch in range(90):
            learn()
            best = max(best, (net(nodes)[idx_test].argmax(1) == labels[idx_test]).mean())  # expect
        print(best)
    """,
    "not by the validation set": """
        for epoch in range(90):
            learn()
            figure, final = judge(second), judge(third)
            if figure > best:
                best, kept = figure, final
        print(kept)
    """,
    "not where the best test figure is only noted beside it": """
        ceiling = 0
        for epoch in range(90):
            learn()
            best, ceiling = max(best, judge(second)), max(ceiling, judge(third))
        print(best, ceiling)
    """,
    "not by a loader that is only called the test loader": """
        test_loader = DataLoader(val_set)
        for epoch in range(90):
            learn()
            best = max(best, judge(test_loader))
        print(best, judge(third))
    """,
    "not by a helper's name for the validation rows": """
        def figure_of(rows):
            test_loader = DataLoader(torch.utils.data.TensorDataset(rows, rows))
            return judge(test_loader)
        val_rows = store.values
        for epoch in range(90):
            learn()
            best = max(best, figure_of(val_rows))
        print(best, judge(third))
    """,
    "not where one object stands for all the sets": """
        sets = {name: Clips(store, name) for name in shelf.names()}
        test_part, val_part = sets["late"], sets["early"]
        val_loader = DataLoader(val_part)
        for epoch in range(90):
            learn()
            best = max(best, judge(val_loader))
        print(best, judge(third))
    """,
    "not inside a metric": """
        def worst(loader):
            lowest = 1
            for x, y in loader:
                share = (net(x).argmax(1) == y).mean()
                if share < lowest:
                    lowest = share
            return lowest
        for epoch in range(90):
            learn()
            print(worst(third))
    """,
    "not against a goal": """
        for epoch in range(90):
            learn()
            figure = judge(third)
            print(figure)
            if figure > 0.9 * shelf.goal():
                break
    """,
    "not in a function whose caller has the last word": """
        def fit(test_rows):
            top = 0
            for epoch in range(90):
                learn()
                top = max(top, roc_auc_score(test_rows, shelf.distances()))
                shelf.log(top)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_epoch_is_chosen(name):
    expect("tuned-on-test", SETUP + dedent(PROGRAMS[name]))


def test_a_quantile_of_errors_is_no_score():
    expect(
        "tuned-on-test",
        """
        X, y = load_wine(return_X_y=True)
        a, b, ya, yb = train_test_split(X, y)
        model = Ridge().fit(a, ya)
        for level in (0.8, 0.9):
            errors = (yb - model.predict(b))[0, ...]
            widths = np.quantile(errors, level + np.linspace(0, 0.1)) - np.quantile(errors, np.linspace(0, 0.1))
            print(np.argmin(widths))
        print(model.score(b, yb))
        """,
    )


def test_the_best_of_each_fold_is_gathered():
    folds = """
        for fold in range(5):
            train_rows, val_rows = shelf.fold(fold), shelf.rest(fold)
            first, val_loader, best = DataLoader(train_rows), DataLoader(val_rows), 0
            for epoch in range(90):
                learn()
                best = max(best, judge(val_loader))  # expect
            history.append(best)
        print(np.mean(history))
    """
    expect("tuned-on-test", SETUP.replace("test_set", "other_set") + dedent(folds))


@pytest.mark.parametrize(
    ("told", "mark"),
    [("shelf.root + '/test'", "  # expect"), ("split='test'", "  # expect"), ("shelf.root, 'test'", "")],
)
def test_a_validation_set_is_read_from_the_test_folder(told, mark):
    program = f"""
        class Folder(Dataset):
            def __init__(self, root=None, split=None):
                self.files = shelf.files(root, split)
            def __getitem__(self, i):
                return shelf.picture(i), shelf.label(i)
        val_files = Folder({told})
        for epoch in range(90):
            learn()
            best = max(best, judge(DataLoader(val_files))){mark}
            print(best)
    """
    expect("tuned-on-test", SETUP.replace("test_set", "other_set") + dedent(program))


def test_a_case_that_is_only_restated_is_no_further_condition():
    restated = tuple(cases(3, Restated)[0][0] for _ in range(12))
    events = [Event(Moment(None, 0, when, (), (), ())) for when in ((), restated)]
    assert doubt_of_a_path(events) == ()
