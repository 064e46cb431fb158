"""Splits that flatter the score, and scores of the wrong rows."""

import pytest
from linting import expect

WINE = "X, y = load_wine(return_X_y=True)\n"
SPLIT = WINE + "a, b, ya, yb = train_test_split(X, y, random_state=0)\n"
FILES = 'first, second = pd.read_csv("train.csv"), pd.read_csv("test.csv")\n'
TWO_FILES = 'X, y = np.load("x.npy"), np.load("y.npy")\n'
TABLE = 'df = pd.read_csv("rows.csv")\n'
MODEL = "\na, b, ya, yb = train_test_split(X, y)\nSVC().fit(a, ya).score(b, yb)"
SERIES = 'df = pd.read_csv("days.csv", parse_dates=["date"]).sort_values("date")\n'

RESAMPLE_BEFORE_SPLIT = {
    "each row three times": WINE + "X, y = np.repeat(X, 3, axis=0), np.repeat(y, 3)  # expect" + MODEL,
    "one row beside each of the others": WINE
    + 'extra = np.repeat(np.load("site.npy"), X.shape[0], axis=0)\nX = np.concatenate([extra, X], axis=-1)'
    + MODEL,
    "before cross-validation": WINE
    + "X, y = SMOTE().fit_resample(X, y)  # expect\ncross_val_score(SVC(), X, y)",
    "the held-out rows": SPLIT
    + "b, yb = SMOTE().fit_resample(b, yb)  # expect\nSVC().fit(a, ya).score(b, yb)",
    "by hand with replacement": TABLE
    + """more = df[df.y == 1].sample(500, replace=True)  # expect
df = pd.concat([df[df.y == 0], more])
X, y = df[["v"]], df.y"""
    + MODEL,
    "by stacking": TABLE + 'df = pd.concat([df, df[df.y == 1]])  # expect\nX, y = df[["v"]], df.y' + MODEL,
    "noisy copies": WINE
    + "X = np.vstack([X, X + np.random.normal(size=X.shape)])  # expect\ny = np.tile(y, 2)"
    + MODEL,
    "mirrored copies": WINE + "X = np.concatenate([X, np.flip(X, 1)])  # expect" + MODEL,
    "copies in a loop": """from elsewhere import paths, read, rotate, y
X = []
for path in paths:
    image = read(path)
    X.append(image)
    X.append(rotate(image))  # expect"""
    + MODEL,
    "blocks of features side by side": "from elsewhere import raw, y\nX = np.hstack([raw.alpha, raw.beta, raw.alpha * 2])"
    + MODEL,
    "features and labels copied apart": """from elsewhere import load
X, y = load()
X = np.vstack([X, X])  # expect
y = np.concatenate([y, y])
X_train, X_test, y_train, y_test = train_test_split(X, y)
SVC().fit(X_train, y_train).score(X_test, y_test)""",
    "undersampling": WINE
    + """from imblearn.under_sampling import RandomUnderSampler
X, y = RandomUnderSampler().fit_resample(X, y)"""
    + MODEL,
    "undersampling by hand": TABLE
    + 'df = pd.concat([df[df.y == 1], df[df.y == 0].sample(50)])\nX, y = df[["v"]], df.y'
    + MODEL,
    "matched and unmatched rows": TABLE
    + """matched = df.merge(pd.read_csv("more.csv"), on="key")
df = pd.concat([matched, df[~df.key.isin(matched.key)]])
X, y = df[["v"]], df.y"""
    + MODEL,
    "inside each fold": WINE
    + """for i, j in KFold().split(X):
    SVC().fit(*SMOTE().fit_resample(X[i], y[i])).score(X[j], y[j])""",
    "a pipeline": WINE
    + """from imblearn.pipeline import Pipeline
cross_val_score(Pipeline([("s", SMOTE()), ("m", SVC())]), X, y)""",
    "a bootstrap of the test rows": SPLIT
    + """m = SVC().fit(a, ya)
for _ in range(100):
    i = np.random.choice(len(b), len(b))
    m.score(b[i], yb[i])""",
    "random batches": WINE
    + """from elsewhere import model
X_train = X[50:]
model.predict(X_train[np.random.randint(len(X_train), size=8)])""",
}

TRAIN_TEST_OVERLAP = {
    "a sample that is numbered afresh before it is dropped": TABLE
    + """p = df.sample(frac=0.8).reset_index(drop=True)
q = df.drop(p.index)
SVC().fit(p[["v"]], p.y).score(q[["v"]], q.y)  # expect""",
    "a held-out sample that never had its labels": TABLE
    + """q = df.sample(frac=0.2, ignore_index=True)
p = df[~df.index.isin(q.index)]
SVC().fit(p[["v"]], p.y).score(q[["v"]], q.y)  # expect""",
    "a sample that is numbered afresh after it is dropped": TABLE
    + """p = df.sample(frac=0.8)
q = df.drop(p.index).reset_index(drop=True)
p = p.reset_index(drop=True)
SVC().fit(p[["v"]], p.y).score(q[["v"]], q.y)""",
    "a sample of everything beside the first rows": TABLE
    + """train, test = df.head(900), df.sample(100)
SVC().fit(train[["v"]], train.y).score(test[["v"]], test.y)  # expect""",
    "row numbers drawn from those that are left": WINE
    + """i = np.random.choice(len(X), 100, replace=False)
j = np.random.choice(others(i), 50, replace=False)
X_test = X[j]
SVC().fit(X[i], y[i]).score(X_test, y[j])""",
    "one slice under both names": WINE
    + """X_train, X_test = X[:150], X[:150]
m = SVC().fit(X_train, y[:150])
m.score(X_train, y[:150])
m.score(X_test, y[:150])  # expect""",
    "one file under both names": """train, test = pd.read_csv("rows.csv"), pd.read_csv("rows.csv")
m = SVC().fit(train[["v"]], train.y)
m.score(test[["v"]], test.y)  # expect""",
    "one item of an unknown result under both names": """made = prepare(pd.read_csv("rows.csv"))
X_train = made["train"]
X_test = made["train"]
m = SVC().fit(X_train, made["y"])
m.score(X_test, made["y"])  # expect""",
    "a split that is unpacked wrongly is another mistake": WINE
    + "X_train, y_train, X_test, y_test = train_test_split(X, y)\n"
    + "m = SVC().fit(X_train, y_train)\nm.score(X_test, y_test)",
    "the training rows for want of others": WINE
    + """X_train = X
m = SVC().fit(X_train, y)
if len(X) < 50:
    X_test = X_train
    m.score(X_test, y)""",
    "two seeds": SPLIT
    + "c, d, yc, yd = train_test_split(X, y, random_state=1)\nSVC().fit(a, ya).score(d, yd)  # expect",
    "one seed twice": SPLIT
    + "c, d, yc, yd = train_test_split(X, y, random_state=0)\nSVC().fit(a, ya).score(d, yd)",
    "overlapping slices": WINE + "SVC().fit(X[:150], y[:150]).score(X[120:], y[120:])  # expect",
    "slices that meet": WINE + "SVC().fit(X[:150], y[:150]).score(X[150:], y[150:])",
    "overlapping shares": WINE
    + "n = len(X)\nSVC().fit(X[: int(0.8 * n)], y[: int(0.8 * n)]).score(X[int(0.7 * n) :], y[int(0.7 * n) :])  # expect",
    "a search on everything": SPLIT
    + "m = GridSearchCV(SVC(), {}).fit(X, y)\naccuracy_score(yb, m.predict(b))  # expect",
    "a fold loop that fits on all": WINE
    + "for i, j in KFold().split(X):\n    SVC().fit(X, y).score(X[j], y[j])  # expect",
    "the test rows stacked back": SPLIT
    + "SVC().fit(np.vstack([a, b]), np.concatenate([ya, yb])).score(b, yb)  # expect",
    "a sample that is not removed": TABLE
    + 'q = df.sample(frac=0.2)\nSVC().fit(df[["v"]], df.y).score(q[["v"]], q.y)  # expect',
    "a test file stacked in": FILES
    + """both = pd.concat([first, second])
SVC().fit(both[["v"]], both.y).score(second[["v"]], second.y)  # expect""",
    "training and validation, then test": SPLIT
    + """c, d, yc, yd = train_test_split(a, ya)
SVC().fit(c, yc).score(d, yd)
SVC().fit(a, ya).score(b, yb)""",
    "index labels of one split": TABLE
    + """from sklearn.model_selection import ShuffleSplit
i, j = next(ShuffleSplit(1).split(df))
df = pd.concat([df, df[df.index.isin(i)]])
p, q = df[df.index.isin(i)], df[df.index.isin(j)]
SVC().fit(p[["v"]], p.y).score(q[["v"]], q.y)""",
}

RANDOM_SPLIT_ON_TIME = {
    "a sample of the past": SERIES
    + """past, future = train_test_split(df, shuffle=False)
past = train_test_split(past, train_size=1000)[0]
Ridge().fit(past[["v"]], past.y).score(future[["v"]], future.y)""",
    "a sample of the past, if it is long": SERIES
    + """past, future = train_test_split(df, shuffle=False)
if len(past) > 1000:
    past = train_test_split(past, train_size=1000)[0]
Ridge().fit(past[["v"]], past.y).score(future[["v"]], future.y)""",
    "a sample of rows that unknown code has parted": SERIES
    + """from elsewhere import part
past = train_test_split(df, train_size=1000)[0]
future = part(df)
Ridge().fit(past[["v"]], past.y).score(future[["v"]], future.y)""",
    "the test side is saved for later": SERIES
    + """first, later = train_test_split(df)  # expect
later.to_csv("later.csv")
Ridge().fit(first[["v"]], first.y).score(first[["v"]], first.y)""",
    "a shuffled part of the past is scored too": SERIES
    + """past, future = train_test_split(df, shuffle=False)
past, check = train_test_split(past)  # expect
model = Ridge().fit(past[["v"]], past.y)
model.score(check[["v"]], check.y), model.score(future[["v"]], future.y)""",
    "shuffled folds": SERIES + 'cross_val_score(Ridge(), df[["v"]], df.y, cv=KFold(shuffle=True))  # expect',
    "default folds": SERIES + 'GridSearchCV(Ridge(), {}).fit(df[["v"]], df.y)  # expect',
    "an unknown splitter": SERIES
    + 'from elsewhere import Purged\ncross_val_score(Ridge(), df[["v"]], df.y, cv=Purged())',
    "a date index": TABLE + 'df = df.set_index(pd.to_datetime(df["when"]))\ntrain_test_split(df)  # expect',
    "market data": 'import yfinance\ntrain_test_split(yfinance.download("X"))  # expect',
    "sample and drop": SERIES
    + """p = df.sample(frac=0.8)  # expect
q = df.drop(p.index)
Ridge().fit(p[["v"]], p.y).score(q[["v"]], q.y)""",
    "a random mask": SERIES
    + """keep = np.random.rand(len(df)) < 0.8  # expect
Ridge().fit(df[keep][["v"]], df[keep].y).predict(df[~keep][["v"]])""",
    "shuffled and then sliced": SERIES
    + """df = df.sample(frac=1)
p, q = df[:80], df[80:]  # expect
Ridge().fit(p[["v"]], p.y).predict(q[["v"]])""",
    "dealt out by a coin": SERIES
    + """import random
p, q = [], []
for row in df.values:
    if random.random() < 0.8:  # expect
        p.append(row)
    else:
        q.append(row)
Ridge().fit(p, labels).predict(q)""",
    "shuffled after the cut": SERIES
    + """p, q = df[:80].sample(frac=1), df[80:]
Ridge().fit(p[["v"]], p.y).predict(q[["v"]])""",
    "windows in a comprehension": TABLE
    + "v = df.v.values\ntrain_test_split(np.array([v[i : i + 9] for i in range(len(v) - 9)]))  # expect",
    "batches": TABLE
    + "v = df.v.values\ntrain_test_split(np.array([v[i : i + 9] for i in range(0, len(v), 9)]))",
    "sorted only for a look": TABLE + 'print(df.sort_values("date").head())\ntrain_test_split(df)',
    "sorted by birthday": TABLE + 'train_test_split(df.sort_values("birth_date"))',
    "a target followed over the dates": TABLE
    + """df["week"] = pd.to_datetime(df["date"]).dt.week
df.groupby("date")["y"].mean().plot()
a, b, ya, yb = train_test_split(df[["week"]], df["y"])  # expect
Ridge().fit(a, ya).score(b, yb)""",
}

RANDOM_SPLIT_ON_GROUPS = {
    "a feature by subject": TABLE
    + 'df["v"] = df.groupby("subject")["w"].transform("max")\ntrain_test_split(df)  # expect',
    "counts of a patient's rows": TABLE
    + 'print(df["patient_id"].value_counts().max())\ntrain_test_split(df)  # expect',
    "a split of the patients": TABLE
    + """print(df.groupby("patient_id").size())
p, q = train_test_split(df["patient_id"].unique())
p, q = df[df.patient_id.isin(p)], df[df.patient_id.isin(q)]
SVC().fit(p[["v"]], p.y).score(q[["v"]], q.y)""",
    "group folds": TABLE
    + """from sklearn.model_selection import GroupKFold
print(df.groupby("patient_id").size())
cross_val_score(SVC(), df[["v"]], df.y, cv=GroupKFold(), groups=df.patient_id)""",
    "groups for a plain splitter": TABLE
    + "for i, j in KFold().split(df, groups=df.site):  # expect\n    pass",
    "groups for the test set but not for the folds": TABLE
    + """from sklearn.model_selection import GroupShuffleSplit
i, j = next(GroupShuffleSplit(1).split(df, groups=df["site"]))
cross_val_score(SVC(), df.iloc[i][["v"]], df.iloc[i].y)  # expect""",
    "segments gathered anew for each model": """from elsewhere import models, read, subjects, y
for model in models():
    X = []
    for subject in subjects:
        for segment in read(subject):
            X.append(segment)
    train_test_split(np.array(X), y)  # expect""",
    "segments gathered subject by subject": """from elsewhere import read, subjects, y
X = []
for subject in subjects:
    for segment in read(subject):
        X.append(segment)
train_test_split(np.array(X), y)  # expect""",
    "a table for each subject, stacked": """from elsewhere import subject_files
train_test_split(pd.concat([pd.read_csv(path) for path in subject_files]))  # expect""",
    "one row from each subject": """from elsewhere import read, subjects
train_test_split(np.array([read(subject) for subject in subjects]))""",
    "a model for each subject": """from elsewhere import read, subjects
for subject in subjects:
    train_test_split(np.array([segment for segment in read(subject)]))""",
    "dealt out by row number": """from elsewhere import read, subjects
p, q = [], []
for subject in subjects:
    for i, segment in enumerate(read(subject)):
        if i % 5 == 0:
            q.append(segment)  # expect
        else:
            p.append(segment)
SVC().fit(np.array(p), labels).predict(np.array(q))""",
    "a group splitter that is only tried out": TABLE
    + """from sklearn.model_selection import GroupKFold
train_test_split(df)
GroupKFold().split(df, groups=df["deck"])""",
    "features gathered channel by channel": """from elsewhere import trials
rows = []
for trial in trials:
    values = []
    for channel in trial:
        values.append(channel.mean())
    rows.append(values)
train_test_split(np.array(rows))""",
    "the channels of one subject": """from elsewhere import subject
train_test_split(np.array([value for channel in subject for value in channel]))""",
    "row numbers from a split of the subjects": TABLE
    + """sizes = [len(df[df.subject == one]) for one in df.subject.unique()]
p, q = train_test_split(df.subject.unique())
train_rows, test_rows = np.where(np.isin(df.subject, p))[0], np.where(np.isin(df.subject, q))[0]""",
    "one row each": TABLE
    + 'print(df.groupby("patient_id").size())\ntrain_test_split(df.drop_duplicates("patient_id"))',
    "a recommender": TABLE + 'print(df.groupby("user_id")["rating"].count())\ntrain_test_split(df)',
    "a category": TABLE + 'print(df.groupby("city").size())\ntrain_test_split(df)',
}

SWAPPED_SPLIT = {
    "test before train": WINE
    + "b, a, yb, ya = train_test_split(X, y, test_size=0.2)  # expect\nSVC().fit(a, ya).score(b, yb)",
    "only the labels": WINE
    + "a, b, yb, ya = train_test_split(X, y)  # expect\nSVC().fit(a, ya).score(b, yb)",
    "odd names that are used rightly": WINE
    + "a, ya, b, yb = train_test_split(X, y)\nSVC().fit(a, b).score(ya, yb)",
    "a large test side that trains": WINE
    + "b, a, yb, ya = train_test_split(X, y, test_size=0.8)\nSVC().fit(a, ya).score(b, yb)",
}

MISALIGNED_ROWS = {
    "features shuffled alone": TABLE + 'y = df["y"]\nSVC().fit(df.sample(frac=1)[["v"]], y)  # expect',
    "features sorted alone": TABLE
    + 'y = df["y"].values\ndf = df.sort_values("v")\nSVC().fit(df[["v"]], y)  # expect',
    "one permutation": WINE + "order = np.random.permutation(len(X))\nSVC().fit(X[order], y[order])",
    "one permutation, row by row": WINE
    + "order = np.random.permutation(len(X))\nSVC().fit(X[order], [y[i] for i in order])",
    "one permutation, written back": WINE
    + "order = np.random.permutation(len(X))\ny[:] = y[order]\nSVC().fit(X[order], y)",
    "one of two files shuffled": TWO_FILES + "np.random.shuffle(X)\nSVC().fit(X, y)  # expect",
    "two files, two permutations": TWO_FILES
    + "SVC().fit(X[np.random.permutation(len(X))], y[np.random.permutation(len(y))])  # expect",
    "labels looked up for shuffled keys": TWO_FILES
    + "np.random.shuffle(X)\nSVC().fit(X, [y[key] for key in X])",
    "labels that are read after the shuffle": 'X = np.load("x.npy")\nnp.random.shuffle(X)\n'
    + 'SVC().fit(X, np.load(annotate("x.npy")))',
    "shuffled together": WINE + "from sklearn.utils import shuffle\nSVC().fit(*shuffle(X, y))",
    "shuffled apart": WINE + "np.random.shuffle(X)\nnp.random.shuffle(y)\nSVC().fit(X, y)  # expect",
    "shuffled apart from one seed": WINE
    + "for part in (X, y):\n    np.random.seed(0)\n    np.random.shuffle(part)\nSVC().fit(X, y)",
    "labels of an earlier split": SPLIT
    + """c, d, _, _ = train_test_split(X, y, random_state=1)
accuracy_score(yb, SVC().fit(c, _).predict(d))  # expect""".replace("c, d, _, _", "c, d, _, yd"),
    "the other side's labels": SPLIT + "accuracy_score(ya, SVC().fit(a, ya).predict(b))  # expect",
    "a sorted column put back by its index": TABLE
    + 'df["v"] = df["w"].sort_values()\nSVC().fit(df[["v"]], df["y"])',
}

TUNED_ON_TEST = {
    "the maximum of a list": SPLIT
    + """found = [SVC(C=c).fit(a, ya).score(b, yb) for c in (1, 10)]  # expect
print(max(found))""",
    "a threshold": SPLIT
    + """p = LogisticRegression().fit(a, ya).predict_proba(b)[:, 1]
found = {t: accuracy_score(yb, p > t) for t in np.linspace(0, 1, 9)}  # expect
print(found[max(found, key=found.get)])""",
    "early stopping": SPLIT
    + """from xgboost import XGBClassifier
m = XGBClassifier(early_stopping_rounds=5)
m.fit(a, ya, eval_set=[(b, yb)])  # expect
print(m.score(b, yb))""",
    "only watching": SPLIT
    + "from xgboost import XGBClassifier\nXGBClassifier().fit(a, ya, eval_set=[(b, yb)]).score(b, yb)",
    "a checkpoint": SPLIT
    + """import keras
m = keras.Sequential()
m.fit(a, ya, validation_data=(b, yb), callbacks=[keras.callbacks.ModelCheckpoint("m", save_best_only=True)])  # expect
m.evaluate(b, yb)""",
    "early stopping on rows of its own": SPLIT
    + """import keras
m = keras.Sequential()
m.fit(a, ya, validation_split=0.1, callbacks=[keras.callbacks.EarlyStopping()])
m.evaluate(b, yb)""",
    "a winner copied from a plot": SPLIT
    + """errors = []
for c in range(1, 9):
    errors.append(np.mean(SVC(C=c).fit(a, ya).predict(b) != yb))  # expect
print(SVC(C=3).fit(a, ya).score(b, yb))""",
    "a table of results that is only sorted": SPLIT
    + """found = {c: SVC(C=c).fit(a, ya).score(b, yb) for c in (1, 10)}
print(sorted(found.items()))""",
    "the best in an f-string": SPLIT
    + """best = max(SVC(C=c).fit(a, ya).score(b, yb) for c in (1, 10))  # expect
print(f"accuracy {best:.2f}")""",
    "a best score resumed from a file": SPLIT
    + """import torch
best = torch.load("last.pt")["score"]
for c in range(1, 9):
    score = SVC(C=c).fit(a, ya).score(b, yb)  # expect
    if score > best:
        best = score
print(best)""",
    "a threshold from a curve": SPLIT
    + """from sklearn.metrics import roc_curve
p = LogisticRegression().fit(a, ya).predict_proba(b)[:, 1]
fpr, tpr, cuts = roc_curve(yb, p)  # expect
print(accuracy_score(yb, p > cuts[np.argmax(tpr - fpr)]))""",
    "the best fold": WINE
    + "print(max(SVC().fit(X[i], y[i]).score(X[j], y[j]) for i, j in KFold().split(X)))",
    "hand-made folds": WINE
    + """found = []
for k in range(5):
    held = np.arange(len(X)) % 5 == k
    found.append(SVC().fit(X[~held], y[~held]).score(X[held], y[held]))
print(max(found))""",
    "a test file remains": FILES
    + """a, b, ya, yb = train_test_split(first[["v"]], first.y)
print(max(SVC(C=c).fit(a, ya).score(b, yb) for c in (1, 10)))
SVC().fit(a, ya).predict(second[["v"]])""",
}

SCORED_ON_TRAIN = {
    "an unused test side": SPLIT + "m = SVC().fit(a, ya)\nm.predict(b)\nprint(m.score(a, ya))  # expect",
    "cross-validated too": WINE + "m = SVC().fit(X, y)\nm.score(X, y)\ncross_val_score(m, X, y)",
    "scored by unknown code": SPLIT
    + "from elsewhere import judge\nm = SVC().fit(a, ya)\nm.score(a, ya)\njudge(m, b, yb)",
    "shown by unknown code": WINE
    + "from elsewhere import draw\nm = SVC().fit(X, y)\ndraw(m)\nm.score(X, y)  # expect",
    "the later rows of a file": TABLE
    + 'df = df[500:]\np, q = train_test_split(df)\nSVC().fit(p[["v"]], p.y).score(p[["v"]], p.y)  # expect',
    "clusters": WINE + "from sklearn.cluster import KMeans\nKMeans().fit(X).score(X)",
    "a final refit": SPLIT + "SVC().fit(a, ya).score(b, yb)\nSVC().fit(X, y).score(X, y)",
    "the errors of a boosting round": WINE
    + "for _ in range(5):\n    wrong = (SVC().fit(X, y).predict(X) != y).sum()",
    "samples kept in columns": WINE + "Z = X.T\nSVC().fit(Z[:, :99].T, y[:99]).score(Z[:, 99:].T, y[99:])",
}


@pytest.mark.parametrize("case", RESAMPLE_BEFORE_SPLIT)
def test_resample_before_split(case):
    expect("resample-before-split", RESAMPLE_BEFORE_SPLIT[case])


@pytest.mark.parametrize("case", TRAIN_TEST_OVERLAP)
def test_train_test_overlap(case):
    expect("train-test-overlap", TRAIN_TEST_OVERLAP[case])


@pytest.mark.parametrize("case", RANDOM_SPLIT_ON_TIME)
def test_random_split_on_time(case):
    expect("random-split-on-time", RANDOM_SPLIT_ON_TIME[case])


@pytest.mark.parametrize("case", RANDOM_SPLIT_ON_GROUPS)
def test_random_split_on_groups(case):
    expect("random-split-on-groups", RANDOM_SPLIT_ON_GROUPS[case])


@pytest.mark.parametrize("case", SWAPPED_SPLIT)
def test_swapped_split(case):
    expect("swapped-split", SWAPPED_SPLIT[case])


@pytest.mark.parametrize("case", MISALIGNED_ROWS)
def test_misaligned_rows(case):
    expect("misaligned-rows", MISALIGNED_ROWS[case])


@pytest.mark.parametrize("case", TUNED_ON_TEST)
def test_tuned_on_test(case):
    expect("tuned-on-test", TUNED_ON_TEST[case])


@pytest.mark.parametrize("case", SCORED_ON_TRAIN)
def test_scored_on_train(case):
    expect("scored-on-train", SCORED_ON_TRAIN[case])


def test_a_model_that_is_fitted_on_rightly_named_test_rows_is_no_swapped_split():
    code = """
        X, y = load_wine(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        model = SVC().fit(X_test, y_test){}
        print(model.score(X_train, y_train), model.score(X_test, y_test))
    """
    expect("swapped-split", code.format(""))
    expect("fit-on-test", code.format("  # expect"))
