"""Datasets, loaders and transforms. A rule reports exactly the lines marked `# expect`."""

from textwrap import dedent

import pytest
from linting import expect, expected_lines, findings

TORCH = """
import copy, cv2, glob, os, torch
import albumentations as A
import numpy as np
import pandas as pd
from PIL import Image
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from torch import nn
from torch.utils.data import DataLoader, Dataset, Subset, SubsetRandomSampler, TensorDataset, random_split
from torchvision import datasets, transforms as T
net = nn.Sequential(nn.Flatten(), nn.Linear(784, 10))
opt = torch.optim.Adam(net.parameters())
plain = T.Compose([T.Resize(28), T.ToTensor()])
jitter = T.Compose([T.RandomCrop(28, padding=2), T.ToTensor()])
centring = T.Compose([T.ToTensor(), T.Normalize([0.5], [0.5])])
class Photos(Dataset):
    def __init__(self, frame, transform=None):
        self.frame, self.transform = frame, transform
    def __getitem__(self, i):
        photo = Image.open(os.path.join("photos", self.frame.iloc[i, 0])).convert("RGB")
        if self.transform:
            photo = self.transform(photo)
        return photo, self.frame.iloc[i, 1]
def learn(loader):
    for x, y in loader:
        opt.zero_grad()
        nn.functional.cross_entropy(net(x), y).backward()
        opt.step()
def judge(loader):
    right = 0
    for x, y in loader:
        right += (net(x).argmax(1) == y).sum().item()
    print(right)
"""
KERAS = """
import cv2, glob, keras
import numpy as np
import pandas as pd
import tensorflow as tf
from keras import layers
from sklearn.metrics import accuracy_score
from tensorflow.keras.preprocessing.image import ImageDataGenerator, img_to_array, load_img
net = keras.Sequential([layers.Flatten(), layers.Dense(5, activation="softmax")])
pairs = tf.data.Dataset.from_tensor_slices((np.load("x.npy"), np.load("y.npy")))
read = keras.utils.image_dataset_from_directory
"""


def cases(start, text):
    parts = [part.partition("\n") for part in dedent(text).split("\n## ")[1:]]
    return [pytest.param(f"{start}{code}\n", id=name) for name, _, code in parts]


def check(rule, code):
    assert sorted({each.location.region.line for each in findings(rule, code)}) == expected_lines(code)


@pytest.mark.parametrize(
    "code",
    cases(
        TORCH,
        """
        ## a validation loader over the training subset
        fit_part, check_part = random_split(datasets.ImageFolder("leaves", plain), [0.8, 0.2])
        val_loader = DataLoader(fit_part)
        learn(DataLoader(fit_part, shuffle=True))
        judge(val_loader)  # expect
        ## the training score beside the test score
        train_loader = DataLoader(datasets.MNIST("d", transform=plain), shuffle=True)
        test_loader = DataLoader(datasets.MNIST("d", train=False, transform=plain))
        def test(loader):
            judge(loader)
        learn(train_loader)
        test(train_loader)
        test(test_loader)
        ## a test that is handed the training loader
        train_loader = DataLoader(datasets.MNIST("d", transform=plain), shuffle=True)
        test_loader = DataLoader(datasets.MNIST("d", train=False, transform=plain))
        def test(loader):
            judge(loader)
        learn(train_loader)
        test(train_loader)  # expect
        ## a test that is told which nodes to score
        x, y, fit_nodes, held_nodes = load_graph()
        def test(nodes):
            print((net(x).argmax(1)[nodes] == y[nodes]).sum())
        nn.functional.nll_loss(net(x)[fit_nodes], y[fit_nodes]).backward()
        test(fit_nodes)
        test(held_nodes)
        ## slices of one shuffled batch
        x, y = next(iter(DataLoader(datasets.MNIST("d", transform=plain), 60000, shuffle=True)))
        learn([(x[:50000], y[:50000])])
        judge([(x[50000:], y[50000:])])
        ## a test of the training set and of unknown ones
        train_loader = DataLoader(datasets.MNIST("d", transform=plain))
        test_rows = np.load("test.npy")
        def test(loader):
            judge(loader)
        learn(train_loader)
        test(train_loader)
        test(other_loader())
        ## the default split
        train_set, test_set = datasets.SVHN("d", transform=jitter), datasets.SVHN("d", transform=plain)
        learn(DataLoader(train_set))
        judge(DataLoader(test_set))  # expect
        ## one folder twice
        loaders = {"train": DataLoader(datasets.ImageFolder("a", jitter))}
        test_loader = DataLoader(datasets.ImageFolder("./a/", plain))
        learn(loaders["train"])
        judge(test_loader)  # expect
        ## one frame twice
        first, second = train_test_split(pd.read_csv("photos.csv"))
        val_loader = DataLoader(Photos(first, plain))
        learn(DataLoader(Photos(first, jitter)))
        judge(val_loader)  # expect
        ## tensors
        rows = TensorDataset(torch.load("x.pt"), torch.load("y.pt"))
        train_loader, test_loader = DataLoader(rows, shuffle=True), DataLoader(rows)
        learn(train_loader)
        judge(test_loader)  # expect
        ## two samplers
        rows = datasets.MNIST("d", transform=plain)
        order = list(range(len(rows)))
        np.random.shuffle(order)
        cut = int(0.2 * len(rows))
        val_loader = DataLoader(datasets.MNIST("d"), sampler=SubsetRandomSampler(order[:cut]))
        learn(DataLoader(rows, sampler=SubsetRandomSampler(order[cut:])))
        judge(val_loader)
        ## a sampler only for validation
        rows = datasets.MNIST("d", transform=plain)
        order = torch.randperm(len(rows))
        val_loader = DataLoader(rows, sampler=SubsetRandomSampler(order[:1000]))
        learn(DataLoader(rows))
        judge(val_loader)  # expect
        ## two draws
        fit_part, _ = random_split(datasets.CIFAR10("d", transform=jitter), [45000, 5000])
        _, check_part = random_split(datasets.CIFAR10("d", transform=plain), [45000, 5000])
        learn(DataLoader(fit_part))
        judge(DataLoader(check_part))  # expect
        ## two draws after the same seed
        torch.manual_seed(0)
        fit_part, _ = random_split(datasets.CIFAR10("d", transform=jitter), [45000, 5000])
        torch.manual_seed(0)
        _, check_part = random_split(datasets.CIFAR10("d", transform=plain), [45000, 5000])
        learn(DataLoader(fit_part))
        judge(DataLoader(check_part))
        ## an offset that the class adds
        class Window(Dataset):
            def __init__(self, x, y, start):
                self.x, self.y, self.start = x, y, start
            def __getitem__(self, i):
                return self.x[i + self.start], self.y[i + self.start]
        x, y = np.load("x.npy"), np.load("y.npy")
        test_loader = DataLoader(Window(x, y, 9000))
        learn(DataLoader(Window(x, y, 0)))
        judge(test_loader)
        ## a file that the class reads
        class Rows(Dataset):
            def __init__(self, path):
                table = pd.read_csv(path)
                self.x, self.y = table.drop(columns="y").values, table["y"].values
            def __getitem__(self, i):
                return self.x[i], self.y[i]
        test_loader = DataLoader(Rows("train.csv"))
        learn(DataLoader(Rows("train.csv")))
        judge(test_loader)  # expect
        ## ranges that overlap
        rows = datasets.ImageFolder("a", plain)
        learn(DataLoader(Subset(rows, range(int(0.9 * len(rows))))))
        judge(DataLoader(Subset(rows, range(int(0.8 * len(rows)), len(rows)))))  # expect
        ## ranges that meet
        rows = datasets.ImageFolder("a", plain)
        val_set = Subset(rows, range(int(0.8 * len(rows)), len(rows)))
        learn(DataLoader(Subset(rows, range(int(0.8 * len(rows))))))
        judge(DataLoader(val_set))
        ## the dataset behind a subset
        first, second = random_split(datasets.ImageFolder("a", plain), [0.8, 0.2])
        learn(DataLoader(first.dataset))
        judge(DataLoader(second))  # expect
        ## for want of a validation set
        rows = datasets.ImageFolder("a", plain)
        val_set = datasets.ImageFolder("b", plain) if os.path.exists("b") else rows
        val_loader = DataLoader(val_set)
        learn(DataLoader(rows))
        judge(val_loader)
        ## a second loader for the training score
        rows = datasets.MNIST("d", transform=plain)
        train_eval_loader = DataLoader(rows)
        learn(DataLoader(rows, shuffle=True))
        judge(train_eval_loader)
        ## other contents
        train_set, val_set = datasets.CIFAR10("d", transform=plain), datasets.CIFAR10("d", transform=plain)
        train_set.data, val_set.data = train_set.data[:45000], val_set.data[45000:]
        val_loader = DataLoader(val_set)
        learn(DataLoader(train_set))
        judge(val_loader)
        ## a graph with its mask
        from torch_geometric.datasets import Planetoid
        graph = Planetoid("d", "Cora")[0]
        nn.functional.nll_loss(net(graph.x)[graph.train_mask], graph.y[graph.train_mask]).backward()
        print((net(graph.x).argmax(1)[graph.test_mask] == graph.y[graph.test_mask]).sum())
        """,
    )
    + cases(
        KERAS,
        """
        ## a seed does not stop the reshuffling
        mixed = pairs.shuffle(1000, seed=1)
        net.fit(mixed.skip(200).batch(8))
        print(net.evaluate(mixed.take(200).batch(8)))  # expect
        ## shuffled once
        mixed = pairs.shuffle(1000, reshuffle_each_iteration=False)
        net.fit(mixed.take(800), validation_data=mixed.skip(800))
        ## shuffled after the split
        net.fit(pairs.take(800).shuffle(800), validation_data=pairs.skip(800))
        ## validation and test rows that mix only with each other
        rest = pairs.skip(800).shuffle(200)
        net.fit(pairs.take(800), validation_data=rest.take(100))
        print(net.evaluate(rest.skip(100)))
        ## batches of a folder
        everything = read("leaves")
        net.fit(everything.take(70), validation_data=everything.skip(70))  # expect
        ## two seeds
        first = read("leaves", validation_split=0.2, subset="training", seed=1)
        second = read("leaves", validation_split=0.2, subset="validation", seed=2)
        net.fit(first, validation_data=second)  # expect
        ## one seed
        first = read("leaves", validation_split=0.2, subset="training", seed=1)
        second = read("leaves", validation_split=0.2, subset="validation", seed=1)
        net.fit(first, validation_data=second)
        ## a generator splits before it shuffles
        maker = ImageDataGenerator(validation_split=0.2)
        val_flow = maker.flow_from_directory("leaves", subset="validation", shuffle=False)
        net.fit(maker.flow_from_directory("leaves", subset="training"), validation_data=val_flow)
        ## the wrong dataset is cached
        train_ds, val_ds = read("leaves", validation_split=0.2, subset="both", seed=1)
        val_ds = train_ds.cache().prefetch(2)
        net.fit(train_ds, validation_data=val_ds)  # expect
        """,
    )
    + cases(
        "from datasets import load_dataset\nfrom transformers import Trainer\nraw = load_dataset('imdb')\n",
        """
        ## a trainer that evaluates its training set
        trainer = Trainer(model, train_dataset=raw["train"], eval_dataset=raw["train"].select(range(99)))
        trainer.train()
        print(trainer.evaluate())  # expect
        ## a trainer that is asked for its training score
        trainer = Trainer(model, train_dataset=raw["train"], eval_dataset=raw["test"])
        trainer.train()
        print(trainer.evaluate(raw["train"]), trainer.evaluate())
        """,
    ),
)
def test_training_rows_that_are_presented_as_held_out(code):
    check("train-test-overlap", code)


@pytest.mark.parametrize(
    "code",
    cases(
        TORCH,
        """
        ## the test set has the training transform
        learn(DataLoader(datasets.CIFAR10("d", transform=jitter)))
        held = datasets.CIFAR10("d", train=False, transform=jitter)  # expect
        judge(DataLoader(held))
        ## only the training score
        loader = DataLoader(datasets.CIFAR10("d", transform=jitter))
        learn(loader)
        judge(loader)
        ## a class of the user's
        first, second = train_test_split(pd.read_csv("photos.csv"))
        learn(DataLoader(Photos(first, jitter)))
        held = Photos(second, jitter)  # expect
        judge(DataLoader(held))
        ## a class of the user's, split afterwards
        photos = Photos(pd.read_csv("photos.csv"), jitter)  # expect
        first, second = random_split(photos, [0.8, 0.2])
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## the shared dataset is made plain
        first, second = random_split(Photos(pd.read_csv("photos.csv"), jitter), [0.8, 0.2])
        second.dataset.transform = plain
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## the shared dataset is made random
        first, second = random_split(datasets.ImageFolder("a", plain), [0.8, 0.2])
        first.dataset.transform = jitter  # expect
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## a subset has no transform of its own
        first, second = random_split(datasets.ImageFolder("a", jitter), [0.8, 0.2])  # expect
        second.transform = plain
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## a deep copy has
        first, second = random_split(datasets.ImageFolder("a", plain), [0.8, 0.2])
        first = copy.deepcopy(first)
        first.dataset.transform = jitter
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## a subset is given another dataset
        photos = datasets.ImageFolder("a", jitter)
        first, second = random_split(photos, [0.8, 0.2])
        second.dataset = datasets.ImageFolder("a", plain)
        learn(DataLoader(first))
        judge(DataLoader(second))
        ## a wrapper for each side
        class With(Dataset):
            def __init__(self, rows, transform):
                self.rows, self.transform = rows, transform
            def __getitem__(self, i):
                x, y = self.rows[i]
                return self.transform(x), y
        first, second = random_split(datasets.ImageFolder("a"), [0.8, 0.2])
        learn(DataLoader(With(first, jitter)))
        judge(DataLoader(With(second, plain)))
        judge(DataLoader(With(second, jitter)))  # expect
        ## albumentations
        class Scans(Dataset):
            def __init__(self, paths, labels, change):
                self.paths, self.labels, self.change = paths, labels, change
            def __getitem__(self, i):
                return self.change(image=cv2.imread(self.paths[i]))["image"], self.labels[i]
        a, b, c, d = train_test_split(glob.glob("*.png"), np.load("y.npy"))
        change = A.Compose([A.HorizontalFlip(p=0.5), A.Normalize()])
        learn(DataLoader(Scans(a, c, change)))
        judge(DataLoader(Scans(b, d, change)))  # expect
        ## a mode that is not known
        class Moody(Photos):
            def __getitem__(self, i):
                photo, label = super().__getitem__(i)
                return jitter(photo) if is_learning(self) else plain(photo), label
        first, second = train_test_split(pd.read_csv("photos.csv"))
        learn(DataLoader(Moody(first)))
        judge(DataLoader(Moody(second)))
        ## both splits of a dataset from the hub
        from datasets import load_dataset
        from transformers import Trainer
        def prepare(batch):
            batch["pixels"] = [jitter(each.convert("RGB")) for each in batch["image"]]
            return batch
        food = load_dataset("food101", split="train").train_test_split(0.2)
        food = food.with_transform(prepare)  # expect
        trainer = Trainer(net, train_dataset=food["train"], eval_dataset=food["test"])
        trainer.train()
        print(trainer.evaluate())
        ## a data module
        import lightning
        class Leaves(lightning.LightningDataModule):
            def setup(self, stage):
                leaves = datasets.ImageFolder("a", transform=jitter)  # expect
                self.first, self.second = random_split(leaves, [0.9, 0.1])
            def train_dataloader(self):
                return DataLoader(self.first, shuffle=True)
            def val_dataloader(self):
                return DataLoader(self.second)
        class Model(lightning.LightningModule):
            def training_step(self, batch, index):
                return nn.functional.cross_entropy(net(batch[0]), batch[1])
            def validation_step(self, batch, index):
                self.log("val_loss", nn.functional.cross_entropy(net(batch[0]), batch[1]))
        lightning.Trainer().fit(Model(), Leaves())
        ## one loop for both phases
        sets = {part: datasets.ImageFolder(f"a/{part}", jitter) for part in ["train", "val"]}  # expect
        loaders = {part: DataLoader(sets[part], shuffle=True) for part in ["train", "val"]}
        for epoch in range(9):
            for phase in ["train", "val"]:
                for x, y in loaders[phase]:
                    with torch.set_grad_enabled(phase == "train"):
                        loss = nn.functional.cross_entropy(net(x), y)
                        if phase == "train":
                            loss.backward()
                    print(loss)
        ## only a test
        saved = torch.load("net.pt")
        held = datasets.ImageFolder("a/test", jitter)  # expect
        saved.eval()
        print(sum((saved(x).argmax(1) == y).sum() for x, y in DataLoader(held)))
        ## a flip that always happens
        learn(DataLoader(datasets.MNIST("d", transform=plain)))
        flipped = T.Compose([T.RandomHorizontalFlip(p=1), T.ToTensor()])
        judge(DataLoader(datasets.MNIST("d", train=False, transform=flipped)))
        ## several passes are averaged
        learn(DataLoader(datasets.MNIST("d", transform=jitter)))
        held = datasets.MNIST("d", train=False, transform=jitter)
        total = 0
        for view in range(8):
            total = total + torch.cat([net(x) for x, _ in DataLoader(held)])
        print(accuracy_score(held.targets, total.argmax(1)))
        ## several views in each item
        learn(DataLoader(datasets.MNIST("d", transform=jitter)))
        views = T.Lambda(lambda photo: torch.stack([jitter(photo) for _ in range(4)]))
        judge(DataLoader(datasets.MNIST("d", train=False, transform=views)))
        """,
    )
    + cases(
        KERAS,
        """
        ## layers in the network
        inside = keras.Sequential([layers.RandomFlip(), layers.Flatten(), layers.Dense(5)])
        inside.fit(read("a/train"), validation_data=read("a/val"))
        ## layers in the pipeline
        flips = keras.Sequential([layers.RandomFlip(), layers.RandomRotation(0.1)])
        first = read("a/train").map(lambda x, y: (flips(x, training=True), y))
        second = read("a/val").map(lambda x, y: (flips(x, training=True), y))  # expect
        third = read("a/test").map(lambda x, y: (flips(x, training=False), y))
        net.fit(first, validation_data=second)
        print(net.evaluate(third))
        ## mapped before the split
        changed = pairs.map(lambda x, y: (tf.image.random_flip_left_right(x), y))  # expect
        net.fit(changed.take(800), validation_data=changed.skip(800))
        ## one generator for two folders
        maker = ImageDataGenerator(rescale=1 / 255, zoom_range=0.2)
        net.fit(maker.flow_from_directory("a/train"))
        held = maker.flow_from_directory("a/test")  # expect
        print(net.evaluate(held))
        ## arrays through a generator
        (x, y), (u, v) = keras.datasets.mnist.load_data()
        maker = ImageDataGenerator(rotation_range=10)
        net.fit(maker.flow(x, y), validation_data=maker.flow(u, v))  # expect
        ## a generator that only scales
        maker = ImageDataGenerator(rescale=1 / 255, horizontal_flip=False, rotation_range=0)
        net.fit(maker.flow_from_directory("a/train"), validation_data=maker.flow_from_directory("a/test"))
        ## several predictions are averaged
        maker = ImageDataGenerator(zoom_range=0.2)
        net.fit(maker.flow_from_directory("a/train"))
        held = maker.flow_from_directory("a/test", shuffle=False)
        views = [net.predict(held) for _ in range(10)]
        print(accuracy_score(held.classes, np.mean(views, axis=0).argmax(1)))
        """,
    ),
)
def test_augmentation_of_held_out_rows(code):
    check("augmented-evaluation", code)


@pytest.mark.parametrize(
    "code",
    cases(
        TORCH,
        """
        ## after the conversion of a built-in set
        for x, y in DataLoader(datasets.MNIST("d", transform=T.ToTensor())):
            net(x.float() / 255)  # expect
        ## the stored pixels are bytes
        net(datasets.MNIST("d", transform=T.ToTensor()).data.float() / 255)
        ## the conversion leaves floats alone
        net(T.ToTensor()(np.array(Image.open("a.jpg")) / 255))
        net(T.ToTensor()(cv2.imread("a.jpg").astype("float32")) / 255)
        net(T.PILToTensor()(Image.open("a.jpg")) / 255)
        ## a function in the transform
        steps = T.Compose([T.ToTensor(), T.Lambda(lambda x: x / 255)])  # expect
        learn(DataLoader(Photos(pd.read_csv("photos.csv"), steps)))
        ## in the network
        class Net(nn.Module):
            def forward(self, x):
                return net(x / 255.0)  # expect
        for x, y in DataLoader(datasets.MNIST("d", transform=plain)):
            Net()(x)
        ## before albumentations
        photo = cv2.cvtColor(cv2.imread("a.jpg"), cv2.COLOR_BGR2RGB) / 255  # expect
        net(A.Compose([A.Resize(8, 8), A.Normalize()])(image=photo)["image"])
        ## there and back
        photo = plain(Image.open("a.jpg"))
        net((photo * 255).numpy().astype("uint8") / 255)
        net(plain(T.ToPILImage()(photo)))
        ## each channel in turn
        photo = cv2.imread("a.jpg").astype("float32")
        photo[:, :, 0] = photo[:, :, 0] / 255
        photo[:, :, 1] = photo[:, :, 1] / 255
        ## only if they are not scaled yet
        photo = cv2.imread("a.jpg") / 255
        net(photo / 255 if photo.max() > 1 else photo)
        if photo.dtype == np.uint8:
            net(photo / 255)
        if np.max(photo) > 1.0 and input():
            net(photo / 255)
        ## first under a flag
        import options
        photo = cv2.imread("a.jpg")
        if options.scale:
            photo = photo / 255
        net(photo / 255)  # expect
        ## under a flag, or else later
        import options
        photo = cv2.imread("a.jpg")
        if options.scale:
            photo = photo / 255
        if not options.scale:
            photo = photo / 255
        net(photo)
        ## there and back under one flag
        import options
        photo = cv2.imread("a.jpg")
        if options.scale:
            photo = photo / 255
        if options.scale:
            photo = photo * 255
        net(photo / 255)
        ## first under a test of the values
        import options
        photo = cv2.imread("a.jpg")
        if photo.max() > 255:
            photo /= 255
        net(photo / 255)
        other = cv2.imread("b.jpg")
        if options.is_deep(other):
            other = other / 255
        net(other / 255)
        ## a squared error
        print((cv2.imread("a.jpg") - cv2.imread("b.jpg")) ** 2 / 255 / 255)
        """,
    )
    + cases(
        KERAS,
        """
        ## twice by hand
        (x, y), _ = keras.datasets.mnist.load_data()
        x = x.astype("float32") / 255
        x = x.reshape(-1, 28, 28, 1)
        x /= 255  # expect
        net.fit(x, y)
        ## by hand and by a generator
        x = np.array([cv2.resize(cv2.imread(path), (8, 8)) for path in glob.glob("*.jpg")]) / 255  # expect
        net.fit(ImageDataGenerator(rescale=1 / 255).flow(x, np.load("y.npy")))
        ## by the pipeline and by a layer
        scaled = read("a").map(lambda x, y: (tf.cast(x, tf.float32) / 255.0, y))  # expect
        keras.Sequential([layers.RandomFlip(), layers.Rescaling(1 / 255), layers.Dense(2)]).fit(scaled)
        ## only by a layer
        keras.Sequential([layers.Rescaling(1 / 255), layers.Dense(2)]).fit(read("a"))
        ## a layer before a network that scales
        inputs = keras.Input((8, 8, 3))
        x = layers.Rescaling(1 / 255)(inputs)  # expect
        keras.Model(inputs, keras.applications.MobileNetV3Small(include_top=False)(x))
        ## the same in a row
        scaling = layers.Rescaling(1 / 255)  # expect
        row = keras.Sequential([keras.Input((8, 8, 3)), scaling, keras.applications.EfficientNetB3()])
        row.compile("adam", "categorical_crossentropy")
        ## a lambda before a network that scales
        scaling = layers.Lambda(lambda x: x / 255)  # expect
        keras.Sequential([scaling, keras.applications.ConvNeXtTiny()]).compile("adam", "binary_crossentropy")
        ## added layer by layer
        (x, y), _ = keras.datasets.cifar10.load_data()
        x = x * (1 / 255)  # expect
        row = keras.Sequential()
        row.add(layers.Rescaling(scale=1.0 / 255))
        row.add(layers.Dense(2))
        row.fit(x, y, validation_split=0.1)
        ## a network that does not scale
        flow = ImageDataGenerator(rescale=1 / 255).flow_from_directory("a")
        keras.Sequential([keras.applications.MobileNetV2(), layers.Dense(2)]).fit(flow)
        ## built on the input of the base
        flow = ImageDataGenerator(rescale=1 / 255).flow_from_directory("a")  # expect
        base = keras.applications.EfficientNetV2S(include_top=False)
        keras.Model(inputs=base.input, outputs=layers.Dense(2)(base.output)).fit(flow)
        ## a function in the model
        flow = ImageDataGenerator(rescale=1 / 255).flow_from_directory("a")  # expect
        inputs = keras.Input((8, 8, 3))
        x = keras.applications.xception.preprocess_input(keras.Sequential([layers.RandomFlip()])(inputs))
        keras.Model(inputs, keras.applications.Xception()(x)).fit(flow)
        ## a function beside the setting
        from keras.applications.mobilenet_v2 import preprocess_input
        maker = ImageDataGenerator(rescale=1 / 255, preprocessing_function=preprocess_input)  # expect
        net.fit(maker.flow_from_directory("a"))
        ## a function that does nothing
        from keras.applications.efficientnet import preprocess_input
        net.predict(preprocess_input(img_to_array(load_img("a.jpg"))) / 255)
        ## a base used as it is
        photo = np.expand_dims(img_to_array(load_img("a.jpg")), 0) / 255  # expect
        keras.applications.EfficientNetB0().predict(photo)
        ## a conversion of bytes
        def load(path, label):
            photo = tf.image.convert_image_dtype(tf.io.decode_jpeg(tf.io.read_file(path)), tf.float32)
            return tf.image.resize(photo, (8, 8)) / 255, label  # expect
        net.fit(pairs.map(load))
        ## a conversion of floats
        def load(path, label):
            photo = tf.image.resize(tf.io.decode_jpeg(tf.io.read_file(path)), (8, 8))
            return tf.image.convert_image_dtype(photo, tf.float32) / 255, label
        net.fit(pairs.map(load))
        ## a resize that scales
        from skimage.transform import resize
        net.predict(resize(cv2.imread("a.jpg"), (8, 8)) / 255)  # expect
        net.predict(resize(cv2.imread("a.jpg"), (8, 8), preserve_range=True) / 255)
        """,
    ),
)
def test_pixels_that_are_divided_twice(code):
    check("double-rescale", code)


@pytest.mark.parametrize(
    "code",
    cases(
        TORCH,
        """
        ## only the training set is centred
        first, second = train_test_split(pd.read_csv("photos.csv"))
        learn(DataLoader(Photos(first, centring)))
        for x, y in DataLoader(Photos(second, plain)):
            net(x)  # expect
        ## divided by hand
        learn(DataLoader(datasets.MNIST("d", transform=jitter)))
        net(torch.tensor(np.array(Image.open("a.png"))) / 255)
        ## centred by hand
        learn(DataLoader(datasets.MNIST("d", transform=centring)))
        net((plain(Image.open("a.png")) - 0.5) / 0.5)
        ## an unknown transform
        from elsewhere import prepare
        learn(DataLoader(datasets.MNIST("d", transform=centring)))
        judge(DataLoader(datasets.MNIST("d", train=False, transform=prepare)))
        """,
    )
    + cases(
        KERAS,
        """
        ## a new photo
        net.fit(ImageDataGenerator(rescale=1 / 255).flow_from_directory("a"))
        photo = np.expand_dims(img_to_array(load_img("a.jpg")), axis=0)
        net.predict(photo)  # expect
        net.predict(photo / 255.0)
        ## only one dataset is mapped
        scaling = layers.Rescaling(1 / 255)
        net.fit(read("a/train").map(lambda x, y: (scaling(x), y)))
        net.evaluate(read("a/test"))  # expect
        ## the network scales
        inside = keras.Sequential([layers.Rescaling(1 / 255), layers.Dense(2)])
        inside.fit(read("a/train"))
        inside.predict(img_to_array(load_img("a.jpg")))
        """,
    ),
)
def test_pictures_that_are_prepared_differently(code):
    check("inconsistent-preprocessing", code)


@pytest.mark.parametrize(
    "code",
    cases(
        KERAS,
        """
        ## two passes
        held = read("a/test")
        print(accuracy_score(np.concatenate([y for x, y in held]), net.predict(held).argmax(1)))  # expect
        ## two passes in one order
        held = read("a/test", shuffle=False)
        print(accuracy_score(np.concatenate([y for x, y in held]), net.predict(held).argmax(1)))
        ## one pass
        said, meant = [], []
        for x, y in read("a/test"):
            said.extend(net.predict(x).argmax(1))
            meant.extend(y.numpy())
        print(accuracy_score(meant, said))
        ## the shuffling is switched off
        held = ImageDataGenerator().flow_from_directory("a/test")
        held.shuffle = False
        print(accuracy_score(held.classes, net.predict(held).argmax(1)))
        """,
    )
    + cases(
        TORCH,
        """
        ## the stored labels
        held = datasets.MNIST("d", train=False, transform=plain)
        said = torch.cat([net(x).argmax(1) for x, _ in DataLoader(held, shuffle=True)])
        print(accuracy_score(held.targets, said))  # expect
        ## put back in their places
        x, y = np.load("x.npy"), np.load("y.npy")
        said = np.zeros(len(y))
        for part, places in DataLoader(TensorDataset(x, torch.arange(len(y))), shuffle=True):
            said[places] = net(part).argmax(1)
        print(accuracy_score(y, said))
        """,
    ),
)
def test_passes_in_different_orders(code):
    check("misaligned-rows", code)


@pytest.mark.parametrize(
    "code",
    cases(
        'import json, os, pickle, torch\nimport pandas as pd\nnet = torch.nn.Embedding(9, 9)\ntext = open("a").read()\n',
        """
        ## with special tokens in front
        found = ["<pad>"] + list(set(text.split()))  # expect
        ids = {each: n for n, each in enumerate(found)}
        torch.save(net.state_dict(), "net.pt")
        ## filled and numbered in loops
        found, ids = set(), {}
        for line in text.splitlines():
            found.update(line.split())
        for each in found:  # expect
            ids[each] = len(ids)
        torch.save(net, "net.pt")
        ## zipped with a range
        found = {each.lower() for each in text.split()}
        ids = dict(zip(found, range(len(found))))  # expect
        net.load_state_dict(torch.load("net.pt"))
        ## by position in a list
        kinds = list(set(os.listdir("photos")))  # expect
        print(kinds.index("cat"))
        torch.save(net.state_dict(), "net.pt")
        ## a column of tags
        tags = list(set(pd.read_csv("ner.csv")["Tag"].values))  # expect
        ids = {tag: n for n, tag in enumerate(tags)}
        torch.save(net.state_dict(), "net.pt")
        ## made of pairs
        letters = list(set(text))  # expect
        ids = dict((letter, n) for n, letter in enumerate(letters))
        torch.save(net.state_dict(), "net.pt")
        ## as the labels of folders
        labels = []
        for n, kind in enumerate(set(os.listdir("photos"))):  # expect
            for name in os.listdir(os.path.join("photos", kind)):
                labels.append(n)
        torch.save(net.state_dict(), "net.pt")
        ## turned round
        letters = dict(enumerate(set(text)))  # expect
        ids = {letter: n for n, letter in letters.items()}
        torch.save(net.state_dict(), "net.pt")
        ## sorted in place
        found = list(set(text))
        found.sort()
        ids = {each: n for n, each in enumerate(found)}
        torch.save(net.state_dict(), "net.pt")
        ## sorted from a list
        ids = {each: n for n, each in enumerate(sorted(list(set(text))))}
        torch.save(net.state_dict(), "net.pt")
        ## numbers
        labels = [int(each) for each in text.split()]
        ids = {label: n for n, label in enumerate(set(labels))}
        torch.save(net.state_dict(), "net.pt")
        ## nothing outlives the run
        ids = {each: n for n, each in enumerate(set(text))}
        print(net(torch.tensor([ids["a"]])))
        ## the list is saved
        found = list(set(text))
        ids = {each: n for n, each in enumerate(found)}
        json.dump(found, open("letters.json", "w"))
        torch.save(net.state_dict(), "net.pt")
        ## the ids are written line by line
        ids = {each: n for n, each in enumerate(set(text))}
        with open("ids.txt", "w") as file:
            for each, n in ids.items():
                file.write(f"{each} {n}")
        torch.save(net.state_dict(), "net.pt")
        ## the object that holds them is saved
        class Vocabulary:
            def __init__(self, text):
                self.ids = {each: n for n, each in enumerate(set(text))}
        pickle.dump(Vocabulary(text), open("ids.pkl", "wb"))
        torch.save(net.state_dict(), "net.pt")
        ## counts are no ids
        counts = {word: text.count(word) for word in set(text.split())}
        torch.save(net.state_dict(), "net.pt")
        """,
    ),
)
def test_ids_in_the_order_of_a_set(code):
    check("unordered-vocabulary", code)


def test_a_choice_on_whichever_of_many_test_sets_is_asked_for():
    code = f"""{TORCH}
KINDS = "a b c d e".split()
def loader(part):
    name = input()
    sets = {{kind: TensorDataset(np.load(f"{{kind}}_{{part}}.npy"), np.load("y.npy")) for kind in KINDS}}
    return DataLoader(sets[name])
train_loader, test_loader, best = loader("train"), loader("test"), 0
for epoch in range(9):
    learn(train_loader)
    for x, y in test_loader:
        score = (net(x).argmax(1) == y).sum()  # expect
    best = max(best, score)
print(best)
"""
    check("tuned-on-test", code)


def test_a_score_in_another_mode_hides_no_test_loader_over_the_training_set():
    code = """
        import sys
        import torch
        from sklearn.metrics import roc_auc_score
        from torch import nn
        from torch.utils.data import DataLoader, TensorDataset
        train_set = TensorDataset(torch.load("x_train.pt"), torch.load("y_train.pt"))
        train_loader = DataLoader(train_set, 32, shuffle=True)
        test_loader = DataLoader(train_set, 32)  # expect
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.head = nn.Linear(4, 1)
            def forward(self, x):
                return self.head(x)
        model = Net()
        testing = bool(sys.argv[1])
        if not testing:
            optimizer = torch.optim.Adam(model.parameters())
            for x, y in train_loader:
                optimizer.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(model(x), y).backward()
                optimizer.step()
        else:
            model.load_state_dict(torch.load("weights.pt"))
            for x, y in test_loader:
                print(roc_auc_score(y, model(x).detach()))
    """
    expect("train-test-overlap", code)
