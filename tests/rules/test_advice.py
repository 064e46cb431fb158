"""The advice on scales, features, models and paths. Each program starts with a loaded, split table."""

from textwrap import dedent

import pytest
from linting import expect, findings

START = """\
from sklearn import cluster, ensemble, metrics, naive_bayes, neighbors, neural_network, preprocessing, tree
from tensorflow import keras
import joblib, seaborn, torch
df = pd.read_csv("customers.csv")
X, y = df.drop(columns="price"), df["price"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
"""
FIVE = "SVC(), LogisticRegression(), naive_bayes.GaussianNB(), tree.DecisionTreeClassifier(random_state=0)"
GUESS = "guess = SVC().fit(X_train, y_train).predict(X_test)\n"
CUSTOMARY = ", ".join(
    f"metrics.{name}_score(y_test, guess)" for name in "accuracy precision recall f1".split()
)
FOUR = ", ".join(f"metrics.{name}_score(y_test, guess)" for name in "f1 jaccard cohen_kappa roc_auc".split())
TRY = "print(model.fit(X_train, y_train).score(X_test, y_test))"

CASES = {
    "unscaled-features": [
        "SVC().fit(X_train, y_train)  # expect\nneighbors.KNeighborsClassifier().fit(X_train, y_train)",
        "cluster.KMeans(3).fit(df[['age', 'income']])  # expect",
        "PCA(2).fit_transform(X.fillna(0).values)  # expect",
        "cross_val_score(make_pipeline(PCA(2), SVC()), X, y)  # expect",
        "SVC().fit(pd.get_dummies(df).drop(columns='price'), y)  # expect",
        "keras.Sequential([keras.layers.Dense(1)]).fit(X, y)  # expect",
        "SVC().fit(*load_wine(return_X_y=True))  # expect",
        "keras.Sequential([keras.layers.Normalization(), keras.layers.Dense(1)]).fit(X, y)",
        "RandomForestClassifier().fit(X, y)",
        "make_pipeline(StandardScaler(), SVC()).fit(X, y)",
        "SVC().fit(X / 255, y)",
        "PCA(2).fit(df.iloc[:, 5:33])",
        "cluster.KMeans(3).fit(df.iloc[:, [3, 4]])",
        "SVC().fit(pd.get_dummies(X) / 255, y)",
        "SVC().fit((X - X.mean()) / X.std(), y)",
        "SVC().fit(prepare(X), y)",
        "SVC().fit(df[['age']], y)",
        "X[['age']] = StandardScaler().fit_transform(X[['age']])\nSVC().fit(X, y)",
        "SVC().fit(X, y)\nSVC().fit(StandardScaler().fit_transform(X), y)",
        "cluster.KMeans(3).fit(df[['latitude', 'longitude']])",
        "keras.Sequential([keras.layers.Convolution1D(8, 3), keras.layers.Dense(1)]).fit(X, y)",
        "PCA(2).fit(X)  # expect\nPCA(2).fit(pd.read_csv('test.csv'))",
        "from PIL import Image\nImage.open(df.index[0])\nSVC().fit(X, y)",
        "SVC().fit(df[['Lag1', 'Lag2']], y)",
        "SVC().fit(df[['x1', 'x2']], y)  # expect",
        "SVC().fit(pd.read_csv('spectra.csv'), pd.read_csv('kinds.csv'))",
    ],
    "unscaled-target": [
        "neural_network.MLPRegressor().fit(X_train, y_train)  # expect",
        "net = keras.Sequential()\nnet.compile(loss='mse')\nnet.fit(X, y.values)  # expect",
        """
        net, loss = torch.nn.Linear(3, 1), torch.nn.MSELoss()
        guess = net(torch.tensor(X.values))  # expect
        loss(guess, torch.tensor(y.values)).backward()
        """,
        "net = keras.Sequential()\nnet.compile(loss='binary_crossentropy')\nnet.fit(X, y)",
        "net = keras.Sequential([keras.layers.Dense(1, activation='sigmoid')])\n"
        "net.compile(loss='mse')\nnet.fit(X, y)",
        "neural_network.MLPRegressor().fit(X, np.log1p(y))",
        "neural_network.MLPRegressor().fit(X, y / 1000)",
        "Ridge().fit(X, y)",
        "neural_network.MLPRegressor().fit(X, df['age'])",
    ],
    "target-not-inspected": [
        "# %%\ndf\n# %%\nSVC().fit(X, y)",
        "# %%\ndf = pd.read_csv('cleaned.csv')\n# %%\nSVC().fit(df[['age']], df['price'])",
        "# %%\ndf.head()\n# %%\nSVC().fit(X, y)  # expect",
        "# %%\nprint(df.isna().sum(), df['age'].mean(), X.describe())\n# %%\nSVC().fit(X, y)  # expect",
        "SVC().fit(X, y)",
        "# %%\nplt.imshow(X.values[0].reshape(8, 8))\n# %%\nSVC().fit(X, y)",
        "# %%\nguess = SVC().fit(X_train, y_train).predict(X_test)\n"
        "# %%\nprint(metrics.classification_report(y_test, guess))",
        *[
            f"# %%\n{look}\n# %%\nSVC().fit(X, y)"
            for look in (
                "y.value_counts()",
                "df.describe()",
                "df.hist()",
                "seaborn.countplot(x='price', data=df)",
                "np.bincount(y_train)",
                "df.groupby('price').size()",
                "explore(df)",
            )
        ],
    ],
    "unchecked-pca": [
        "pca = PCA(5)  # expect\nSVC().fit(pca.fit_transform(X_train), y_train)",
        "make_pipeline(PCA(n_components=0.9), SVC()).fit(X, y)  # expect",
        "make_pipeline(PCA(), SVC()).fit(X, y)",
        "make_pipeline(PCA(0.9), SVC()).fit(*fetch_openml('mnist_784', return_X_y=True))",
        "plt.imshow(X.values[0].reshape(8, 8))\nmake_pipeline(PCA(0.9), SVC()).fit(X, y)",
        "make_pipeline(PCA(0.99), SVC()).fit(X, y)",
        "Z = PCA(2).fit_transform(X)\nplt.scatter(Z[:, 0], Z[:, 1])\nSVC().fit(Z, y)",
        "make_pipeline(PCA(5), SVC()).fit(X, y)\nSVC().fit(X, y)",
        "for n in (2, 5):\n    make_pipeline(PCA(n), SVC()).fit(X, y)",
        "GridSearchCV(make_pipeline(PCA(5), SVC()), {'pca__n_components': [2, 5]}).fit(X, y)",
        "cluster.KMeans().fit(PCA(2).fit_transform(X))",
    ],
    "feature-explosion": [
        "pd.get_dummies(df, columns=['city', 'customer_id'])  # expect",
        "pd.get_dummies(df['Name'])  # expect",
        "print(df['description'])\npd.get_dummies(df)  # expect",
        "preprocessing.OneHotEncoder().fit_transform(df[['user_id']])  # expect",
        "preprocessing.PolynomialFeatures(3).fit_transform(X)  # expect",
        "pd.get_dummies(df, columns=['city', 'store_id', 'Do Not Email'])",
        "pd.get_dummies(df.drop(columns='Name'))",
        "df['Name'] = df['Name'].str.extract('(Mr|Ms)')\npd.get_dummies(df, columns=['Name'])",
        "preprocessing.PolynomialFeatures(2).fit_transform(X)",
        "preprocessing.PolynomialFeatures(5).fit_transform(df[['age']])",
    ],
    "too-many-models": [
        f"for model in [{FIVE}, RandomForestClassifier()]:\n    model.fit(X, y)  # expect",
        f"for model in [{FIVE}, RandomForestClassifier(max_depth=4)]:\n    model.fit(X, y)",
        f"for model in [{FIVE}, SVC()]:\n    model.fit(X, y)",
        f"for model in [{FIVE}, RandomForestClassifier()]:\n    model.fit(X, y)\n"
        "GridSearchCV(SVC(), {'C': [1, 10]}).fit(X, y)",
    ],
    "too-many-metrics": [
        f"{GUESS}{FOUR}  # expect",
        f"def main():\n    {GUESS}    print({FOUR})  # expect\nmain()",
        f"{GUESS}{FOUR}  # expect\nguess = Ridge().fit(X_train, y_train).predict(X_test)\n{FOUR}",
        f"{GUESS}{CUSTOMARY}, metrics.roc_auc_score(y_test, guess), metrics.log_loss(y_test, guess)",
        f"guess = GridSearchCV(SVC(), {{}}, scoring='f1').fit(X_train, y_train).predict(X_test)\n{FOUR}",
        f"guess = joblib.load('model.pkl').predict(X_test)\n{FOUR}",
        f"{GUESS}metrics.r2_score(y_test, guess), metrics.explained_variance_score(y_test, guess)\n"
        "metrics.mean_squared_error(y_test, guess), metrics.mean_absolute_error(y_test, guess)",
    ],
    "test-set-reused": [
        f"for model in [{FIVE}]:\n    {TRY}  # expect",
        f"for model in [Ridge(), LogisticRegression()]:\n    {TRY}  # expect",
        f"for c in [1, 10]:\n    model = SVC(C=c)\n    {TRY}  # expect",
        f"for depth in range(1, 400):\n    model = RandomForestClassifier(max_depth=depth)\n    {TRY}  # expect",
        f"model = SVC()\n{TRY}\nmodel.set_params(C=9)\n{TRY}  # expect",
        f"model = SVC()\n{TRY}\n{TRY}",
        f"for seed in range(3):\n    model = SVC(random_state=seed)\n    {TRY}",
        f"from sklearn.dummy import DummyClassifier\nfor model in [DummyClassifier(), SVC()]:\n    {TRY}",
        f"import lib\nfor model in [{FIVE}]:\n    lib.check(y_test, model.fit(X_train, y_train).predict(X_test))",
        "class Mine:\n    def fit(self, X, y):\n        self.w = np.linalg.pinv(X) @ y\n"
        "    def predict(self, X):\n        return X @ self.w\nfor model in [Ridge(), Mine()]:\n"
        "    model.fit(X_train, y_train)\n    print(metrics.r2_score(y_test, model.predict(X_test)))",
        f"model = SVC() if input() else Ridge()\n{TRY}",
        f"model = GridSearchCV(SVC(), {{'C': [1, 10]}})\n{TRY}",
        f"print(max([model.fit(X_train, y_train).score(X_test, y_test) for model in [{FIVE}]]))",
        f"for model in [{FIVE}]:\n    print(cross_val_score(model, X_train, y_train))\n{TRY}",
        f"A, B, a, b = train_test_split(X_train, y_train)\nfor model in [{FIVE}]:\n"
        "    print(model.fit(A, a).score(B, b))",
    ],
    "unstratified-split": [
        "A, B, a, b = train_test_split(X, y)  # expect\nSVC(class_weight='balanced').fit(A, a)",
        "A, B, a, b = train_test_split(X, y)  # expect\nSVC().fit(*SMOTE().fit_resample(A, a))",
        "cross_val_score(SVC(class_weight={1: 9}), X, y, cv=KFold(5))  # expect",
        "cross_val_score(SVC(class_weight='balanced'), X, y, cv=5)",
        "def run(weights):\n    cross_val_score(SVC(class_weight=weights), X, y, cv=KFold(5))",
        "SVC(class_weight='balanced').fit(X_train, y_train)",
        "A, B, a, b = train_test_split(X, y)\nSVC(class_weight=None).fit(A, a)",
        "A, B, a, b = train_test_split(X, y, shuffle=False)\nSVC(class_weight='balanced').fit(A, a)",
        "X, y = SMOTE().fit_resample(X, y)\nA, B, a, b = train_test_split(X, y)\nSVC().fit(A, a)",
    ],
    "no-final-refit": [
        f"model = make_pipeline(PCA(), SVC()).fit(X_train, y_train)\nmodel.score(X_test, y_test)\n{end}"
        for end in (
            "joblib.dump(model, 'model.pkl')  # expect",
            "model.predict(pd.read_csv('test.csv'))  # expect",
            "model.fit(X, y)\njoblib.dump(model, 'model.pkl')",
            "model.fit(X, y).predict(pd.read_csv('test.csv'))",
            "print(model.predict(X_test))",
            "other = LogisticRegression().fit(X_train, y_train)\nother.score(X_test, y_test)\n"
            "joblib.dump(model, 'svc.pkl')\njoblib.dump(other, 'linear.pkl')",
            "joblib.dump(StandardScaler().fit(X_train), 'scaler.pkl')\n"
            "joblib.dump(model, 'svc.pkl')  # expect",
            "from sklearn.calibration import CalibratedClassifierCV\n"
            "A, B, a, b = train_test_split(X_test, y_test)\n"
            "final = CalibratedClassifierCV(model, cv='prefit').fit(A, a)\n"
            "final.score(B, b)\njoblib.dump(final, 'model.pkl')",
        )
    ],
    "machine-specific-path": [
        "pd.read_csv('/home/me/a.csv')  # expect\npd.read_csv('/home/me/b.csv')",
        r"pd.read_csv(r'C:\Users\me\a.csv')  # expect",
        "folder = 'D:/work'\ndf.to_csv(f'{folder}/{name}.csv')  # expect",
        "import pickle\npickle.load(open('/Users/me/model.pkl', 'rb'))  # expect",
        "pd.read_csv('/home/jovyan/a.csv')",
        "pd.read_csv('data/home/me/a.csv')",
        "print('/home/me/a.csv')",
    ],
}


@pytest.mark.parametrize(("rule", "code"), [(rule, code) for rule, codes in CASES.items() for code in codes])
def test_case(rule, code):
    expect(rule, START + dedent(code) + "\n")


@pytest.mark.parametrize(
    ("path", "reported"),
    [
        ("03_train.py", False),
        ("chapter_08/tuning.py", False),
        ("day12-imputers/knn.py", False),
        ("examples/stacking.py", False),
        ("01_start.py", True),
        ("2024-churn.py", True),
        ("3d_shapes.py", True),
        ("07-churn/model.py", True),
    ],
)
def test_only_the_first_notebook_of_a_series_has_to_inspect_the_target(path, reported):
    code = f"# %%\n{START}# %%\nSVC().fit(X, y)\n"
    assert bool(findings("target-not-inspected", code, path)) == reported


@pytest.mark.parametrize("rule", ["too-many-metrics", "test-set-reused"])
def test_a_lesson_is_not_spared(rule):
    code = f"{START}for model in [{FIVE}]:\n"
    code += f"    guess = model.fit(X_train, y_train).predict(X_test)\n    {FOUR}\n"
    assert findings(rule, code, "ch04.py")


def test_a_path_built_from_the_scripts_own_place_is_portable():
    code = (
        "import os, pandas  # not /home/\npandas.read_csv(os.path.join(os.path.dirname(__file__), 'a.csv'))\n"
    )
    assert not findings("machine-specific-path", code, "/home/me/project/train.py")
