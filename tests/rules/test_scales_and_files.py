"""raw-data-overwritten, inconsistent-preprocessing and target-transform-not-inverted."""

import pytest
from linting import expect, expect_in_project
from one_liners import lines

SPLIT = """\
from sklearn.impute import SimpleImputer
from sklearn.metrics import mean_absolute_error as error
from sklearn.preprocessing import MinMaxScaler
df = pd.read_csv("homes.csv")
a, b, ya, yb = train_test_split(df.drop(columns="price"), df["price"])
s, t, m = StandardScaler(), StandardScaler(), Ridge()
"""


@pytest.mark.parametrize(
    "code",
    lines("""
    pd.read_csv("a.csv").dropna().to_csv("./a.csv")  # expect
    pd.read_parquet("a.pq").dropna().to_parquet(path="a.pq")  # expect
    np.save("a.npy", np.load("a.npy") / 255)  # expect
    import os // p = os.path.join("data", "a.csv") // pd.read_csv(p).dropna().to_csv("data/a.csv")  # expect
    def clean(path): //     pd.read_csv(path).dropna().to_csv(path)  # expect
    def clean(args): //     pd.read_csv(args.file).dropna().to_csv(args.file)  # expect
    made.to_csv("days/*.csv") // pd.read_csv("days/1.csv").dropna().to_csv("days/1.csv")
    made.to_csv(f"days/{n}.csv") // pd.read_csv("days/1.csv").dropna().to_csv("days/1.csv")
    def close(name): //     t = pd.read_csv("a.csv") //     t[t.name != name].to_csv("a.csv")
    def close(name): //     t = pd.read_csv("a.csv") //     t.loc[name, "state"] = 0 //     t.to_csv("a.csv")
    def slim(): //     pd.read_csv("a.csv").drop(columns="note").to_csv("a.csv")  # expect
    t = pd.read_csv("a.csv") // t[t.age > 0].to_csv("a.csv")  # expect
    def clean(old, new): //     pd.read_csv(old).dropna().to_csv(new)
    pd.read_csv("raw/a.csv").dropna().to_csv("clean/a.csv")
    pd.read_csv("a.csv").head().to_csv("a.csv", mode="a")
    pd.concat([pd.read_csv("log.csv"), pd.DataFrame({"run": [1]})]).to_csv("log.csv")
    pd.read_csv("a.csv").to_csv("b.csv") // pd.read_csv("b.csv").dropna().to_csv("b.csv")
    import os // if os.path.exists("c.csv"): //     pd.read_csv("c.csv").dropna().to_csv("c.csv")
    try: //     log = pd.read_csv("log.csv") // except OSError: //     log = pd.DataFrame() // log.to_csv("log.csv")
    out = pd.read_csv("out.csv") // out["y"] = SVC().fit(X, y).predict(Z) // out.to_csv("out.csv")
    import json // state = json.load(open("s.json")) // state["n"] = 1 // json.dump(state, open("s.json", "w"))
    import joblib // state = joblib.load("s.pkl") // state["n"] = 1 // joblib.dump(state, "s.pkl")
    """),
)
def test_raw_data_overwritten(code):
    expect("raw-data-overwritten", code)


@pytest.mark.parametrize(
    "code",
    lines("""
    m.fit(s.fit_transform(a), ya) // m.predict(b)  # expect // m.score(b, yb)
    s.fit(a) // m.fit(a, ya) // m.predict(s.transform(b))  # expect
    m.fit(s.fit_transform(a), ya) // m.predict(pd.read_csv("new.csv"))  # expect
    m.fit(s.fit_transform(a), ya) // m.predict([[120, 3, 1985]])  # expect
    m.fit(s.fit_transform(a), ya) // m.predict([[0.1, -1, 2]])
    m.fit(PCA().fit_transform(s.fit_transform(a)), ya) // m.predict(s.transform(b))  # expect
    p = PCA() // m.fit(p.fit_transform(s.fit_transform(a)), ya) // m.predict(p.transform(b))  # expect
    m.fit(SimpleImputer().fit_transform(a), ya) // m.predict(b)  # expect
    m.fit(SimpleImputer().fit_transform(a), ya) // m.predict(b.fillna(0))
    m.fit((a - a.mean()) / a.std(), ya) // m.predict(b)  # expect
    m.fit(np.log1p(a), ya) // m.predict(b)  # expect
    a["area"] = np.log(a["area"]) // m.fit(a, ya) // m.predict(b)  # expect
    a[["area"]] = s.fit_transform(a[["area"]]) // m.fit(a, ya) // m.predict(b)  # expect
    p = make_pipeline(s, m).fit(a, ya) // p.predict(s.transform(b))  # expect
    p = make_pipeline(s, m).fit(a, ya) // m.predict(b)  # expect
    g = GridSearchCV(m, {}).fit(s.fit_transform(a), ya) // g.score(b, yb)  # expect
    m.fit(a / 255, ya) // m.predict(b / 255)
    m.fit(s.fit_transform(a), ya) // m.predict(s.transform(b))
    m.fit(s.fit_transform(a), ya) // m.predict(s.fit_transform(b))
    m.fit(s.fit_transform(a), ya) // m.predict((b - s.mean_) / s.scale_)
    m.fit(s.fit_transform(a), ya) // m.predict((b - a.mean()) / a.std())
    m.fit(s.fit_transform(a), ya) // m.predict(elsewhere(b))
    m.fit(s.fit_transform(a), ya) // m.fit(a, ya) // m.predict(b)
    m.fit(s.inverse_transform(s.fit_transform(a)), ya) // m.predict(b)
    make_pipeline(s, m).fit(a, ya).predict(b)
    for part in (a, b): //     part["area"] = np.log(part["area"]) // m.fit(a, ya).predict(b)
    if scaled: //     a, b = s.fit_transform(a), s.transform(b) // m.fit(a, ya).predict(b)
    s.fit_transform(a) // m.fit(a, ya).predict(s.transform(b))
    m.fit(a, t.fit_transform(ya)).predict(b)
    """),
)
def test_inconsistent_preprocessing(code):
    expect("inconsistent-preprocessing", SPLIT + code)


def test_a_saved_model_is_served_without_its_scaler(tmp_path):
    train = SPLIT + 'import joblib\njoblib.dump(m.fit(s.fit_transform(a), ya), "model.pkl")\n'
    serve = 'import joblib\njoblib.load("model.pkl").predict(pd.read_csv("new.csv"))  # expect\n'
    expect_in_project("inconsistent-preprocessing", tmp_path, {"train.py": train, "serve.py": serve})


def test_it_is_unknown_which_of_two_scripts_saved_a_model(tmp_path):
    saving = SPLIT + 'import joblib\njoblib.dump(m.fit({}, ya), "model.pkl")\n'
    serve = 'import joblib\njoblib.load("model.pkl").predict(pd.read_csv("new.csv"))\n'
    files = {
        "early.py": saving.format("s.fit_transform(a)"),
        "late.py": saving.format("a"),
        "serve.py": serve,
    }
    expect_in_project("inconsistent-preprocessing", tmp_path, files)


@pytest.mark.parametrize(
    "code",
    lines("""
    m.fit(a, np.log(ya)) // error(yb, m.predict(b))  # expect
    m.fit(a, np.log(ya)) // error(m.predict(b), yb)  # expect
    m.fit(a, np.log(ya)) // m.score(b, yb)  # expect
    m.fit(a, np.log(ya)) // np.mean((m.predict(b) - yb) ** 2)  # expect
    m.fit(a, np.log(ya)) // error(np.log(yb), np.exp(m.predict(b)))  # expect
    m.fit(a, ya) // error(yb, np.exp(m.predict(b)))  # expect
    m.fit(a, t.fit_transform(ya.values.reshape(-1, 1)).ravel()) // error(yb, m.predict(b))  # expect
    m.fit(a, np.log1p(ya)) // p = np.exp(m.predict(b))  # expect // error(yb, p)
    m.fit(a, np.log10(ya)) // p = np.exp(m.predict(b))  # expect
    m.fit(s.fit_transform(a), t.fit_transform(ya)) // s.inverse_transform(m.predict(s.transform(b)))  # expect
    m.fit(a, np.log1p(ya)) // p = np.exp(m.predict(b))
    m.fit(a, np.log1p(ya)) // error(yb, np.exp(m.predict(b)) - 1)
    m.fit(a, np.log1p(ya)) // p = np.exp(m.predict(b)) // p -= 1 // error(yb, p)
    m.fit(a, np.log(ya + 1)) // error(yb, np.expm1(m.predict(b)))
    m.fit(a, np.log10(ya)) // error(yb, 10 ** m.predict(b))
    m.fit(a, np.log(ya)) // error(np.log(yb), m.predict(b))
    m.fit(a, ya) // error(np.log(yb), np.log(m.predict(b)))
    m.fit(a, t.fit_transform(ya)) // error(yb, t.inverse_transform(m.predict(b)))
    m.fit(a, t.fit_transform(ya)) // error(t.transform(yb), m.predict(b))
    m.fit(a, t.fit_transform(ya)) // error(yb, StandardScaler().fit(ya).inverse_transform(m.predict(b)))
    m.fit(a, np.log(ya)) // error(yb, elsewhere(m.predict(b)))
    from scipy.stats import spearmanr // m.fit(a, np.log(ya)) // spearmanr(yb, m.predict(b))
    """),
)
def test_target_transform_not_inverted(code):
    expect("target-transform-not-inverted", SPLIT + code)


def test_the_steps_inside_a_dataset_object_are_unknown():
    code = """
class Batches:
    def __init__(self, X, y):
        self.X, self.y = X, y
    def __getitem__(self, index):
        return take(self.X, index), take(self.y, index)
m.fit(Batches(s.fit_transform(a), ya))
m.predict(s.transform(b))
"""
    expect("inconsistent-preprocessing", SPLIT + code)


def test_a_model_may_centre_its_own_copy_of_the_features():
    code = """
class Centred:
    def fit(self, X, y):
        X -= X.mean()
        self.weights = solve(X, y)
    def predict(self, X):
        return X @ self.weights
own = Centred()
own.fit(a, ya)
own.predict(b)
"""
    expect("inconsistent-preprocessing", SPLIT + code)
