"""The rules about how a network is put together, each in several shapes."""

import pytest
from linting import expect
from networks import TORCH, programs

MODULE = """\
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        {}
    def forward(self, x):
        {}
"""
EVALUATED = "net = Net().eval()\nfor x, y in test_loader:\n    print(criterion(net(x), y))\n---\n"
DROPOUTS = (
    MODULE.format("pass", "return nn.Dropout(0.2)(x)  # expect")
    + EVALUATED
    + MODULE.format("self.rate = 0.1", "return F.dropout2d(x, self.rate)  # expect")
    + EVALUATED
    + MODULE.format("pass", "return F.dropout(x) if self.training else x")
    + EVALUATED
    + MODULE.format("pass", "return F.dropout(x, 0.5, self.training) + F.dropout(x, p=0.0)")
    + EVALUATED
    + MODULE.format("pass", "return F.dropout(x, training=True)")
    + EVALUATED
    + MODULE.format("pass", "F.dropout(x)\n        return x")
    + EVALUATED
    + MODULE.format("self.drop = nn.Dropout()", "return self.drop(x)")
    + EVALUATED
    + MODULE.format("pass", "return F.dropout(x)")
    + "net = Net().eval()\nfor x, y in test_loader:\n    draws = [net(x.cuda()) for _ in range(30)]\n---\n"
    + MODULE.format("pass", "return F.dropout(x)  # expect")
    + """\
import lightning as L
class Lit(L.LightningModule):
    def __init__(self):
        self.net = Net()
    def test_step(self, batch, index):
        self.log("loss", criterion(self.net(batch[0]), batch[1]))
L.Trainer().test(Lit(), test_loader)
"""
)

BLOCK = "class Block(nn.Module):\n    def __init__(self):\n        self.inner = nn.Conv2d(1, 1, 1)\n"
UNREGISTERED = "---\n".join(
    BLOCK + MODULE.format(body, "return x")
    for body in (
        "self.blocks = [Block() for _ in range(depth)]  # expect",
        "self.heads = {'a': nn.Linear(4, 1), 'b': nn.Linear(4, 2)}  # expect",
        "self.heads = {name: nn.Linear(4, 1).cuda() for name in names}  # expect",
        "self.heads = {}  # expect\n        for name in names:\n            self.heads[name] = Block()",
        "self.scales = [nn.Parameter(torch.ones(1)) for _ in range(3)]  # expect",
        "parts = [Block(), Block()]\n        self.parts = parts  # expect",
        "self.blocks = nn.ModuleList()\n        for _ in range(3):\n            self.blocks.append(Block())",
        "self.blocks = [Block(), Block()]\n        self.blocks = nn.ModuleList(self.blocks)",
        "self.blocks = [Block() for _ in range(n)]\n        self.all = nn.Sequential(*self.blocks)",
        "self.heads = nn.ModuleDict({'a': nn.Linear(4, 1), 'b': nn.Linear(4, 2)})",
        "self.blocks = [Block(), Block()]\n        for k, each in enumerate(self.blocks):\n"
        "            self.add_module(f'block{k}', each)",
        "self.blocks = []\n        for k in range(n):\n            block = Block()\n"
        "            setattr(self, f'block{k}', block)\n            self.blocks.append(block)",
        "self.teacher = [Block()]",
        "self.pools = [nn.MaxPool2d(2), nn.Dropout()]",
    )
) + (
    "---\nclass Tracked(keras.Model):\n    def __init__(self):\n        super().__init__()\n"
    "        self.parts = [layers.Dense(2), layers.Dense(1)]\n    def call(self, x):\n        return x\n"
)

TRAINED = "for x, y in DataLoader(datasets.MNIST('.'), 32):\n    F.nll_loss(Net()(x), y)\n---\n"
AXES = (
    MODULE.format("self.out = nn.Linear(4, 3)", "return F.log_softmax(self.out(x), dim=0)  # expect")
    + TRAINED
    + MODULE.format("self.out = nn.Linear(4, 1)", "return F.log_softmax(self.out(x), dim=1)  # expect")
    + TRAINED
    + MODULE.format("self.out = nn.Linear(4, 1)", "return self.out(x).softmax(-1)  # expect")
    + TRAINED
    + MODULE.format("self.out = nn.Linear(4, 1)", "return (self.out(x).softmax(1) * x).sum(1)")
    + TRAINED
    + MODULE.format("self.out = nn.Linear(4, 1)", "return self.out(x).squeeze(-1).softmax(-1)")
    + TRAINED
    + MODULE.format("self.out = nn.Linear(4, 3)", "return self.out(x.transpose(0, 1)).softmax(0).sum(0)")
    + TRAINED
    + """\
net = nn.Sequential(nn.Linear(4, 1), nn.Sigmoid())
for x, y in test_loader:
    print(net(x).argmax(dim=1))  # expect
    _, guess = torch.max(net(x).data, 1)  # expect
    print(net(x).argmax(dim=0))
---
net = nn.Conv2d(3, 1, 1)
print(torch.softmax(net(images), dim=1))  # expect
---
net = nn.Linear(4, 1)
out = net(torch.randn(8, 4))
print(out.argmax(1) if out.shape[1] > 1 else out > 0)
---
net = keras.Sequential([layers.Flatten(), layers.Dense(1, activation="sigmoid")])
print(np.argmax(net.predict(images), axis=1))  # expect
print(net.predict(images).argmax(-1))  # expect
---
given = keras.Input((4,))
layers.Dense(1, "softmax")(given)  # expect
layers.Softmax()(layers.Dense(1)(given))  # expect
layers.Dense(2, "softmax")(given)
layers.Dense(classes, "softmax")(given)
layers.Dense(1 if y.ndim == 0 else y.shape[-1], "softmax")(given)
layers.Softmax(axis=1)(layers.Dense(1)(keras.Input((20, 4))))
---
def build():
    net = keras.Sequential()
    net.add(layers.Dense(1))
    net.add(layers.Activation("softmax"))  # expect
    net.compile(loss="binary_crossentropy")
---
net = keras.Sequential()
net.add(layers.Dense(1 if binary else 3))
net.add(layers.Activation("sigmoid" if binary else "softmax"))
net.compile(loss="mse")
"""
)

LINE = """\
df = pd.read_csv("rows.csv")
X, y = df.drop(columns="y").values, df["y"].values
net, mse = nn.Sequential(nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 1)), nn.MSELoss()
"""
SHAPES = """
X_train, X_test, y_train, y_test = train_test_split(X, y)
rows = TensorDataset(torch.FloatTensor(X_train), torch.from_numpy(y_train).float())
for a, b in DataLoader(rows, batch_size=32):
    mse(net(a), b.to(device))  # expect
    mse(net(a).squeeze(), b)
    mse(net(a).view(-1), b)
    mse(net(a)[:, 0], b)
    mse(net(a), b.unsqueeze(1))
    mse(net(a), b[:, None])
    mse(net(a), b.view(-1, 1))
    mse(net(a), b.view_as(net(a)))
    mse(net(a), unknown(b))
---
class Rows(Dataset):
    def __init__(self, X, y):
        self.X, self.y = torch.tensor(X), torch.tensor(y)
    def __getitem__(self, i):
        return self.X[i], self.y[i]
first, second = random_split(Rows(X, y), [8, 2])
for a, b in DataLoader(first, 32):
    F.l1_loss(net(a), b)  # expect
---
for a, b in DataLoader(TensorDataset(torch.tensor(X), torch.tensor(y).reshape(-1, 1)), 32):
    mse(net(a), b)
    mse(net(a).squeeze(1), b)  # expect
---
loss = ((net(torch.tensor(X)) - torch.tensor(y)) ** 2).mean()  # expect
---
for a, b in DataLoader(TensorDataset(torch.tensor(X), torch.tensor(y))):
    mse(net(a), b)
for a, b in zip(torch.tensor(X), torch.tensor(y)):
    mse(net(a), b)
---
rows = np.loadtxt("rows.txt")
mse(net(torch.tensor(rows[:, :-1])), torch.tensor(rows[:, -1]))  # expect
---
X = torch.randn(50, 4)
mse(net(X), X @ torch.randn(4, 1))
mse(net(X), X @ torch.randn(4) + 0.1 * torch.randn(50))  # expect
---
from sklearn.datasets import make_regression
X, y = make_regression()
F.smooth_l1_loss(net(torch.tensor(X)), torch.tensor(y))  # expect
---
y = StandardScaler().fit_transform(y.reshape(-1, 1))
mse(net(torch.tensor(X)), torch.tensor(y))
mse(net(torch.tensor(X)), torch.load("y.pt"))
mse(net(torch.ones(1, 4)), torch.tensor([3.0]))
"""

ACCURACY = """
given = keras.Input((4,))
net = keras.Model(given, layers.Dense(1, activation="linear")(given))
net.compile(loss=keras.losses.Huber(), metrics=["mae", "acc"])  # expect
net.compile(loss="mse", metrics=[keras.metrics.Accuracy()])  # expect
net.compile(loss="mse", metrics=["mae"])
net.compile(loss=keras.losses.BinaryCrossentropy(from_logits=True), metrics=["accuracy"])
---
def build():
    net = keras.Sequential([layers.LSTM(8), layers.Dense(1)])
    net.compile("adam", "mae", metrics=["accuracy"])  # expect
---
keras.Sequential([layers.Dense(1, "sigmoid")]).compile(loss="mse", metrics=["accuracy"])
keras.Sequential([layers.Dense(3), layers.Softmax()]).compile(loss="mse", metrics=["accuracy"])
keras.Sequential([layers.Dense(3, chosen)]).compile(loss="mse", metrics=["accuracy"])
"""

TOKENIZER = """\
from transformers import AutoTokenizer, DataCollatorForLanguageModeling
tok = AutoTokenizer.from_pretrained("base")
"""
PADDING = """
tok.pad_token_id = tok.eos_token_id
DataCollatorForLanguageModeling(tokenizer=tok, mlm=False)  # expect
DataCollatorForLanguageModeling(tokenizer=tok)
DataCollatorForLanguageModeling(AutoTokenizer.from_pretrained("other"), mlm=False)
---
def load():
    made = AutoTokenizer.from_pretrained("base")
    if made.pad_token is None:
        made.add_special_tokens({"pad_token": made.eos_token})
    return made
DataCollatorForLanguageModeling(load(), False)  # expect
---
from trl import DataCollatorForCompletionOnlyLM
tok.pad_token = tok.eos_token
DataCollatorForCompletionOnlyLM("Answer:", tokenizer=tok)  # expect
---
tok.pad_token = tok.eos_token
tok.pad_token = tok.unk_token
DataCollatorForLanguageModeling(tok, mlm=False)
"""


def cases(rule, text, head=""):
    found = programs(text, TORCH + head)
    return [pytest.param(rule, code, id=f"{rule}-{number}") for number, code in enumerate(found)]


@pytest.mark.parametrize(
    ("rule", "code"),
    cases("dropout-always-on", DROPOUTS)
    + cases("unregistered-layers", UNREGISTERED)
    + cases("softmax-axis", AXES)
    + cases("broadcast-loss", SHAPES, LINE)
    + cases("accuracy-on-regression", ACCURACY)
    + cases("eos-masked-as-padding", PADDING, TOKENIZER),
)
def test_the_marked_lines_are_reported(rule, code):
    expect(rule, code)
