"""fit-on-test, fit-before-split and fit-before-cv."""

import pytest
from linting import PRELUDE, expect, findings

WINE = "X, y = load_wine(return_X_y=True)\n"
SPLIT = WINE + "a, b, ya, yb = train_test_split(X, y, random_state=0)\n"
FILES = 'first, second = pd.read_csv("train.csv"), pd.read_csv("test.csv")\n'
TABLE = 'df = pd.read_csv("rows.csv")\n'

ON_TEST = {
    "a separate fit": SPLIT
    + """s = StandardScaler()
m = SVC().fit(s.fit_transform(a), ya)
s.fit(b)  # expect
m.score(s.transform(b), yb)""",
    "a function that fits at once": SPLIT
    + """from sklearn.preprocessing import scale
m = SVC().fit(scale(a), ya)
m.predict(scale(b))  # expect""",
    "a loop over both frames": FILES
    + """for part in (first, second):
    part["city"] = LabelEncoder().fit_transform(part["city"])  # expect
SVC().fit(first[["city"]], first["y"]).predict(second[["city"]])""",
    "unknown columns": FILES
    + """for name in first.select_dtypes("object").columns:
    first[name] = LabelEncoder().fit_transform(first[name])
    second[name] = LabelEncoder().fit_transform(second[name])  # expect
SVC().fit(first.drop(columns="y"), first["y"]).predict(second)""",
    "an encoder applied down the columns": FILES
    + """m = SVC().fit(first.drop(columns="y").apply(LabelEncoder().fit_transform), first["y"])
m.predict(second.apply(LabelEncoder().fit_transform))  # expect""",
    "a flag that picks the fit": SPLIT
    + """s = StandardScaler()
def prepare(rows, fit=False):
    return s.fit_transform(rows) if fit else s.transform(rows)
SVC().fit(prepare(a, fit=True), ya).score(prepare(b), yb)""",
    "a flag left on": SPLIT
    + """s = StandardScaler()
def prepare(rows, fit=True):
    if fit:
        return s.fit_transform(rows)  # expect
    return s.transform(rows)
SVC().fit(prepare(a), ya).score(prepare(b), yb)""",
    "a mode that fits or loads": """import sys, joblib
mode = sys.argv[1]
rows = pd.read_csv(sys.argv[2])
s = StandardScaler().fit(rows) if mode == "train" else joblib.load("scaler.pkl")
ready = s.transform(rows)
if mode == "train":
    joblib.dump(SVC().fit(ready, rows["y"]), "model.pkl")
else:
    joblib.load("model.pkl").predict(ready)""",
    "slices": WINE
    + """n = int(len(X) * 0.8)
m = SVC().fit(StandardScaler().fit_transform(X[:n]), y[:n])
m.score(StandardScaler().fit_transform(X[n:]), y[n:])  # expect""",
    "dates": TABLE
    + """old, new = df[df["date"] < "2020"], df[df["date"] >= "2020"]
m = SVC().fit(StandardScaler().fit_transform(old[["v"]]), old["y"])
m.predict(StandardScaler().fit_transform(new[["v"]]))  # expect""",
    "sample and drop": TABLE
    + """p = df.sample(frac=0.8, random_state=1)
q = df.drop(p.index)
m = SVC().fit(StandardScaler().fit_transform(p[["v"]]), p["y"])
m.predict(StandardScaler().fit_transform(q[["v"]]))  # expect""",
    "a fold": WINE
    + """for i, j in KFold().split(X):
    m = SVC().fit(StandardScaler().fit_transform(X[i]), y[i])
    m.score(StandardScaler().fit_transform(X[j]), y[j])  # expect""",
    "a dict of sides": SPLIT
    + """sides = {"p": a, "q": b}
ready = {name: StandardScaler().fit_transform(rows) for name, rows in sides.items()}  # expect
SVC().fit(ready["p"], ya).score(ready["q"], yb)""",
    "features built row by row": SPLIT
    + """from elsewhere import embed
m = SVC().fit(StandardScaler().fit_transform([embed(row) for row in a]), ya)
m.predict(StandardScaler().fit_transform([embed(row) for row in b]))  # expect""",
    "the labels' scaler": SPLIT
    + """m = Ridge().fit(a, StandardScaler().fit_transform(ya))
m.score(b, StandardScaler().fit_transform(yb))  # expect""",
    "a model": SPLIT + "m = SVC().fit(a, ya)\nm.fit(b, yb)  # expect\nm.score(b, yb)",
    "a pipeline": SPLIT
    + "m = make_pipeline(StandardScaler(), SVC())\nm.fit(b, yb)  # expect\nm.score(b, yb)",
    "a tokenizer": SPLIT
    + """from tensorflow.keras.preprocessing.text import Tokenizer
t, u = Tokenizer(), Tokenizer()
t.fit_on_texts(a)
u.fit_on_texts(b)  # expect
SVC().fit(t.texts_to_sequences(a), ya).predict(u.texts_to_sequences(b))""",
    "arguments that nothing supplies": """def run(p, q, labels):
    m = SVC().fit(StandardScaler().fit_transform(p), labels)
    return m.predict(StandardScaler().fit_transform(q))""",
    "calibration on validation rows": SPLIT
    + """from sklearn.calibration import CalibratedClassifierCV
CalibratedClassifierCV(SVC().fit(a, ya), cv="prefit").fit(b, yb).score(b, yb)""",
    "a blender on held-out predictions": SPLIT
    + """level = np.column_stack([SVC().fit(a, ya).predict(b), Ridge().fit(a, ya).predict(b)])
LogisticRegression().fit(level, yb).score(level, yb)""",
    "rows that get a test set's name only afterwards": """from elsewhere import load, cut
rows = StandardScaler().fit_transform(load())
X_train, X_test = cut(rows), rows""",
    "a mask of valid rows": """from elsewhere import load
X_train, rows = load()
valid = rows.notna()
StandardScaler().fit_transform(rows)""",
    "a constant fill": SPLIT
    + """from sklearn.impute import SimpleImputer
SVC().fit(a, ya).predict(SimpleImputer(strategy="constant").fit_transform(b))""",
    "a step that saw more than the test file": FILES
    + """from elsewhere import widen
both = pd.concat([first, second])
both["c"] = LabelEncoder().fit_transform(both["c"])
SVC().fit(widen(both[: len(first)]), first["y"]).predict(both[len(first) :])""",
}

BEFORE_SPLIT = {
    "fitted early and applied late": WINE
    + """s = StandardScaler().fit(X)  # expect
a, b, ya, yb = train_test_split(X, y)
SVC().fit(s.transform(a), ya).score(s.transform(b), yb)""",
    "on both sides stacked": SPLIT
    + """s = PCA().fit(np.vstack([a, b]))  # expect
SVC().fit(s.transform(a), ya).score(s.transform(b), yb)""",
    "parted by a flag": FILES
    + """first["known"], second["known"] = 1, 0
both = pd.concat([first, second])
both[["v"]] = StandardScaler().fit_transform(both[["v"]])  # expect
p, q = both[both.known == 1], both[both.known == 0]
SVC().fit(p[["v"]], p["y"]).predict(q[["v"]])""",
    "parted by a missing target": FILES
    + """both = pd.concat([first, second])
both[["v"]] = StandardScaler().fit_transform(both[["v"]])  # expect
p, q = both[both.y.notnull()], both[both.y.isnull()]
SVC().fit(p[["v"]], p["y"]).predict(q[["v"]])""",
    "parted by keys": FILES
    + """both = pd.concat([first, second], keys=["p", "q"])
s = StandardScaler().fit(both.loc["p"][["v"]])
SVC().fit(s.transform(both.loc["p"][["v"]]), first["y"]).predict(s.transform(both.loc["q"][["v"]]))""",
    "fitted after parting again": FILES
    + """both = pd.get_dummies(pd.concat([first.drop(columns="y"), second]))
p, q = both.iloc[:891], both.iloc[891:]
s = StandardScaler().fit(p)
SVC().fit(s.transform(p), first["y"]).predict(s.transform(q))""",
    "a selector's mask as a column list": TABLE
    + """from sklearn.feature_selection import SelectKBest
X, y = df.drop(columns="y"), df["y"]
chooser = SelectKBest().fit(X, y)  # expect
kept = X.columns[chooser.get_support()].tolist()
a, b, ya, yb = train_test_split(X[kept], y)
SVC().fit(a, ya).score(b, yb)""",
    "importances that pick the columns": TABLE
    + """X, y = df.drop(columns="y"), df["y"]
forest = RandomForestClassifier().fit(X, y)  # expect
best = pd.Series(forest.feature_importances_, index=X.columns).nlargest(5).index
a, b, ya, yb = train_test_split(X[best], y)
SVC().fit(a, ya).score(b, yb)""",
    "importances that are only plotted": TABLE
    + """X, y = df.drop(columns="y"), df["y"]
pd.Series(RandomForestClassifier().fit(X, y).feature_importances_).plot()
a, b, ya, yb = train_test_split(X, y)
SVC().fit(a, ya).score(b, yb)""",
    "clusters as a feature": TABLE
    + """from sklearn.cluster import KMeans
df["kind"] = KMeans(3).fit_predict(df[["u", "v"]])  # expect
a, b, ya, yb = train_test_split(df[["kind"]], df["y"])
SVC().fit(a, ya).score(b, yb)""",
    "a final refit": SPLIT
    + """s = StandardScaler()
m = SVC().fit(s.fit_transform(a), ya)
m.score(s.transform(b), yb)
m.fit(s.fit_transform(X), y)""",
    "a scaled column that is dropped": TABLE
    + """df["z"] = StandardScaler().fit_transform(df[["v"]])
a, b, ya, yb = train_test_split(df.drop(columns=["z", "y"]), df["y"])
SVC().fit(a, ya).score(b, yb)""",
    "a pipeline": SPLIT + "make_pipeline(StandardScaler(), PCA(), SVC()).fit(a, ya).score(b, yb)",
    "no model yet": WINE + "X = PCA().fit_transform(X)  # expect\na, b = train_test_split(X)",
    "no split": WINE + "SVC().fit(StandardScaler().fit_transform(X), y)",
    "one arm of a branch": WINE
    + """if input():
    X = StandardScaler().fit_transform(X)  # expect
a, b, ya, yb = train_test_split(X, y)
SVC().fit(a, ya).score(b, yb)""",
    "an unknown function in between": WINE
    + """from elsewhere import rebuild
a, b, ya, yb = train_test_split(rebuild(StandardScaler().fit_transform(X)), y)  # expect
SVC().fit(a, ya).score(b, yb)""",
    "the same seed twice": SPLIT
    + """s = StandardScaler().fit(a)
c, d, yc, yd = train_test_split(s.transform(X), y, random_state=0)
SVC().fit(c, yc).score(d, yd)""",
    "a column transformer": TABLE
    + """from sklearn.compose import ColumnTransformer
t = ColumnTransformer([("n", StandardScaler(), ["u", "v"])])
X = t.fit_transform(df)  # expect
a, b, ya, yb = train_test_split(X, df["y"])
SVC().fit(a, ya).score(b, yb)""",
    "validation_split": WINE
    + """import keras
X = StandardScaler().fit_transform(X)  # expect
keras.Sequential().fit(X, y, validation_split=0.2)""",
    "validation_split beside a clean test set": SPLIT
    + """import keras
s = StandardScaler().fit(a)
m = keras.Sequential()
m.fit(s.transform(a), ya, validation_split=0.2)
m.evaluate(s.transform(b), yb)""",
    "validation_split in a function that is handed training rows": """import keras
def train(X_train, y_train):
    keras.Sequential().fit(StandardScaler().fit_transform(X_train), y_train, validation_split=0.2)""",
    "rows up to a date in the index": TABLE
    + """s = StandardScaler().fit(df[df.index < "2020"])
z = s.transform(df)
Ridge().fit(z[:900], df.y[:900]).predict(z[900:])""",
    "DMatrix": WINE
    + """import xgboost as xgb
a, b, ya, yb = train_test_split(PCA().fit_transform(X), y)  # expect
xgb.train({}, xgb.DMatrix(a, label=ya)).predict(xgb.DMatrix(b))""",
    "each image by itself": """from elsewhere import read, paths, labels
X = [StandardScaler().fit_transform(read(path)) for path in paths]
a, b, ya, yb = train_test_split(np.array(X), labels)
SVC().fit(a, ya).score(b, yb)""",
    "windows of a scaled series": TABLE
    + """z = StandardScaler().fit_transform(df[["v"]])  # expect
n = int(len(z) * 0.8)
def windows(s):
    xs, ys = [], []
    for i in range(60, len(s)):
        xs.append(s[i - 60 : i, 0])
        ys.append(s[i, 0])
    return np.array(xs), np.array(ys)
(a, ya), (b, yb) = windows(z[:n]), windows(z[n - 60 :])
Ridge().fit(a, ya).score(b, yb)""",
    "a hand-made transformer": WINE
    + """class Centre:
    def fit(self, rows):
        self.inner = StandardScaler().fit(rows)  # expect
        return self
    def transform(self, rows):
        return self.inner.transform(rows)
a, b, ya, yb = train_test_split(Centre().fit(X).transform(X), y)
SVC().fit(a, ya).score(b, yb)""",
}

BEFORE_CV = {
    "a search on the training part": SPLIT
    + """s = StandardScaler().fit(a)  # expect
GridSearchCV(SVC(), {}).fit(s.transform(a), ya).score(s.transform(b), yb)""",
    "a loop of folds": WINE
    + """X = PCA().fit_transform(X)  # expect
for i, j in KFold().split(X):
    SVC().fit(X[i], y[i]).score(X[j], y[j])""",
    "a pipeline": WINE + "cross_val_score(make_pipeline(StandardScaler(), SVC()), X, y)",
    "a search of a pipeline": SPLIT
    + "GridSearchCV(make_pipeline(PCA(), SVC()), {}).fit(a, ya).best_estimator_.score(b, yb)",
    "already reported before the split": WINE
    + """a, b, ya, yb = train_test_split(PCA().fit_transform(X), y)
GridSearchCV(SVC(), {}).fit(a, ya).score(b, yb)""",
    "out-of-fold stacking": WINE
    + """from sklearn.model_selection import cross_val_predict
level = cross_val_predict(make_pipeline(PCA(), SVC()), X, y)
cross_val_score(Ridge(), np.c_[X, level], y)""",
    "columns ranked by a model of all the rows": TABLE
    + """X, y = df.drop(columns="y"), df["y"]
forest = RandomForestClassifier().fit(X, y)  # expect
ranks = pd.DataFrame({"name": X.columns, "worth": forest.feature_importances_}).sort_values("worth")
cross_val_score(SVC(), X[ranks.name[:5]], y)""",
}


@pytest.mark.parametrize("case", ON_TEST)
def test_fit_on_test(case):
    expect("fit-on-test", ON_TEST[case])


@pytest.mark.parametrize("case", BEFORE_SPLIT)
def test_fit_before_split(case):
    expect("fit-before-split", BEFORE_SPLIT[case])


@pytest.mark.parametrize("case", BEFORE_CV)
def test_fit_before_cv(case):
    expect("fit-before-cv", BEFORE_CV[case])


def test_a_model_that_a_helper_fits_to_each_side_is_only_a_warning():
    code = (
        PRELUDE
        + """
def propensity(rows, treated):
    return SVC().fit(rows, treated).score(rows, treated)
a, b, ya, yb = train_test_split(*load_wine(return_X_y=True))
print(propensity(a, ya), propensity(b, yb))
"""
    )
    assert [each.confidence for each in findings("fit-on-test", code)] == ["medium"]
