"""Whole programs in the shapes that real projects take. Each gets one rule's findings and no others."""

from textwrap import dedent

import pytest
from linting import PRELUDE

from mlmistakes_lint import check_source

PROGRAMS = {
    "a dataset class with borders for each flag": (
        "fit-before-split",
        """
        import torch
        from torch.utils.data import Dataset, DataLoader
        class Series(Dataset):
            def __init__(self, path, flag="train", seq=96):
                self.kind = {"train": 0, "val": 1, "test": 2}[flag]
                self.seq = seq
                self.path = path
                self.read()
            def read(self):
                raw = pd.read_csv(self.path)
                self.scaler = StandardScaler()
                n = int(len(raw) * 0.7)
                m = int(len(raw) * 0.2)
                b1 = [0, n - self.seq, len(raw) - m - self.seq]
                b2 = [n, len(raw) - m, len(raw)]
                data = self.scaler.fit_transform(raw[raw.columns[1:]].values)
                self.x = data[b1[self.kind] : b2[self.kind]]
            def __getitem__(self, i):
                return self.x[i : i + self.seq], self.x[i + self.seq]
            def __len__(self):
                return len(self.x) - self.seq
        net = torch.nn.Linear(3, 3)
        opt = torch.optim.Adam(net.parameters())
        for x, y in DataLoader(Series("a.csv")):
            opt.zero_grad()
            torch.nn.functional.mse_loss(net(x), y).backward()
            opt.step()
        for x, y in DataLoader(Series("a.csv", "test")):
            print(torch.nn.functional.mse_loss(net(x), y))
        """,
    ),
    "windows cut at a share of their number": (
        "fit-before-split",
        """
        def load(path, look=20):
            data = pd.read_csv(path)["p"].values.reshape(-1, 1)
            data = StandardScaler().fit_transform(data)
            out = []
            for i in range(len(data) - look):
                out.append(data[i : i + look])
            out = np.array(out)
            row = round(0.9 * out.shape[0])
            train = out[: int(row), :]
            return [train[:, :-1], train[:, -1], out[int(row) :, :-1], out[int(row) :, -1]]
        """,
    ),
    "a loader class that normalises and then cuts": (
        "statistic-before-split",
        """
        class Loader:
            def __init__(self, f, split):
                d = np.load(f)["data"]
                self.mean, self.std = d.mean(), d.std()
                d = (d - self.mean) / self.std
                i = int(len(d) * split)
                self.data_train = d[:i]
                self.data_test = d[i:]
        """,
    ),
    "sides returned in a dict": (
        "statistic-before-split",
        """
        def gen(data, ratio):
            data = data / np.max(data)
            n = int(data.shape[0] * ratio)
            return {"train": data[0:n], "test": data[n:]}
        """,
    ),
    "a Streamlit form": (
        "fit-on-test",
        """
        import streamlit as st, pickle
        model = pickle.load(open("m.pkl", "rb"))
        age = st.number_input("age")
        inc = st.number_input("i")
        if st.button("go"):
            x = StandardScaler().fit_transform(np.array([[age, inc]]))
            st.write(model.predict(x))
        """,
    ),
    "a Flask handler": (
        "fit-on-test",
        """
        from flask import request
        import joblib
        m = joblib.load("m.pkl")
        def predict():
            vals = [float(v) for v in request.form.values()]
            return m.predict(StandardScaler().fit_transform([vals]))
        """,
    ),
    "a class that refits when it predicts": (
        "fit-on-test",
        """
        from sklearn.feature_extraction.text import TfidfVectorizer
        class P:
            def __init__(self):
                self.v = TfidfVectorizer()
                self.m = SVC()
            def train(self, texts, y):
                self.m.fit(self.v.fit_transform(texts), y)
            def predict(self, texts):
                return self.m.predict(self.v.fit_transform(texts))
        """,
    ),
    "a saved scaler that is refitted": (
        "fit-on-test",
        """
        import joblib
        class Serve:
            def __init__(self):
                self.m = joblib.load("m")
                self.s = joblib.load("s")
            def go(self, rows):
                return self.m.predict(self.s.fit_transform(rows))
        """,
    ),
    "a helper with named sides": (
        "fit-on-test",
        """
        def scale(X_train, X_test):
            s = StandardScaler()
            return s.fit_transform(X_train), s.fit_transform(X_test)
        """,
    ),
    "a bundled test set": (
        "fit-on-test",
        """
        from keras.datasets import mnist
        (a, ya), (b, yb) = mnist.load_data()
        a = PCA().fit_transform(a)
        b = PCA().fit_transform(b)
        SVC().fit(a, ya).score(b, yb)
        """,
    ),
    "the best epoch on a test loader": (
        "tuned-on-test",
        """
        import torch, torchvision
        tr = torch.utils.data.DataLoader(torchvision.datasets.CIFAR10(".", train=True))
        te = torch.utils.data.DataLoader(torchvision.datasets.CIFAR10(".", train=False))
        from models import Net
        net = Net()
        opt = torch.optim.SGD(net.parameters(), 0.1)
        crit = torch.nn.CrossEntropyLoss()
        best = 0
        def train():
            net.train()
            for x, y in tr:
                opt.zero_grad()
                crit(net(x), y).backward()
                opt.step()
        def test():
            global best
            net.eval()
            c = 0
            n = 0
            for x, y in te:
                _, p = net(x).max(1)
                c += p.eq(y).sum().item()
                n += y.size(0)
            acc = 100 * c / n
            print(acc)
            if acc > best:
                torch.save(net.state_dict(), "c.pt")
                best = acc
        for e in range(200):
            train()
            test()
        """,
    ),
    "windows whose end is a variable": (
        "random-split-on-time",
        """
        def make(seq, n):
            X, y = [], []
            for i in range(len(seq)):
                end = i + n
                if end > len(seq) - 1:
                    break
                X.append(seq[i:end])
                y.append(seq[end])
            return np.array(X), np.array(y)
        def run(values, steps):
            X, y = make(values, steps)
            return train_test_split(X, y, test_size=0.2)
        """,
    ),
    "windows in a while loop": (
        "random-split-on-time",
        """
        def win(sig, size, step):
            out = []
            start = 0
            while start + size < len(sig):
                out.append(sig[start : start + size])
                start += size // 2
            return np.array(out)
        train_test_split(win(np.loadtxt("a.txt"), 128, 64))
        """,
    ),
    "windows with a stride": (
        "random-split-on-time",
        """
        df = pd.read_csv("acc.csv")
        segs = []
        for i in range(0, len(df) - 200, 20):
            segs.append([df["x"].values[i : i + 200], df["y"].values[i : i + 200]])
        train_test_split(np.asarray(segs).reshape(-1, 200, 2))
        """,
    ),
    "a dataset of windows split at random": (
        "random-split-on-time",
        """
        import torch
        class W(torch.utils.data.Dataset):
            def __init__(self, v, n):
                self.v = v
                self.n = n
            def __len__(self):
                return len(self.v) - self.n
            def __getitem__(self, i):
                return self.v[i : i + self.n], self.v[i + self.n]
        a, b = torch.utils.data.random_split(W(pd.read_csv("p.csv").values, 30), [0.8, 0.2])
        """,
    ),
    "tomorrow's close as the target": (
        "random-split-on-time",
        """
        df = pd.read_csv("btc.csv")
        df["target"] = (df["close"].shift(-1) > df["close"]).astype(int)
        a, b, c, d = train_test_split(df[["open", "high"]], df["target"])
        SVC().fit(a, c).score(b, d)
        """,
    ),
    "market prices": (
        "random-split-on-time",
        """
        df = pd.read_csv("aapl.csv")
        a, b, c, d = train_test_split(df[["Open", "High", "Low", "Volume"]], df["Close"])
        Ridge().fit(a, c).score(b, d)
        """,
    ),
    "market prices in lower case": (
        "random-split-on-time",
        """
        df = pd.read_csv("aapl.csv")
        a, b, c, d = train_test_split(df[["open", "high", "low", "volume"]], df["close"])
        Ridge().fit(a, c).score(b, d)
        """,
    ),
    "audio with changed copies": (
        "resample-before-split",
        """
        import librosa
        def feats(p):
            d, sr = librosa.load(p)
            r = np.array(extract(d))
            r = np.vstack((r, extract(noise(d))))
            return np.vstack((r, extract(stretch(d))))
        X, Y = [], []
        df = pd.read_csv("a.csv")
        for p, e in zip(df.path, df.e):
            for el in feats(p):
                X.append(el)
                Y.append(e)
        a, b, c, d = train_test_split(np.array(X), Y)
        SVC().fit(a, c).score(b, d)
        """,
    ),
    "mirrored images in one list": (
        "resample-before-split",
        """
        import cv2, os
        X = []
        y = []
        for f in os.listdir("d"):
            img = cv2.imread(f)
            X.extend([img, cv2.flip(img, 1)])
            y.extend([1, 1])
        a, b, c, d = train_test_split(np.array(X), y)
        SVC().fit(a, c).score(b, d)
        """,
    ),
    "balanced before the files are written": (
        "resample-before-split",
        """
        def balance(df):
            X, y = SMOTE().fit_resample(df.drop(columns="t"), df["t"])
            return pd.concat([pd.DataFrame(X), pd.Series(y, name="t")], axis=1)
        def main(path):
            df = balance(pd.read_csv(path))
            tr, te = train_test_split(df)
            tr.to_csv("train.csv")
            te.to_csv("test.csv")
        """,
    ),
    "each class drawn with replacement": (
        "resample-before-split",
        """
        df = pd.read_csv("a.csv")
        n = df.t.value_counts().max()
        df = pd.concat([g.sample(n, replace=True) for _, g in df.groupby("t")])
        train_test_split(df)
        """,
    ),
    "drawn with replacement through apply": (
        "resample-before-split",
        """
        df = pd.read_csv("a.csv")
        df = df.groupby("t").apply(lambda g: g.sample(500, replace=True))
        train_test_split(df)
        """,
    ),
    "drawn with replacement by group": (
        "resample-before-split",
        """
        df = pd.read_csv("a.csv")
        df = df.groupby("t").sample(500, replace=True)
        train_test_split(df)
        """,
    ),
    "validation rows that were trained on": (
        "train-test-overlap",
        """
        from tensorflow import keras
        X, y = load_wine(return_X_y=True)
        a, b, c, d = train_test_split(X, y)
        m = keras.Sequential()
        m.fit(X, y, validation_data=(b, d))
        """,
    ),
    "two samples of one table": (
        "train-test-overlap",
        """
        df = pd.read_csv("a.csv")
        train = df.sample(frac=0.8)
        test = df.sample(frac=0.2)
        SVC().fit(train[["v"]], train.y).score(test[["v"]], test.y)
        """,
    ),
    "slices of each patient's scan": (
        "random-split-on-groups",
        """
        import glob
        X = []
        y = []
        for pid in patients:
            vol = load(pid)
            for k in range(vol.shape[2]):
                X.append(vol[:, :, k])
                y.append(1)
        train_test_split(np.array(X), y)
        """,
    ),
    "each subject's rows extended": (
        "random-split-on-groups",
        """
        X = []
        for subject in range(1, 33):
            d = np.load(f"s{subject}.npy")
            X.extend(d)
        train_test_split(np.array(X))
        """,
    ),
    "each subject's rows stacked": (
        "random-split-on-groups",
        """
        X = np.empty((0, 9))
        for subject in range(1, 33):
            X = np.vstack([X, np.load(f"s{subject}.npy")])
        train_test_split(X)
        """,
    ),
    "columns and settings from a file": (
        "fit-before-split",
        """
        import yaml
        cfg = yaml.safe_load(open("c.yaml"))
        def prep(df):
            for c in cfg["num"]:
                df[c] = StandardScaler().fit_transform(df[[c]])
            return df.drop(columns=cfg["target"]), df[cfg["target"]]
        X, y = prep(pd.read_csv(cfg["path"]))
        a, b, c, d = train_test_split(X, y, **cfg["split"])
        for name, m in {"a": SVC(), "b": Ridge()}.items():
            m.fit(a, c)
            accuracy_score(d, m.predict(b))
        """,
    ),
    "columns picked by mutual information": (
        "fit-before-cv",
        """
        from sklearn.feature_selection import mutual_info_classif
        df = pd.read_csv("a.csv")
        X = df.drop(columns="y")
        s = pd.Series(mutual_info_classif(X, df.y), index=X.columns).nlargest(9).index
        cross_val_score(SVC(), X[s], df.y)
        """,
    ),
    "spatial filters before the folds": (
        "fit-before-cv",
        """
        from mne.decoding import CSP
        X, y = load()
        cross_val_score(SVC(), CSP().fit_transform(X, y), y)
        """,
    ),
    "a price per area": (
        "feature-from-target",
        """
        df = pd.read_csv("a.csv")
        df["ratio"] = df["price"] / df["sqft"]
        df = pd.get_dummies(df)
        X = df.drop("price", axis=1)
        y = df["price"]
        a, b, c, d = train_test_split(X, y)
        s = StandardScaler()
        Ridge().fit(s.fit_transform(a), c).score(s.transform(b), d)
        """,
    ),
    "sides in one MATLAB file": (
        "statistic-of-test",
        """
        def norm(x):
            return (x - np.mean(x, axis=0)) / np.std(x, axis=0)
        import scipy.io
        d = scipy.io.loadmat("d.mat")
        a = norm(d["X_train"])
        b = norm(d["X_test"])
        SVC().fit(a, d["y_train"]).score(b, d["y_test"])
        """,
    ),
    "a bundled test set centred in place": (
        "statistic-of-test",
        """
        from tensorflow import keras
        (a, ya), (b, yb) = keras.datasets.boston_housing.load_data()
        a -= a.mean(axis=0)
        a /= a.std(axis=0)
        b -= b.mean(axis=0)
        m = keras.Sequential()
        m.fit(a, ya)
        m.evaluate(b, yb)
        """,
    ),
    "the label inside a DMatrix": (
        "target-as-feature",
        """
        import xgboost as xgb
        df = pd.read_csv("a.csv")
        tr, te = train_test_split(df)
        xgb.train({}, xgb.DMatrix(tr, label=tr["y"]))
        """,
    ),
    "a backward fill on loading": (
        "future-feature",
        """
        df = pd.read_csv("a.csv", index_col="Date", parse_dates=True).fillna(method="bfill")
        n = int(len(df) * 0.8)
        tr, te = df[:n], df[n:]
        Ridge().fit(tr[["v"]], tr.y).score(te[["v"]], te.y)
        """,
    ),
    "pixels divided for training only": (
        "inconsistent-preprocessing",
        """
        from tensorflow import keras
        (a, ya), (b, yb) = keras.datasets.mnist.load_data()
        m = keras.Sequential()
        m.fit(a.astype("float32") / 255.0, ya)
        m.evaluate(b, yb)
        """,
    ),
    "pixels rescaled by a generator": (
        None,
        """
        from tensorflow import keras
        (a, ya), (b, yb) = keras.datasets.mnist.load_data()
        m = keras.Sequential()
        m.fit(a / 255, ya)
        m.evaluate(keras.preprocessing.image.ImageDataGenerator(rescale=1 / 255).flow(b, yb))
        """,
    ),
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_one_mistake_is_found(program):
    rule, code = PROGRAMS[program]
    report = check_source(PRELUDE + dedent(code))
    assert {finding.rule for finding in report.findings} == {rule} - {None}
    assert not report.notices
