import pytest
from linting import expect
from networks import NET, TORCH, programs

ZERO_GRAD = """
for x, y in train_loader:
    criterion(net(x), y).backward()
    optimiser.step()  # expect
---
optimiser.zero_grad()
for x, y in train_loader:
    criterion(net(x), y).backward()
    optimiser.step()  # expect
---
for epoch in range(3):
    optimiser.zero_grad()
    for x, y in train_loader:
        criterion(net(x), y).backward()
        optimiser.step()  # expect
---
for epoch in range(3):
    optimiser.zero_grad()
    for x, y in train_loader:
        criterion(net(x), y).backward()
    optimiser.step()
---
for i, (x, y) in enumerate(train_loader):
    criterion(net(x), y).backward()
    if (i + 1) % 4 == 0:
        optimiser.step()
        optimiser.zero_grad()
---
for x, y in train_loader:
    net.zero_grad()
    criterion(net(x), y).backward()
    optimiser.step()
---
for x, y in train_loader:
    for weight in net.parameters():
        weight.grad = None
    criterion(net(x), y).backward()
    optimiser.step()
---
def update(x, y):
    criterion(net(x), y).backward()
    optimiser.step()  # expect
for x, y in train_loader:
    update(x, y)
---
def reset():
    optimiser.zero_grad()
for x, y in train_loader:
    reset()
    criterion(net(x), y).backward()
    optimiser.step()
---
other = Net()
second = torch.optim.SGD(other.parameters(), lr=0.1)
for x, y in train_loader:
    optimiser.zero_grad()
    criterion(other(net(x)), y).backward()
    optimiser.step()
    second.step()  # expect
---
scaler = torch.cuda.amp.GradScaler()
for x, y in train_loader:
    scaler.scale(criterion(net(x), y)).backward()
    scaler.step(optimiser)  # expect
    scaler.update()
---
from accelerate import Accelerator
accelerator = Accelerator()
net, optimiser, loader = accelerator.prepare(net, optimiser, train_loader)
for x, y in loader:
    accelerator.backward(criterion(net(x), y))
    optimiser.step()  # expect
---
search = torch.optim.LBFGS(net.parameters())
for x, y in train_loader:
    def closure():
        search.zero_grad()
        loss = criterion(net(x), y)
        loss.backward()
        return loss
    search.step(closure)
---
scheduler = torch.optim.lr_scheduler.StepLR(optimiser, 2)
for epoch in range(3):
    train(net)
    scheduler.step()
---
from elsewhere import clear
for x, y in train_loader:
    clear(optimiser)
    criterion(net(x), y).backward()
    optimiser.step()
"""

UNSEEN_OPTIMISER = """
def run(model, loader, optimizer, scheduler):
    for x, y in loader:
        criterion(model(x), y).backward()
        optimizer.step()  # expect
        scheduler.step()
---
def run(engine, loader):
    for batch in loader:
        engine.backward(engine(batch))
        engine.step()
"""


@pytest.mark.parametrize("code", programs(ZERO_GRAD, TORCH + NET) + programs(UNSEEN_OPTIMISER))
def test_missing_zero_grad(code):
    expect("missing-zero-grad", code)


EVAL_MODE = """
train(net)
for x, y in test_loader:
    print((net(x).argmax(1) == y).sum())  # expect
---
train(net)
net.eval()
for x, y in test_loader:
    print((net(x).argmax(1) == y).sum())
---
@torch.no_grad()
def evaluate(model):
    return sum(criterion(model(x), y) for x, y in test_loader)  # expect
for epoch in range(3):
    net.train()
    train(net)
    print(evaluate(net))
---
net.eval()
net.train()
train(net)
with torch.inference_mode():
    print(net(torch.ones(2, 4)))  # expect
---
for epoch in range(3):
    train(net)
    net.eval()
    net.train()
with torch.no_grad():
    print(net(torch.ones(2, 4)))  # expect
---
for phase, loader in {"train": train_loader, "val": test_loader}.items():
    net.train(phase == "train")
    for x, y in loader:
        with torch.set_grad_enabled(phase == "train"):
            loss = criterion(net(x), y)
            if phase == "train":
                loss.backward()
---
train(net)
net.train()
with torch.no_grad():
    draws = [net(torch.ones(2, 4)) for _ in range(50)]
---
with torch.no_grad():
    print(net(torch.ones(2, 4)).shape)
---
plain = nn.Sequential(nn.Linear(4, 3), nn.Dropout(0.0))
train(plain)
with torch.no_grad():
    print(plain(torch.ones(2, 4)))
---
X_train, X_val = torch.randn(80, 4), torch.randn(20, 4)
for epoch in range(3):
    criterion(net(X_train), torch.zeros(80)).backward()
    print(criterion(net(X_val), torch.zeros(20)))  # expect
---
model = keras.Sequential([layers.Dropout(0.5), layers.Dense(3)])
model.fit(train_loader)
loss_of = keras.losses.MeanSquaredError()
for x, y in test_loader:
    print(loss_of(y, model(x)))
    print(loss_of(y, np.mean([model(x, training=True) for _ in range(50)], axis=0)))
    print(loss_of(y, model(x, training=True)))  # expect
---
train(net)
net.train()
for x, y in test_loader:
    print(criterion(net(x), y))  # expect
---
train(net)
with torch.no_grad():
    for x, y in train_loader:
        net(x)
---
single, stacked = nn.GRU(4, 8, dropout=0.5), nn.GRU(4, 8, 2, dropout=0.5)
single.load_state_dict(torch.load("single.pt"))
stacked.load_state_dict(torch.load("stacked.pt"))
with torch.no_grad():
    out, state = single(torch.ones(2, 4))
    out, state = stacked(torch.ones(2, 4))  # expect
---
net.load_state_dict(torch.load("net.pt"))
with torch.no_grad():
    print(net(torch.ones(2, 4)))  # expect
---
from elsewhere import freeze
train(net)
freeze(net)
with torch.no_grad():
    print(net(torch.ones(2, 4)))
---
teacher = Net()
teacher.load_state_dict(torch.load("net.pt"))
for x, y in train_loader:
    with torch.no_grad():
        soft = teacher(x)
    F.mse_loss(net(x), soft).backward()
---
critic = Net()
for x, y in train_loader:
    criterion(critic(net(torch.randn(8, 4))), y).backward()
with torch.no_grad():
    print(net(torch.randn(8, 4)))
---
class Functional(nn.Module):
    def forward(self, x):
        return F.dropout(x, training=self.training)
first, second = Functional(), Functional()
train(first)
train(second)
first.eval()
with torch.no_grad():
    print(first(torch.ones(2, 4)))
    print(second(torch.ones(2, 4)))  # expect
---
resnet = models.resnet18(weights="DEFAULT")
resnet.fc = nn.Linear(512, 3)
train(resnet)
for x, y in test_loader:
    print(criterion(resnet(x), y))  # expect
---
def perceptron(sizes):
    parts = []
    for size in sizes:
        parts += [nn.LazyLinear(size), nn.Dropout(0.2)]
    return nn.Sequential(*parts)
built = perceptron([8, 8, 3])
train(built)
with torch.no_grad():
    print(built(torch.ones(2, 4)))  # expect
---
for _ in range(3):
    net(torch.randn(8, 4)).pow(2).mean().backward()
scores = net(torch.ones(2, 4))  # expect
---
picture = torch.load("picture.pt")
for _ in range(3):
    net(picture).pow(2).mean().backward()
print(net(picture))
---
from elsewhere import Base
class Inherits(Base):
    pass
print(Inherits().eval()(torch.ones(2, 4)))
---
class Overwrites(nn.Module):
    def __init__(self):
        self.hidden, self.drop, self.out = nn.Linear(4, 4), nn.Dropout(), nn.Linear(4, 3)
    def forward(self, x):
        hidden = self.hidden(x)
        out = self.drop(hidden)
        out = self.out(hidden)
        return out
unused = Overwrites()
train(unused)
for x, y in test_loader:
    print(criterion(unused(x), y))
---
class Stack(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Linear(4, 8), nn.Dropout())
        self.add_module("out", nn.Linear(8, 3))
stack = Stack()
train(stack)
for x, y in test_loader:
    print(criterion(stack(x), y))  # expect
---
class Heads(nn.Module):
    def __init__(self):
        self.heads = nn.ModuleDict([["noisy", nn.Dropout()], ["plain", nn.Linear(4, 3)]])
    def forward(self, x, head="noisy"):
        return self.heads[head](x)
heads = Heads()
train(heads)
for x, y in test_loader:
    print(criterion(heads(x, "plain"), y))
    print(criterion(heads(x), y))  # expect
---
import copy
train(net)
copy.deepcopy(net).eval()
for x, y in test_loader:
    print(criterion(net(x), y))  # expect
"""


@pytest.mark.parametrize("code", programs(EVAL_MODE, TORCH + NET))
def test_missing_eval_mode(code):
    expect("missing-eval-mode", code)


@pytest.mark.parametrize(
    ("ending", "loss", "wrong"),
    [
        ("x", "criterion", False),
        ("F.softmax(x, dim=1)", "criterion", True),
        ("x.softmax(-1)", "F.cross_entropy", True),
        ("F.log_softmax(x, dim=1)", "criterion", False),
        ("F.log_softmax(x, dim=1)", "F.nll_loss", False),
        ("F.softmax(x, dim=1)", "nn.NLLLoss()", True),
        ("torch.log(F.softmax(x, dim=1))", "nn.NLLLoss()", False),
        ("x", "F.nll_loss", True),
        ("torch.sigmoid(x).squeeze(1)", "nn.BCEWithLogitsLoss()", True),
        ("self.squash(x)", "F.binary_cross_entropy_with_logits", True),
        ("self.squash(x)", "nn.BCELoss()", False),
        ("x.view(-1)", "nn.BCELoss()", True),
        ("x.clamp(0, 1)", "nn.BCELoss()", False),
        ("1 / (1 + torch.exp(-x))", "nn.BCELoss()", False),
        ("self.out(F.softmax(x, dim=1))", "criterion", False),
        ("torch.sigmoid(x) * x", "criterion", False),
        ("F.softmax(x, dim=1) if self.flag else x", "criterion", False),
        ("unknown(x)", "nn.BCELoss()", False),
    ],
)
def test_logits_mismatch_in_a_module(ending, loss, wrong):
    code = f"""{TORCH}
class Net(nn.Module):
    def __init__(self):
        self.out, self.squash = nn.Linear(4, 3), nn.Sigmoid()
    def forward(self, x):
        x = self.out(x)
        return {ending}
for x, y in train_loader:
    loss = {loss}(Net()(x), y){"  # expect" if wrong else ""}
"""
    expect("logits-mismatch", code)


LOGITS = """
from collections import OrderedDict
net = nn.Sequential(OrderedDict([("out", nn.Linear(4, 3)), ("soft", nn.Softmax(1))]))
for x, y in train_loader:
    criterion(net(x), y)  # expect
for x, y in test_loader:
    criterion(net(x), y)
---
def loss_of(model, x, y):
    return criterion(torch.softmax(model(x), 1), y)  # expect
---
def loss_of(distances, weights, y):
    return criterion(torch.softmax(distances, 1).matmul(weights), y)
---
import tensorflow as tf
def loss_of(out, y):
    tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=out)
    return tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=tf.nn.softmax(out))  # expect
---
net = nn.Linear(4, 1)
for x, y in train_loader:
    nn.BCELoss()(torch.sigmoid(net(x)), y)
---
net = keras.Sequential([layers.Dense(8, activation="relu"), layers.Dense(3, activation="softmax")])
net.compile("adam", "sparse_categorical_crossentropy")
net.compile(loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True))
---
import os
os.environ["KERAS_BACKEND"] = "torch"
net = keras.Sequential([layers.Dense(3, activation="softmax")])
net.compile(loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True))  # expect
---
net = keras.Sequential()
net.add(layers.Dense(1))
net.compile(loss=keras.losses.BinaryCrossentropy(from_logits=True))
net.compile(loss="mse")
net.compile(loss="binary_crossentropy")  # expect
---
net = keras.Sequential([layers.Dense(3), layers.Activation("softmax")])
net.compile(loss=keras.losses.categorical_crossentropy)
net = keras.Sequential([layers.Dense(3), layers.Softmax()])
net.compile(loss="categorical_crossentropy")
net = keras.Sequential([layers.Dense(3, activation=chosen)])
net.compile(loss="categorical_crossentropy")
---
given = keras.Input((4,))
net = keras.Model(given, layers.Dense(1, "sigmoid")(layers.Dense(8)(given)))
net.compile(loss=keras.losses.BinaryCrossentropy(from_logits=True))
net = keras.Model(inputs=given, outputs=layers.Dense(3)(given))
net.compile(loss=keras.losses.CategoricalCrossentropy())  # expect
---
import tensorflow as tf
class Net(keras.Model):
    def __init__(self):
        self.out = layers.Dense(3, activation=tf.nn.relu)
    def call(self, x):
        return self.out(x)
Net().compile(loss=keras.losses.CategoricalCrossentropy())  # expect
---
net = keras.Sequential([layers.Dense(3)])
loss_of = keras.losses.SparseCategoricalCrossentropy()
for x, y in train_loader:
    loss = loss_of(y, net(x, training=True))  # expect
---
net = keras.Sequential()
if binary:
    net.add(layers.Dense(1, activation="sigmoid"))
else:
    net.add(layers.Dense(3))
net.compile(loss=keras.losses.CategoricalCrossentropy(from_logits=True))
---
net = nn.Linear(4, 3)
loss_of = nn.BCELoss() if binary else criterion
for x, y in train_loader:
    loss_of(net(x), y)  # expect
"""


@pytest.mark.parametrize("code", programs(LOGITS))
def test_logits_mismatch(code):
    expect("logits-mismatch", code)


RATES = """
torch.optim.Adam(net.parameters(), 0.1)  # expect
torch.optim.AdamW(net.parameters(), lr=0.05)
torch.optim.SGD(net.parameters(), lr=0.5)
torch.optim.Adadelta(net.parameters(), lr=1.0)
torch.optim.Adagrad(net.parameters(), lr=0.1)
torch.optim.Adagrad(net.parameters(), lr=0.6)
torch.optim.Adagrad(net.parameters(), lr=5)  # expect
torch.optim.Adam([torch.zeros(2, requires_grad=True)], lr=0.5)
---
settings = {"lr": 3e-1}
torch.optim.RMSprop(net.parameters(), **settings)  # expect
torch.optim.Adam([{"params": net.parameters(), "lr": 1}])  # expect
---
factor = torch.optim.Adam(net.parameters(), lr=1.0)
torch.optim.lr_scheduler.LambdaLR(factor, lambda step: step**-0.5 / 100)
---
keras.optimizers.Adam(0.1)  # expect
keras.optimizers.Nadam(learning_rate=0.002)
keras.optimizers.RMSprop(keras.optimizers.schedules.ExponentialDecay(0.5, 100, 0.9))  # expect
---
from sklearn.neural_network import MLPClassifier
MLPClassifier(learning_rate_init=0.2)  # expect
MLPClassifier(solver="sgd", learning_rate_init=0.2)
---
for rate in [0.001, 0.01, 0.1]:
    torch.optim.Adam(net.parameters(), lr=rate)
---
def make(model, rate):
    return torch.optim.Adam(model.parameters(), lr=rate)
make(0.002, 0.9)
---
warm = torch.optim.Adam(net.parameters(), lr=1.0)
for step in range(100):
    for group in warm.param_groups:
        group["lr"] = step / 1e5
    warm.step()
---
from transformers import AutoModel, Trainer, TrainingArguments
class Tagger(nn.Module):
    def __init__(self):
        self.body, self.head = AutoModel.from_pretrained("base"), nn.Linear(768, 2)
tagger = Tagger()
torch.optim.AdamW(tagger.parameters(), lr=0.02)  # expect
torch.optim.AdamW(tagger.head.parameters(), lr=0.02)
groups = [{"params": tagger.body.parameters(), "lr": 2e-5}, {"params": tagger.head.parameters()}]
torch.optim.AdamW(groups, 0.02)
settings = TrainingArguments("out", learning_rate=0.01)  # expect
Trainer(tagger, settings)
---
from transformers import AutoModel
body = AutoModel.from_pretrained("base")
for weight in body.encoder.parameters():
    weight.requires_grad = False
torch.optim.AdamW(body.parameters(), lr=0.02)
"""


@pytest.mark.parametrize("code", programs(RATES, TORCH + NET))
def test_high_learning_rate(code):
    expect("high-learning-rate", code)


TABLE = """\
df = pd.read_csv("data.csv")
X, y = df.drop(columns="y").values, df["y"].values
"""
LOOP = """
for x, y in DataLoader(first, shuffle=True):
    criterion(net(x), y).backward()
for x, y in DataLoader(second):
    print(criterion(net(x), y).item())
"""
ROWS = """
class Rows(Dataset):
    def __init__(self, X, y):
        self.X, self.y = torch.tensor(X), torch.tensor(y)
    def __len__(self):
        return len(self.X)
    def __getitem__(self, i):
        return self.X[i], self.y[i]
"""
LIGHTNING = """
import lightning as L
from lightning.pytorch.callbacks import EarlyStopping
class Lit(L.LightningModule):
    def __init__(self):
        self.net = Net()
    def forward(self, x):
        return self.net(x)
    def training_step(self, batch, index):
        x, y = batch
        return criterion(self(x), y)
    def validation_step(self, batch, index):
        x, y = batch
        self.log("val_loss", criterion(self(x), y)){mark}
    def test_step(self, batch, index):
        x, y = batch
        self.log("test_loss", criterion(self(x), y))
trainer, module = L.Trainer(callbacks=[EarlyStopping(monitor="val_loss")]), Lit()
"""
BEST_EPOCH = """
best = 0
for epoch in range(9):
    train(net)
    right = 0
    for x, y in {loader}:
        _, guess = torch.max(net(x).data, 1)
        right += (guess == y).sum().item(){mark}
    if right > best:
        best = right
        torch.save(net.state_dict(), "best.pt")
print(best)
"""
SCALED = "X = StandardScaler().fit_transform(X)  # expect\n"


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        (
            "fit-before-split",
            TABLE + SCALED + "first, second = random_split(TensorDataset(torch.tensor(X), y), [8, 2])" + LOOP,
        ),
        (
            "fit-before-split",
            TABLE + ROWS + SCALED + "first, second = random_split(Rows(X, y), [8, 2])" + LOOP,
        ),
        (
            "fit-before-split",
            TABLE
            + ROWS
            + SCALED
            + "a, b = train_test_split(range(len(X)))\nrows = Rows(X, y)\n"
            + "first, second = Subset(rows, a), Subset(rows, b)"
            + LOOP,
        ),
        (
            "fit-before-split",
            TABLE
            + LIGHTNING.format(mark="")
            + SCALED
            + "first, second = random_split(TensorDataset(X, y), [8, 2])\n"
            + "trainer.fit(module, DataLoader(first), DataLoader(second))\n",
        ),
        ("tuned-on-test", BEST_EPOCH.format(loader="test_loader", mark="  # expect")),
        (
            "tuned-on-test",
            "first, second = random_split(datasets.MNIST('.'), [8, 2])\ntrain_loader = DataLoader(first)"
            + BEST_EPOCH.format(loader="DataLoader(second)", mark=""),
        ),
        (
            "tuned-on-test",
            LIGHTNING.format(mark="  # expect")
            + "trainer.fit(module, train_loader, test_loader)\ntrainer.test(module, test_loader)\n",
        ),
        (
            "swapped-metric-arguments",
            "from sklearn.metrics import r2_score\nfor x, y in test_loader:\n"
            "    r2_score(net(x).detach().numpy(), y.numpy())  # expect\n",
        ),
    ],
)
def test_other_rules_see_through_training_loops(rule, code):
    expect(rule, TORCH + NET + code)
