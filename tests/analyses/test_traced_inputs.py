"""Ways of reading and preparing rows through which a model stays traced, and a mistake is found."""

from textwrap import dedent, indent

import pytest
from linting import PRELUDE, expect

from mlmistakes_lint import check_source
from mlmistakes_lint.findings import Models

IMPORTS = """\
import csv, glob, json, os, pickle, pathlib, sys
import h5py, scipy.io, torch, torchvision, vendor
from torch.utils.data import DataLoader, Dataset
"""
LOOP = """
net = torch.nn.Linear(3, 2)
optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
for x, y in train_loader:
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(net(x), y).backward()
    optimiser.step()
with torch.no_grad():
    for x, y in test_loader:
        print(torch.nn.functional.cross_entropy(net(x), y))
"""
SPLIT = 'df = pd.read_csv("a.csv")\nfirst, second = train_test_split(df)\n'
MODEL = "\nRidge().fit(A, a).score(B, b)\n"
TRACED, UNTRACED = Models(1, 1), Models(1, 0)


def checked(code):
    return check_source(PRELUDE + IMPORTS + dedent(code), select=["untraced-model", "train-test-overlap"])


def overlaps(code):
    return [each.confidence for each in checked(code).findings if each.rule == "train-test-overlap"]


def own_dataset(fill, test_set='Own("data", "b")'):
    return f"""
class Own(Dataset):
    def __init__(self, root, part):
{indent(fill, " " * 8)}
    def __len__(self):
        return len(self.items)
    def __getitem__(self, index):
        return vendor.read(self.items[index]), 0
train_set = Own("data", "a")
train_loader, test_loader = DataLoader(train_set), DataLoader({test_set})
{LOOP}"""


@pytest.mark.parametrize(
    "fill",
    [
        "self.items = sorted(os.listdir(os.path.join(root, part)))",
        'self.items = glob.glob(f"{root}/{part}/*.png")',
        'self.items = list((pathlib.Path(root) / part).rglob("*.png"))',
        'self.items = [f"{root}/{name}" for name in os.listdir(f"{root}/{part}")]',
        'self.items = [line.strip().split() for line in open(part + ".txt")]',
        'self.items = open(part + ".txt").read().splitlines()',
        'self.items = pathlib.Path(part + ".txt").read_text().splitlines()',
        'self.items = [json.loads(line) for line in open(part + ".jsonl").readlines()]',
        'self.items = list(csv.reader(open(part + ".csv")))',
        'self.items = h5py.File(part + ".h5")["pictures"]',
        'self.items = pd.read_csv(part + ".csv")["path"].values',
        "self.items = []\n"
        'for kind in os.listdir(f"{root}/{part}"):\n'
        '    for name in os.listdir(f"{root}/{part}/{kind}"):\n'
        '        self.items.append((f"{kind}/{name}", 1))',
    ],
)
def test_datasets_of_two_files_or_folders_are_apart(fill):
    assert checked(own_dataset(fill)).models == TRACED
    assert overlaps(own_dataset(fill, "train_set"))


@pytest.mark.parametrize(
    "fill",
    [
        "self.items = [name for name in os.listdir(root) if vendor.belongs(name, part)]",
        'self.items = os.listdir(root if part == "a" else f"{root}/{part}")',
        "self.items = os.listdir(vendor.folder(part))",
        'self.words = open(part + ".txt").readlines()\nself.items = vendor.names(part)',
    ],
)
def test_listings_that_may_share_rows_say_nothing(fill):
    assert checked(own_dataset(fill)).models == UNTRACED
    assert not overlaps(own_dataset(fill))


@pytest.mark.parametrize(
    ("code", "models"),
    [
        ('f = np.load("a.npz")\nA, a, B, b = f["p"], f["q"], f["r"], f["s"]', TRACED),
        ('f = scipy.io.loadmat("a.mat")\nA, a, B, b = f["p"], f["q"], f["r"], f["s"]', TRACED),
        ('(A, a), (B, b) = pickle.load(open("a.pkl", "rb"))', TRACED),
        (
            'f = pickle.load(open("a.pkl", "rb"))\nA, a, B, b = f["p"]["x"], f["p"]["y"], f["q"]["x"], 0',
            TRACED,
        ),
        ('f = pickle.load(open("a.pkl", "rb"))\nA, a, B, b = f["p"], f["q"], f["r"], f["s"]', UNTRACED),
        ("f = vendor.load()\nA, a, B, b = f[0], f[1], f[2], f[3]", UNTRACED),
    ],
)
def test_members_of_an_archive_are_apart_and_columns_may_not_be(code, models):
    assert checked(code + MODEL).models == models


@pytest.mark.parametrize("each", ["[vendor.embed(text) for text in {}]", "list(map(vendor.embed, {}))"])
def test_what_unknown_code_makes_of_each_row_stands_for_that_row(each):
    def program(trained):
        features = (f"np.array({each.format(name + '.text')})" for name in (trained, "second"))
        return SPLIT + f"A, B, a, b = {', '.join(features)}, {trained}.y, second.y" + MODEL

    assert checked(program("first")).models == TRACED
    assert overlaps(program("df")) == ["medium"]


def test_two_functions_of_each_row_may_give_other_examples():
    code = """
        people = pd.read_csv("people.csv")
        X_train = np.array([vendor.early(each) for each in people.name])
        X_test = np.array([vendor.late(each) for each in people.name])
        Ridge().fit(X_train, people.y).score(X_test, people.z)
    """
    assert checked(code).models == UNTRACED
    assert not overlaps(code)


TOKENIZER = "from transformers import AutoTokenizer\nencoder = AutoTokenizer.from_pretrained('bert')\n"
ENCODER = "from sentence_transformers import SentenceTransformer\nencoder = SentenceTransformer('small')\n"


@pytest.mark.parametrize(
    ("before", "features"),
    [
        (TOKENIZER, "encoder(list({0}.text), padding=True)['input_ids']"),
        (TOKENIZER, "encoder.batch_encode_plus({0}.text.tolist()).input_ids"),
        (ENCODER, "encoder.encode({0}.text)"),
        ("", "scipy.sparse.coo_matrix(({0}.n, ({0}.i, {0}.j))).toarray()"),
        ("ids = {w: n for n, w in enumerate(vendor.words())}\n", "np.array([ids[w] for w in {0}.word])"),
        ("from snorkel.labeling import filter_unlabeled_dataframe as voted\n", "voted({0}[['x']], 0, 0)[0]"),
    ],
)
def test_encodings_keep_their_rows(before, features):
    def program(trained):
        given = f"{features.format(trained)}, {trained}.y, {features.format('second')}, second.y"
        return f"{before}{SPLIT}A, a, B, b = {given}{MODEL}"

    assert checked(program("first")).models == TRACED
    assert overlaps(program("df")) == ["high"]


def test_copies_that_snorkel_makes_before_a_split_are_reported():
    code = """
        from snorkel.augmentation import PandasTFApplier
        more = PandasTFApplier([], None).apply(pd.read_csv("a.csv"))  # expect
        first, second = train_test_split(more)
        Ridge().fit(first[["x"]], first.y).score(second[["x"]], second.y)
    """
    expect("resample-before-split", code)


PARTS = "whole = vendor.dataset()\nfirst, second = torch.utils.data.random_split(whole, [8, 2])\n"


@pytest.mark.parametrize(
    "more", ["", "    def __iter__(self):\n        return super().__iter__()\n"], ids=["plain", "iterating"]
)
def test_a_subclass_of_a_loader_serves_its_dataset(more):
    own = "class Own(DataLoader):\n    def __init__(self, data):\n        super().__init__(data, 8)\n" + more
    program = own + PARTS + "train_loader, test_loader = Own({}), Own(second)" + LOOP
    assert checked(program.format("first")).models == TRACED
    assert overlaps(program.format("whole"))


@pytest.mark.parametrize(
    ("unpack", "given"),
    [
        ("y = batch[-1]", "[each.float() for each in batch[:-1]]"),
        ("batch = {k: v.cuda() for k, v in batch.items()}; y = batch['y']", "**batch"),
        ("y = batch['y']", "**batch"),
    ],
)
def test_the_fields_of_a_batch_have_its_rows(unpack, given):
    loop = LOOP.replace("x, y in", "batch in").replace("net(x)", f"net({given})")
    loop = loop.replace("optimiser.zero", f"{unpack}; optimiser.zero").replace("print", f"{unpack}; print")
    loaders = "train_loader, test_loader = DataLoader({}), DataLoader(second)"
    assert checked(PARTS + loaders.format("first") + loop).models == TRACED
    assert overlaps(PARTS + loaders.format("whole") + loop)


def test_forward_is_a_call_of_a_network_whose_class_is_not_known():
    loop = LOOP.replace("torch.nn.Linear", "vendor.pick").replace("net(x)", "net.forward(x)")
    assert (
        checked(PARTS + "train_loader, test_loader = map(DataLoader, (first, second))" + loop).models
        == TRACED
    )


def test_the_standard_split_of_a_set_of_graphs():
    program = """
from ogb.graphproppred import DglGraphPropPredDataset
graphs = DglGraphPropPredDataset("ogbg-molhiv")
parts = graphs.get_idx_split()
train_loader, test_loader = DataLoader(graphs{}), DataLoader(graphs[parts["test"]])
"""
    assert checked(program.format('[parts["train"]]') + LOOP).models == TRACED
    assert overlaps(program.format("") + LOOP)


def test_the_digits_of_tensorflows_tutorials():
    code = """
        from tensorflow.examples.tutorials.mnist import input_data
        digits = input_data.read_data_sets("data")
        A, a = digits.train.next_batch(100)
        Ridge().fit(A, a).score(digits.test.images, digits.test.labels)
    """
    assert checked(code).models == TRACED


def test_a_split_by_rank_at_running_shares():
    code = """
        df = pd.read_csv("a.csv")
        parts, last = [], None
        for share in np.cumsum([0.75, 0.25]):
            keep = df["rank"] <= share * df["count"]
            if last is not None:
                keep &= df["rank"] > last * df["count"]
            parts.append(df[keep])
            last = share
        first, second = parts
        scaler = StandardScaler().fit(df[["x"]])  # expect
        model = Ridge().fit(scaler.transform(first[["x"]]), first.y)
        model.score(scaler.transform(second[["x"]]), second.y)
    """
    expect("fit-before-split", code)


@pytest.mark.parametrize(
    ("first", "second", "models"),
    [
        ("pd.concat(tables[:4])", "tables[4]", TRACED),
        ("pd.concat(tables[:-1])", "tables[-1]", TRACED),
        ("tables[0]", "pd.concat(tables[1:])", TRACED),
        ("pd.concat(tables[:vendor.count()])", "tables[4]", UNTRACED),
    ],
)
def test_files_that_a_loop_has_read_are_apart(first, second, models):
    code = f"""
        tables = [pd.read_csv(name) for name in glob.glob("*.csv")]
        first, second = {first}, {second}
        Ridge().fit(first[["x"]], first.y).score(second[["x"]], second.y)
    """
    assert checked(code).models == models


def test_padding_to_the_longest_row_fills_in_no_statistic():
    code = """
        first, second = train_test_split(pd.read_csv("a.csv"))
        longest = second.ids.apply(len).max()
        padded = second.ids.apply(lambda ids: ids + [0] * (longest - len(ids)))
        Ridge().fit(first[["ids"]], first.y).score(padded, second.y)
    """
    expect("statistic-of-test", code)


def test_a_step_that_one_of_two_listings_skips():
    code = """
        def read(name):
            return np.array([vendor.features(line) for line in open(name)])
        A, B = read("a.txt"), read("b.txt")
        model = Ridge().fit(StandardScaler().fit_transform(A), vendor.labels())
        model.predict(B)  # expect
    """
    expect("inconsistent-preprocessing", code)


def test_two_tests_may_keep_other_names_of_one_folder():
    code = """
        names = os.listdir("data")
        A = np.array([name for name in names if vendor.early(name)])
        B = np.array([name for name in names if vendor.late(name)])
        Ridge().fit(A, vendor.labels(1)).score(B, vendor.labels(2))
    """
    assert checked(code).models == UNTRACED


def test_a_dataset_whose_table_a_branch_has_chosen():
    code = """
class Own(Dataset):
    def __init__(self, rows):
        self.rows = rows
    def __getitem__(self, index):
        return self.rows[index], 0
if os.path.exists("cache.npz"):
    cache = np.load("cache.npz")
    first, second = cache["p"].astype(float), cache["q"].astype(float)
else:
    first, second = np.loadtxt("a.txt"), np.loadtxt("b.txt")
train_loader, test_loader = DataLoader(Own(first)), DataLoader(Own(second))
"""
    assert checked(code + LOOP).models == TRACED
    assert overlaps(code.replace("Own(second)", "Own(first)") + LOOP)


def test_an_iterator_of_the_projects_own_gives_its_batches():
    endless = """
class Endless:
    def __init__(self, loader):
        self.batches = iter(loader)
    def __iter__(self):
        return self
    def __next__(self):
        return next(self.batches)
train_loader, test_loader = Endless(DataLoader(first)), DataLoader(second)
"""
    assert checked(PARTS + endless + LOOP).models == TRACED


@pytest.mark.parametrize("given", ["batch", "**batch"])
def test_a_network_picks_its_inputs_from_a_batch_that_holds_the_labels_too(given):
    loop = LOOP.replace("x, y in", "batch in").replace("net(x), y", f"net({given}), batch['y']")
    loaders = "train_loader, test_loader = DataLoader(first), DataLoader(second)"
    expect("target-as-feature", IMPORTS + PARTS + loaders + loop)


def test_snorkels_trainer_learns_from_the_loaders_of_the_training_split():
    program = """
from snorkel.classification import DictDataLoader, DictDataset, MultitaskClassifier, Trainer
loaders = [
    DictDataLoader(DictDataset("task", "train", {"x": TRAINED[["x"]]}, {"task": TRAINED.y})),
    DictDataLoader(DictDataset.from_tensors(second[["x"]], second.y, "test")),
]
model = MultitaskClassifier([])
Trainer(n_epochs=2).fit(model, loaders)
model.score(loaders)
"""
    assert checked(SPLIT + program.replace("TRAINED", "first")).models == TRACED
    assert not overlaps(SPLIT + program.replace("TRAINED", "first"))
    assert overlaps(SPLIT + program.replace("TRAINED", "df"))


ARRAYS = 'X, Y = np.load("x.npy"), np.load("y.npy")\nA, B, a, b = train_test_split(X, Y)\n'


@pytest.mark.parametrize(
    ("loop", "batch"),
    [("range(0, len({0}), 32)", "i : i + 32"), ("range(len({0}) // 32)", "i * 32 : (i + 1) * 32")],
)
def test_batches_that_sweep_a_table_train_on_all_of_it(loop, batch):
    program = f"""
net, loss = torch.nn.Linear(3, 1), torch.nn.MSELoss()
optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
for i in {loop}:
    loss(net({{0}}[{batch}]), {{1}}[{batch}]).backward()
    optimiser.step()
for i in {loop}:
    print(loss(net({{0}}[{batch}]), {{1}}[{batch}]))
print(loss(net(B), b))
"""
    assert checked(ARRAYS + program.format("A", "a")).models == TRACED
    assert not overlaps(ARRAYS + program.format("A", "a"))
    assert overlaps(ARRAYS + program.format("X", "Y"))


def test_a_generator_of_batches_feeds_its_rows():
    program = """
import keras
def batches(x, y):
    while True:
        for i in range(0, len(x), 32):
            yield x[i : i + 32], y[i : i + 32]
keras.Sequential([]).fit(batches({}), validation_data=(B, b))
"""
    assert checked(ARRAYS + program.format("A, a")).models == TRACED
    assert overlaps(ARRAYS + program.format("X, Y"))


def test_the_inputs_of_one_network_share_their_rows():
    code = """
        import keras
        first, second = (pickle.load(open(name, "rb")) for name in ("a.pkl", "b.pkl"))
        network = keras.Model(vendor.inputs, vendor.outputs)
        network.fit([first.left, first.right], first.y)
        network.evaluate([second.left, second.right], second.y)
    """
    assert checked(code).models == TRACED


def test_two_datasets_of_one_table_may_pick_other_rows():
    code = """
class Own(Dataset):
    def __init__(self, rows, start):
        self.rows, self.start = rows, start
    def __getitem__(self, index):
        return self.rows[self.start + index], 0
X = np.loadtxt("a.txt")
train_loader, test_loader = DataLoader(Own(X, 0)), DataLoader(Own(X, 5000))
"""
    assert checked(code + LOOP).models == UNTRACED


def test_shuffling_the_words_of_each_text_leaves_the_rows_in_order():
    code = """
        import random
        first, second = train_test_split(pd.read_csv("a.csv"))
        jumbled = []
        for text in second.text:
            words = text.split()
            random.shuffle(words)
            jumbled.append(words)
        accuracy_score(second.y, SVC().fit(first.text, first.y).predict(jumbled))
    """
    expect("misaligned-rows", code)


def test_features_that_each_row_looks_up_belong_to_that_row():
    program = """
class Own(Dataset):
    def __init__(self, cells, pairs):
        self.cells, self.pairs = cells, pairs.values
    def __len__(self):
        return len(self.pairs)
    def __getitem__(self, index):
        return self.cells.loc[self.pairs[index][0]].values, self.pairs[index][1]
cells = pd.read_csv("cells.csv")
train_loader, test_loader = DataLoader(Own(cells, {})), DataLoader(Own(cells, second))
"""
    assert checked(SPLIT + program.format("first") + LOOP).models == TRACED
    assert overlaps(SPLIT + program.format("df") + LOOP)


def test_a_dataset_whose_items_are_dicts():
    program = """
class Own(Dataset):
    def __init__(self, table):
        self.x, self.y = table[["x"]].values, table.y.values
    def __getitem__(self, index):
        return {{"x": self.x[index], "y": self.y[index]}}
train_loader, test_loader = DataLoader(Own({})), DataLoader(Own(second))
"""
    moved = "y = batch['y']; x = {k: v.cuda() for k, v in batch.items()}; "
    loop = LOOP.replace("x, y in", "batch in").replace("optimiser.zero", moved + "optimiser.zero")
    loop = loop.replace("print", moved + "print")
    assert checked(SPLIT + program.format("first") + loop).models == TRACED
    assert overlaps(SPLIT + program.format("df") + loop)
    expect("target-as-feature", IMPORTS + SPLIT + program.format("first") + loop)


def test_a_dataset_from_a_generator_of_rows():
    program = """
import tensorflow as tf
def examples(table):
    def each():
        for text, label in zip(table.text, table.y):
            yield vendor.encode(text), label
    return tf.data.Dataset.from_generator(each).batch(8)
tf.keras.Sequential([]).fit(examples({}), validation_data=examples(second))
"""
    assert checked(SPLIT + program.format("first")).models == TRACED
    assert overlaps(SPLIT + program.format("df"))


def test_a_model_that_learns_from_the_test_sides_of_two_tasks():
    code = """
        _, one = train_test_split(pd.read_csv("a.csv"))
        _, other = train_test_split(pd.read_csv("b.csv"))
        both = pd.concat([one, other])
        model = Ridge().fit(both[["x"]], both.y)  # expect
        model.score(one[["x"]], one.y)
    """
    expect("fit-on-test", code)


def test_snorkels_datasets_keep_the_rows_of_made_up_points():
    code = """
        from snorkel.classification import DictDataLoader, DictDataset, MultitaskClassifier, Trainer
        A, B, a, b = train_test_split(np.random.rand(90, 2), np.random.rand(90))
        loaders = [DictDataLoader(DictDataset("task", "train", {"x": B}, {"task": b}))]
        model = MultitaskClassifier([])
        Trainer().fit(model, loaders)  # expect
        model.score(loaders)
    """
    expect("fit-on-test", code)


def test_starred_inputs_keep_the_rows_of_each_branch():
    loaders = """
first, second = torchvision.datasets.MNIST("a"), torchvision.datasets.MNIST("a", train=False)
if sys.argv[1]:
    first, second = torch.utils.data.random_split(first, [0.9, 0.1])
train_loader, test_loader = DataLoader(first), DataLoader(second)
"""
    assert checked(loaders + LOOP.replace("net(x)", "net(*[part.cuda() for part in x])")).models == TRACED


def test_two_of_the_tables_that_a_loop_has_read_may_be_one():
    code = """
        weeks = [pd.read_csv(path) for path in glob.glob("weeks/*.csv")]
        early, late = weeks[int(sys.argv[1])], weeks[int(sys.argv[2])]
        print(Ridge().fit(early[["x"]], early.y).score(late[["x"]], late.y))
    """
    report = checked(code)
    assert report.models == UNTRACED
    assert ["a loop repeats `pd.read_csv(path)`" in each.message for each in report.findings] == [True]


def test_a_table_that_is_read_and_used_in_one_pass_of_a_loop():
    code = """
        for path in glob.glob("weeks/*.csv"):
            week = pd.read_csv(path)
            print(Ridge().fit(week[["x"]], week.y).score(week[["x"]], week.y))
    """
    assert checked(code).models == TRACED
