"""Each fixable mistake, and awkward code that may stand before and after it.

A hazard is `before | after`, and `;;` ends a line. What it puts in `kept` must not be changed by a fix.
"""

from typing import NamedTuple


class Mistake(NamedTuple):
    rule: str
    start: str
    wrong: str
    end: str
    hazards: str


TAKE = 'X, y = df[["age", "pay"]], df["churn"]\n'
SPLIT = "a, b, ya, yb = train_test_split(X, y, random_state=0)\n"
TRAINED = TAKE + SPLIT + "m = GaussianNB().fit(a, ya)\np = m.predict(b)\n"
FIT = 'print(Ridge().fit(df.drop(columns="churn"), df["churn"]).intercept_)'

ALIASES = """
    other = df | df["new"] = 1 ;; kept.append("new" in other)
    both = [df, test] | for t in both: t["new"] = 1 ;; kept.append("new" in df)
    named = {"all": df} | named["all"]["new"] = 1 ;; kept.append("new" in df)
    def mark(t): t["new"] = 1 ;; held = (df, 1) | mark(held[0]) ;; kept.append("new" in df)
    def same(t): return t ;; twin = same(df) | twin["new"] = 1 ;; kept.append("new" in df)
    held = [] ;; held.append(df) | df["new"] = 1 ;; kept.append("new" in held[0])
    box = types.SimpleNamespace(t=df) | df["new"] = 1 ;; kept.append("new" in box.t)
    box = types.SimpleNamespace() ;; box.t = df | df["new"] = 1 ;; kept.append("new" in box.t)
    named = dict(all=df) | df["new"] = 1 ;; kept.append("new" in named["all"])
    named = {} ;; named.update(all=df) | df["new"] = 1 ;; kept.append("new" in named["all"])
    other = df.pipe(lambda t: t) | kept.append(len(other.columns))
"""

MISTAKES = [
    Mistake(
        "unassigned-drop",
        "",
        'df.drop(columns=["city"])',
        FIT,
        ALIASES
        + """
        | kept.append(df.city.sum())
        | kept.append(df.iloc[:, 3].name)
        | kept.append(df.columns[3])
        | kept.append(list(df)[3])
        | kept.append(df.values[:, 3].sum())
        | kept.append(df.to_numpy()[0][3])
        | kept.append(df.mean().iloc[3])
        | kept.append(df.loc[0, "city"])
        | kept.append(df.loc[:, "pay":"churn"].shape)
        | kept.append(df.groupby("city")["pay"].mean().sum())
        | kept.append(df.groupby("churn").agg({"city": "max"}).shape)
        | kept.append(len(df.query("city > 0")))
        | kept.append(df["ci" + "ty"].sum())
        | kept.append(getattr(df, "city").sum())
        | kept.append(df.apply(lambda row: row["city"], axis=1).sum())
        | kept.append([row.city for row in df.itertuples()])
        | kept.append(df.merge(test, on="city").shape[0])
        | kept.append(pd.concat([df, test])["city"].sum())
        | kept.append(df.copy()[df.age > 40].head().city.sum())
        | kept.append(pd.get_dummies(df, columns=["city"]).shape)
        | kept.append(df.describe()["city"]["max"])
        | kept.append(df.dtypes.iloc[3].name)
        | kept.append(df.sum(axis=1).shape)
        | df.columns = ["a", "age", "pay", "d", "churn"]
        | first, second = train_test_split(df, random_state=0) ;; kept.append(second["city"].sum())
        | print(f"{df['city'].sum()}")
        | df.to_csv("clean.csv") ;; kept.append(pd.read_csv("clean.csv")["city"].sum())
        | out = "clean.csv" ;; df.to_csv(out) ;; kept.append(pd.read_csv(out)["city"].sum())
        | Ridge().fit(df, df["pay"]).predict(test.drop(columns="debt"))
        | r = Ridge().fit(df, df["pay"]) ;; r.predict(np.ones((1, 5)))
        | r = Ridge().fit(df, df["pay"]) ;; print(r.coef_[4])
        | s = StandardScaler() ;; s.fit(df) ;; s.transform(test.drop(columns="debt"))
        r = Ridge().fit(df, df["pay"]) | r.predict(df)
        names = list(df.columns) | kept.append(df[names].shape)
        names = ["age"] ;; names.append("city") | kept.append(df[names].shape)
        names = ["age"] ;; names += ["city"] | kept.append(df[names].shape)
        names = ["age", "pay"] ;; names[0] = "city" | kept.append(df[names].shape)
        | for name in ("age", "city"): kept.append(df[name].sum())
        def total(t, name="city"): return t[name].sum() | kept.append(total(df))
        def total(): return df["city"].sum() | kept.append(total())
        total = lambda: df["city"].sum() | kept.append(total())
        | kept.append(eval("df")["city"].sum())
        """,
    ),
    Mistake(
        "discarded-result",
        'df = pd.read_csv("train.csv")\n',
        "df.dropna()",
        'print(df["debt"].mean())',
        ALIASES
        + """
        y = df["churn"] | Ridge().fit(df[["age"]], y)
        y = df["churn"].values | train_test_split(df, y)
        y = pd.read_csv("train.csv")["churn"] | Ridge().fit(df[["age"]].values, y)
        noise = np.zeros(80) | df["noise"] = noise
        noise = np.zeros(80) | print(df["age"].values + noise)
        ids = list(df["day"]) | pd.DataFrame({"id": ids, "age": df["age"].values})
        rich = (df["pay"] > 3000).values | print(df[rich])
        out = df[["day"]].copy() | out["age"] = df["age"].values
        n = len(df) | print(df["age"].values.reshape(n, 1))
        n = len(df) | df["rank"] = range(n)
        n = len(df) | df["rank"] = [0] * n
        | df["rank"] = list(range(80))
        | kept.append(df.loc[0, "age"])
        | kept.append(df["age"][7])
        | kept.append(df.iloc[79]["age"])
        | kept.append(df.drop([0, 7]).shape[1])
        | kept.append(df[:10]["day"].max())
        | for row in range(80): df.at[row, "age"]
        """,
    ),
    Mistake(
        "discarded-result",
        'df = pd.read_csv("train.csv")\n',
        'df["debt"].fillna(0)',
        'print(df["debt"].mean())',
        """
        | df["unknown"] = df["debt"].isna() ;; kept.append(df["unknown"].sum())
        | kept.append(len(df.dropna()))
        other = df | kept.append(len(other.dropna()))
        | kept.append(int(pd.isnull(df.debt).sum()))
        | kept.append(df["debt"].fillna(df["debt"].median()).min())
        | kept.append(len(df[df["debt"].notna()]))
        def gaps(t): return t.isna().sum().sum() | kept.append(gaps(df))
        | for t in [df, test]: kept.append(len(t.dropna()))
        """,
    ),
    Mistake(
        "discarded-result",
        "",
        'df["city"].map({0: 7, 1: 8, 2: 9})',
        'print(df["city"].head())',
        """
        | kept.append(int((df["city"] == 1).sum()))
        | kept.append(len(df.query("city == 1")))
        | kept.append(len(df[df.city.isin([0, 1])]))
        | kept.append(df["city"].map({0: 5, 1: 6, 2: 7}).sum())
        | df["day"].astype(str) ;; kept.append(df["day"].mean())
        | df["age"].map({1: "one"}) ;; Ridge().fit(df[["age"]], df["pay"])
        | kept.append(Ridge().fit(df[["city"]], df["pay"]).predict(test[["city"]]).sum())
        other = df | kept.append(int((other["city"] > 1).sum()))
        """,
    ),
    Mistake(
        "auc-on-labels",
        TRAINED,
        "",
        "print(roc_auc_score(yb, p))",
        """
        | b["guess"] = p
        | b = b.head(3)
        | b.drop(columns="age", inplace=True)
        | del b["age"]
        | b.insert(0, "guess", p)
        | other = b ;; other["guess"] = p
        | for t in (a, b): t["new"] = 1
        def mark(t): t["new"] = 1 | mark(b)
        def mark(): b["new"] = 1 | mark()
        | m = SVC().fit(a, ya)
        | m.fit(a[["age"]], ya)
        | del m
        | p = p[:9] ;; yb = yb[:9]
        | for m in (GaussianNB(), SVC()): print(roc_auc_score(yb, m.fit(a, ya).predict(b)))
        def area(t): return roc_auc_score(yb, t.predict(b)) | area(m) ;; area(SVC().fit(a, ya))
        def area(t): return roc_auc_score(yb, t.predict(b)) | area(m) ;; [*map(area, [SVC().fit(a, ya)])]
        two = pd.get_dummies(ya) | t = Tree().fit(a, two) ;; roc_auc_score(two, t.predict(a))
        two = np.c_[ya, 1 - ya] | t = Tree().fit(a, two) ;; roc_auc_score(two, t.predict(a))
        two = np.eye(2)[ya] | t = Tree().fit(a, two) ;; roc_auc_score(two, t.predict(a))
        t = GaussianNB().fit(X, df.city) | kept.append(roc_auc_score(df.city == 2, t.predict(X)))
        """,
    ),
    Mistake(
        "swapped-metric-arguments",
        TRAINED,
        "matrix = confusion_matrix(p, yb)",
        "print(matrix)",
        """
        | tn, fn, fp, tp = matrix.ravel() ;; kept.append(fp)
        | kept.append(matrix.T.tolist())
        | kept.append(matrix[1, 0])
        | kept.append(matrix[1][0])
        | kept.append(matrix.sum(axis=0).tolist())
        | (tn, fn), (fp, tp) = matrix ;; kept.append(fp)
        | guessed, true = 1, 0 ;; kept.append(matrix[guessed, true])
        def missed(counts): return counts[0, 1] | kept.append(missed(matrix))
        | precision = recall_score(p, yb) ;; kept.append(precision)
        def recall(u, v): return recall_score(u, v) | recall(p, yb) ;; kept.append(recall(yb, p))
        """,
    ),
    Mistake(
        "fit-on-test",
        TAKE + SPLIT + "first, second = StandardScaler(), StandardScaler()\nA = first.fit_transform(a)\n",
        "B = second.fit_transform(b)",
        "print(SVC().fit(A, ya).score(B, yb))",
        """
        | kept.append(second.mean_.tolist())
        steps = [second] | kept.append(steps[0].mean_.tolist())
        other = second | kept.append(other.mean_.tolist())
        def centre(): return second.mean_.tolist() | kept.append(centre())
        first.fit(a[["age"]]) |
        first.set_params(with_mean=False) ;; del first |
        | kept.append(eval("second").mean_.tolist())
        """,
    ),
    Mistake(
        "fit-before-split",
        TAKE + "scaler = StandardScaler()\n",
        "Z = scaler.fit_transform(X)",
        "a, b, ya, yb = train_test_split(Z, y, random_state=0)\nprint(SVC().fit(a, ya).score(b, yb))",
        """
        | kept.append(Z.sum())
        | kept.append(scaler.mean_.tolist())
        steps = [scaler] | kept.append(steps[0].mean_.tolist())
        def centre(): return scaler.mean_.tolist() | kept.append(centre())
        def total(): return Z.sum() | kept.append(total())
        | X["city"] = "north"
        other = X | other["city"] = "north"
        | X = None
        | del scaler
        """,
    ),
    Mistake(
        "statistic-of-test",
        'a, b = train_test_split(pd.read_csv("train.csv"), random_state=0)\n'
        'a["debt"] = a["debt"].fillna(a["debt"].median())\n',
        'usual = b["debt"].median()\nb["debt"] = b["debt"].fillna(usual)',
        'print(SVC().fit(a[["debt"]], a["churn"]).score(b[["debt"]], b["churn"]))',
        """
        | kept.append(usual)
        | kept.append(usual - a["debt"].median())
        def shown(): return usual | kept.append(shown())
        a_debt_median = 1 | kept.append(a_debt_median)
        """,
    ),
    Mistake(
        "random-split-on-time",
        'df = pd.read_csv("sales.csv", parse_dates=["date"]).sort_values("date")\n',
        'a, b, ya, yb = train_test_split(df[["temp"]], df["sales"], random_state=0)',
        "print(Ridge().fit(a, ya).score(b, yb))",
        """
        | _, late = train_test_split(df["date"], random_state=0) ;; kept.append(late.index.equals(b.index))
        df = df[::-1] | kept.append(df["date"][b.index].max() < df["date"][a.index].min())
        df = df.iloc[::-1] | kept.append(df["date"][b.index].max() < df["date"][a.index].min())
        df = df.set_index("date").sort_index(ascending=False) | kept.append(b.index.max() < a.index.min())
        TimeSeriesSplit = None | cross_val_score(Ridge(), df[["temp"]], df["sales"], cv=3)
        | cross_val_score(Ridge(), df[["temp"]], df["sales"], cv=None)
        """,
    ),
    Mistake(
        "narrow-grid",
        TAKE,
        'grid = {"alpha": [0.5, 1]}',
        "search = GridSearchCV(Ridge(), grid, cv=2).fit(X, y)",
        """
        | low, high = grid["alpha"]
        | kept.append(len(grid["alpha"]))
        | GridSearchCV(SelectFdr(), {"alpha": [0.3, 0.4]}, scoring=lambda *_: 1, **STRICT).fit(X, y)
        | GridSearchCV(Ridge(), grid, cv=2).fit(X, y).cv_results_["mean_test_score"].reshape(2, 1)
        | pd.Series(GridSearchCV(Ridge(), grid, cv=2).fit(X, y).cv_results_["mean_test_score"], [0.5, 1])
        """,
    ),
    Mistake(
        "target-as-feature",
        'y = df["churn"]\n',
        "X = df.copy()\nm = Ridge().fit(X, y)",
        "print(m.score(X, y))",
        """
        | kept.append(X["churn"].sum())
        | kept.append(X.iloc[:, -1].name)
        | m.predict(np.ones((1, 5)))
        | pd.Series(m.coef_, df.columns)
        | pd.Series(m.coef_, ["day", "age", "pay", "city", "churn"])
        | X.to_csv("seen.csv") ;; kept.append(list(pd.read_csv("seen.csv")))
        """,
    ),
]
