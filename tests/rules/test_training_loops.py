"""The rules about what a training loop carries from pass to pass, each in several shapes."""

import pytest
from linting import expect, expect_in_project, findings
from networks import NET, TORCH, programs

HEAD = TORCH + NET + "import copy\nimport lightning as L\nX, Y = np.load('x.npy'), np.load('y.npy')\n"
LIGHTNING = """\
class Lit(L.LightningModule):
    def __init__(self):
        self.net = Net()
    def forward(self, x):
        return self.net(x)
    def training_step(self, batch, index):
        return criterion(self(batch[0]), batch[1])
    def validation_step(self, batch, index):
        out = self(batch[0])
        self.log("first", criterion(out, batch[1]))
        self.log_dict({"second": (out.argmax(1) == batch[1]).float().mean()})
    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())
"""
HELPERS = """\
def rows(index):
    return DataLoader(TensorDataset(torch.tensor(X[index]), torch.tensor(Y[index])), 16)
def fit(model, loader):
    step = torch.optim.Adam(model.parameters())
    for x, y in loader:
        step.zero_grad()
        criterion(model(x), y).backward()
        step.step()
def score(model, loader):
    right = total = 0
    for x, y in loader:
        right += (model(x).argmax(1) == y).sum().item()
        total += len(y)
    return 100 * right / total
def loss_on(model, loader):
    return np.mean([criterion(model(x), y).item() for x, y in loader])
dense = keras.Sequential([layers.Dense(1)])
"""

FOLDS = """
for number, (a, b) in enumerate(KFold().split(X)):
    fit(net, rows(a))  # expect
    print(score(net, rows(b)))
---
for a, b in KFold().split(X):
    model = Net()
    fit(model, rows(a))
---
for a, b in KFold().split(X):
    fit(copy.deepcopy(net), rows(a))
---
start = copy.deepcopy(net.state_dict())
for a, b in KFold().split(X):
    net.load_state_dict(start)
    fit(net, rows(a))
---
start = net.state_dict()
for a, b in KFold().split(X):
    net.load_state_dict(start)
    fit(net, rows(a))  # expect
---
loaded = keras.models.load_model("start.keras")
for a, b in KFold().split(X):
    loaded.fit(X[a], Y[a], epochs=3)  # expect
---
def reset(layer):
    if hasattr(layer, "reset_parameters"):
        layer.reset_parameters()
for a, b in KFold().split(X):
    net.apply(reset)
    fit(net, rows(a))
---
for a, b in KFold().split(X):
    for layer in net.children():
        layer.reset_parameters()
    fit(net, rows(a))
---
for a, b in KFold().split(X):
    dense.fit(X[a], Y[a], callbacks=[keras.callbacks.ModelCheckpoint("best.h5")])  # expect
    dense.load_weights("best.h5")
    print(dense.evaluate(X[b], Y[b]))
---
dense.save_weights("start.h5")
for a, b in KFold().split(X):
    dense.fit(X[a], Y[a])
    print(dense.evaluate(X[b], Y[b]))
    dense.load_weights("start.h5")
---
for a, b in KFold().split(X):
    keras.backend.clear_session()
    dense.compile("adam", "mse")
    dense.fit(X[a], Y[a], validation_data=(X[b], Y[b]))  # expect
---
for a, b in KFold().split(X):
    keras.models.clone_model(dense).fit(X[a], Y[a], epochs=2)
---
folds = list(KFold().split(X))
for number in range(5):
    a, b = folds[number]
    dense.fit(X[a], Y[a])  # expect
---
nets = [Net() for _ in range(5)]
for number, (a, b) in enumerate(KFold().split(X)):
    fit(nets[number], rows(a))
---
for number, (a, b) in enumerate(KFold().split(X)):
    if number != wanted:
        continue
    dense.fit(X[a], Y[a])
---
for a, b in KFold().split(X):
    dense.fit(X[a], Y[a])
    break
---
from sklearn.model_selection import TimeSeriesSplit
for a, b in TimeSeriesSplit().split(X):
    dense.fit(X[a], Y[a])
---
a, b = next(KFold().split(X))
for epoch in range(9):
    fit(net, rows(a))
    print(score(net, rows(b)))
---
df = pd.read_csv("folds.csv")
for fold in range(5):
    first, second = df[df["fold"] != fold], df[df["fold"] == fold]
    dense.fit(first[["a"]], first["y"])  # expect
    print(dense.evaluate(second[["a"]], second["y"]))
---
module = Lit()
for a, b in KFold().split(X):
    L.Trainer().fit(module, rows(a), rows(b))  # expect
---
from transformers import AutoModelForSequenceClassification, Trainer
pretrained = AutoModelForSequenceClassification.from_pretrained("base")
for a, b in KFold().split(X):
    Trainer(model=pretrained, train_dataset=rows(a)).train()  # expect
---
class Runner:
    def __init__(self):
        self.model = Net()
    def one_fold(self, a):
        fit(self.model, rows(a))
    def run(self):
        for a, b in KFold().split(X):
            self.one_fold(a)  # expect
Runner().run()
---
from elsewhere import renew
for a, b in KFold().split(X):
    renew(net)
    fit(net, rows(a))
---
for a, b in KFold().split(X):
    head = nn.Linear(3, 3)
    step = torch.optim.Adam(head.parameters())
    for x, y in rows(a):
        criterion(head(net(x)), y).backward()
        step.step()
---
from scikeras.wrappers import KerasClassifier
wrapper = KerasClassifier(build)
for a, b in KFold().split(X):
    wrapper.fit(X[a], Y[a], epochs=3)
"""

MONITORS = """
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser)  # expect
plateau.step(score(net, test_loader))
---
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, "max")  # expect
plateau.step(loss_on(net, test_loader))
---
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, mode="max")
plateau.step(score(net, test_loader))
val_loss = -loss_on(net, test_loader)
plateau.step(val_loss)
---
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, mode="min")  # expect
plateau.step(accuracy_score(Y, net(X).argmax(1)))
---
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser)  # expect
val_f1 = measure()
plateau.step(val_f1)
---
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser)  # expect
plateau.step(measures()["accuracy"])
---
keras.callbacks.EarlyStopping("val_accuracy", mode="min")  # expect
keras.callbacks.ReduceLROnPlateau(mode="max")  # expect
keras.callbacks.ModelCheckpoint("best.keras", monitor="val_loss", mode="max", save_best_only=True)  # expect
keras.callbacks.ModelCheckpoint("each.keras", monitor="val_loss", mode="max")
keras.callbacks.EarlyStopping("val_auc")
keras.callbacks.EarlyStopping("val_accuracy", mode=chosen)
---
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
callbacks = [
    EarlyStopping("second"),  # expect
    EarlyStopping("first"),
    ModelCheckpoint(monitor="first", mode="max"),  # expect
    ModelCheckpoint(monitor="val_dice_loss"),
    ModelCheckpoint(monitor="val_acc", save_top_k=-1),
    ModelCheckpoint(monitor="step", mode="max"),
]
L.Trainer(callbacks=callbacks).fit(Lit(), train_loader, test_loader)
---
class Plateau(Lit):
    def configure_optimizers(self):
        step = torch.optim.Adam(self.parameters())
        plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(step)  # expect
        return {"optimizer": step, "lr_scheduler": {"scheduler": plateau, "monitor": "second"}}
L.Trainer().fit(Plateau(), train_loader, test_loader)
---
from transformers import Seq2SeqTrainingArguments, TrainingArguments
Seq2SeqTrainingArguments("out", load_best_model_at_end=True, metric_for_best_model="wer")  # expect
TrainingArguments("out", metric_for_best_model="eval_loss", greater_is_better=True)  # expect
TrainingArguments("out", metric_for_best_model="wer", greater_is_better=False)
TrainingArguments("out", metric_for_best_model="f1")
"""

BATCH = "    for x, y in train_loader:\n        optimiser.step()\n"
SCHEDULES = f"""
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.1, epochs=9, steps_per_epoch=len(train_loader))
for epoch in range(9):
    train(net)
    schedule.step()  # expect
---
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.1, epochs=9, steps_per_epoch=len(train_loader))
for epoch in range(9):
{BATCH}        schedule.step()
---
from transformers import get_linear_schedule_with_warmup
schedule = get_linear_schedule_with_warmup(optimiser, 0, len(train_loader) * args.epochs)
for epoch in range(args.epochs):
{BATCH}    schedule.step()  # expect
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, args.epochs)
def one_epoch():
{BATCH}        schedule.step()  # expect
for epoch in range(1, args.epochs + 1):
    one_epoch()
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, args.epochs * args.steps)
for epoch in range(args.epochs):
{BATCH}        schedule.step()
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(train_loader))
for epoch in range(args.epochs):
{BATCH}    if epoch >= 10:
        schedule.step()  # expect
---
schedule = torch.optim.lr_scheduler.MultiStepLR(optimiser, [30, 60])
for epoch in range(90):
{BATCH}        schedule.step()  # expect
---
schedule = torch.optim.lr_scheduler.StepLR(optimiser, 1000)
gentle = torch.optim.lr_scheduler.StepLR(optimiser, 1, gamma=0.999)
at_once = torch.optim.lr_scheduler.MultiStepLR(optimiser, [0])
restarts = torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(optimiser, 90)
for epoch in range(90):
{BATCH}        schedule.step()
        gentle.step()
        at_once.step()
        restarts.step(epoch + 0.5)
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 90)
for epoch in range(90):
{BATCH}        if is_last():
            schedule.step()
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 90)
for epoch in range(90):
    optimiser.step()
    schedule.step()
---
short = keras.optimizers.schedules.CosineDecay(0.001, decay_steps=40)  # expect
long = keras.optimizers.schedules.CosineDecay(0.001, decay_steps=40 * len(X) // 32)
for schedule in (short, long):
    dense.compile(keras.optimizers.Adam(schedule), "mse")
    dense.fit(X, Y, epochs=40)
---
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 90)
for epoch in range(90):
{BATCH}        if isinstance(schedule, torch.optim.lr_scheduler.OneCycleLR):
            schedule.step()
---
class Cycles(Lit):
    def configure_optimizers(self):
        step, total = torch.optim.Adam(self.parameters()), self.trainer.estimated_stepping_batches
        wrong = torch.optim.lr_scheduler.OneCycleLR(step, 0.1, total_steps=total)  # expect
        right = torch.optim.lr_scheduler.OneCycleLR(step, 0.1, total_steps=total)
        fast = torch.optim.lr_scheduler.CosineAnnealingLR(step, self.trainer.max_epochs)  # expect
        return [step], [wrong, *({{"scheduler": each, "interval": "step"}} for each in (right, fast))]
L.Trainer(max_epochs=9).fit(Cycles(), train_loader)
"""

UPDATE = """\
        criterion(net(x), y).backward(){}
        optimiser.step()
"""
WRONG, RIGHT = UPDATE.format("  # expect"), UPDATE.format("")
EVALUATE = "def evaluate():\n    net.eval()\n    return score(net, test_loader)\n"
MODES = f"""
{EVALUATE}for epoch in range(9):
    for x, y in train_loader:
{WRONG}    print(evaluate())
---
{EVALUATE}for epoch in range(9):
    net.train()
    for index, (x, y) in enumerate(train_loader):
{WRONG}        if index % 100 == 0:
            print(evaluate())
---
{EVALUATE}for epoch in range(9):
    for x, y in train_loader:
{RIGHT}    print(evaluate())
    net.train()
---
{EVALUATE}print(evaluate())
for epoch in range(9):
    for x, y in train_loader:
{WRONG}---
{EVALUATE}for epoch in range(9):
    for x, y in train_loader:
{RIGHT}print(evaluate())
---
{EVALUATE}for epoch in range(9):
    net.train()
    for index, (x, y) in enumerate(train_loader):
        if index % 100 == 0:
            print(evaluate())
{WRONG}---
for attempt in range(9):
    model = Net()
    fit(model, train_loader)
    print(score(model.eval(), test_loader))
---
net.eval()
for epoch in range(9):
    for x, y in train_loader:
{RIGHT}---
{EVALUATE}for epoch in range(9):
    for x, y in test_loader:
        criterion(net(x), y).backward()
    print(evaluate())
---
{EVALUATE}from elsewhere import prepare
for epoch in range(9):
    prepare(net)
    for x, y in train_loader:
{RIGHT}    print(evaluate())
---
from transformers import AutoModelForSequenceClassification
encoder = AutoModelForSequenceClassification.from_pretrained("base").train()
optimiser = torch.optim.AdamW(encoder.parameters())
for epoch in range(9):
    for batch in torch.load("batches.pt"):
        encoder(**batch).loss.backward()  # expect
        optimiser.step()
    encoder.eval()
    print(encoder(**torch.load("check.pt")).logits)
---
for phase in ["train", "val"] * 3:
    net.train(phase == "train")
    for x, y in train_loader:
        loss = criterion(net(x), y)
        if phase == "train":
            loss.backward()
            optimiser.step()
"""

BEST = """\
best = 0
for epoch in range(9):
    train(net)
    now = score(net, test_loader)
    if now > best:
        best, kept = now, {}
{}
---
"""
RESTORE = "net.load_state_dict(kept)"
STATES = (
    BEST.format("net.state_dict().copy()  # expect", RESTORE)
    + BEST.format("dict(net.state_dict())  # expect", RESTORE)
    + BEST.format("{k: v.detach() for k, v in net.state_dict().items()}  # expect", RESTORE)
    + BEST.format("{'net': net.state_dict(), 'epoch': epoch}  # expect", "torch.save(kept, 'best.pt')")
    + BEST.format("net.state_dict()  # expect", "Net().load_state_dict(kept)")
    + BEST.format("copy.deepcopy(net.state_dict())", RESTORE)
    + BEST.format("copy.deepcopy({'net': net.state_dict()})", "torch.save(kept, 'best.pt')")
    + BEST.format("{k: v.cpu().clone() for k, v in net.state_dict().items()}", RESTORE)
    + BEST.format("net.state_dict()", "        torch.save(kept, 'best.pt')")
    + "kept = net.state_dict()\n"
    + BEST.format("copy.deepcopy(net.state_dict())", RESTORE)
    + """\
class Stopper:
    def __init__(self):
        self.best, self.state, self.waited = None, None, 0
    def __call__(self, loss, model):
        if self.best is None or loss < self.best:
            self.best, self.state = loss, model.state_dict()  # expect
            return False
        self.waited += 1
        if self.waited > 3:
            model.load_state_dict(self.state)
            return True
stop = Stopper()
for epoch in range(9):
    train(net)
    if stop(loss_on(net, test_loader), net):
        break
---
start = net.state_dict()  # expect
for attempt in range(3):
    net.load_state_dict(start)
    train(net)
---
for epoch in range(9):
    train(net)
    last = {"net": net.state_dict()}
torch.save(last, "last.pt")
---
history = []
for epoch in range(9):
    train(net)
    history.append(net.state_dict())  # expect
net.load_state_dict(history[chosen])
---
target = Net()
for epoch in range(9):
    train(net)
    if epoch > 2:
        target.load_state_dict(net.state_dict())
"""
)

SAMPLER = "from torch.utils.data.distributed import DistributedSampler\nrecords = datasets.MNIST('.')\n"
SAMPLERS = """
sampler = DistributedSampler(records) if args.distributed else None  # expect
loader = DataLoader(records, 8, sampler=sampler)
for epoch in range(9):
    for index, (x, y) in enumerate(loader):
        criterion(net(x), y).backward()
---
first = DistributedSampler(records, shuffle=True)  # expect
second = DistributedSampler(records)
loader, other = DataLoader(records, sampler=first), DataLoader(records, sampler=second)
for epoch in range(9):
    second.set_epoch(epoch)
    fit(net, loader)
---
loader = DataLoader(records, sampler=DistributedSampler(records))
for epoch in range(9):
    train(net)
    print(score(net, loader))
---
fit(net, DataLoader(records, sampler=DistributedSampler(records)))
---
for epoch in range(9):
    fit(net, DataLoader(records, sampler=DistributedSampler(records, seed=epoch)))
---
from accelerate import Accelerator
loader = Accelerator().prepare(DataLoader(records, sampler=DistributedSampler(records)))
for epoch in range(9):
    fit(net, loader)
"""


def cases(rule, text, head=""):
    found = programs(text, HEAD + LIGHTNING + HELPERS + head)
    return [pytest.param(rule, code, id=f"{rule}-{number}") for number, code in enumerate(found)]


@pytest.mark.parametrize(
    ("rule", "code"),
    cases("model-reused-across-folds", FOLDS)
    + cases("wrong-monitor-direction", MONITORS)
    + cases("scheduler-step-unit", SCHEDULES)
    + cases("missing-train-mode", MODES)
    + cases("best-weights-not-copied", STATES)
    + cases("missing-set-epoch", SAMPLERS, SAMPLER),
)
def test_the_marked_lines_are_reported(rule, code):
    expect(rule, code)


def test_a_measure_that_is_known_by_its_name_alone_gives_a_warning():
    code = "import lightning as L\nL.pytorch.callbacks.EarlyStopping('val_acc')\n"
    [finding] = findings("wrong-monitor-direction", code)
    assert (finding.severity, finding.confidence) == ("warning", "medium")


def test_weights_keep_their_training_in_the_script_that_loads_them(tmp_path):
    data = (
        TORCH + NET + "df = pd.read_csv('rows.csv')\nX, y = torch.tensor(df[['a']].values), df['y'].values\n"
    )
    files = {
        "train.py": data
        + "criterion(net(X), y).backward()\ntorch.optim.SGD(net.parameters()).step()\n"
        + "torch.save(net.state_dict(), 'net.pt')\n",
        "judge.py": data
        + "_, X_test, _, y_test = train_test_split(X, y)\nnet.load_state_dict(torch.load('net.pt'))\n"
        + "print(accuracy_score(y_test, net(X_test).argmax(1)))  # expect\n",
    }
    expect_in_project("train-test-overlap", tmp_path, files)


def test_lightning_clears_the_gradients_itself():
    loop = "for attempt in range(3):\n    L.Trainer().fit(Lit(), train_loader)\n"
    expect("missing-zero-grad", HEAD + LIGHTNING + loop)
