"""unassigned-drop, discarded-result and inplace-result-assigned."""

import pytest
from linting import expect, findings
from one_liners import lines

LOAD = 'df = pd.read_csv("people.csv")\n'


@pytest.mark.parametrize(
    "code",
    lines("""
    df.drop("pay", axis=1)  # expect
    df.drop(["pay", "age"], axis=1, inplace=False)  # expect
    df.drop(df[df.age > 90].index)  # expect
    df.drop(index=3)  # expect
    df.dropna().drop(columns="pay")  # expect
    for part in [df, df.copy()]: //     part.drop(columns="pay")  # expect
    def tidy(table): //     table.drop("pay", axis=1)  # expect
    def tidy(df): //     df.drop([0, 1])  # expect
    class Job: //     def tidy(self): //         self.rows.drop(columns=["pay"])  # expect
    import polars as pl // lazy = pl.read_csv("a.csv") // lazy.drop("pay")  # expect
    try: //     df.drop(columns="pay")  # expect // except KeyError: //     pass
    df.drop("pay", axis=1, inplace=True)
    def tidy(df, now): //     df.drop("pay", axis=1, inplace=now)
    def tidy(df, **options): //     df.drop("pay", **options)
    print(df.drop("pay", axis=1))
    df.drop("pay", axis=1).to_csv("out.csv")
    df.groupby("city").mean().drop("pay", axis=1)
    def reset(db): //     db.users.drop()
    def reset(table, engine): //     print(table.columns) //     table.drop(engine)
    def reset(queue): //     queue.drop("jobs")
    import pytest // with pytest.raises(KeyError): //     df.drop(columns="nothing")
    def test_keeps_the_original(): //     df.drop(columns="pay") //     assert "pay" in df
    def test_model(): //     df.drop(columns="pay")  # expect
    """),
)
def test_unassigned_drop(code):
    expect("unassigned-drop", LOAD + code)


@pytest.mark.parametrize(
    "code",
    lines("""
    df.drop(columns="pay") // # %% // print(df)
    df.drop(columns="pay")  # expect // df.head()
    df.drop(columns="pay");  # expect
    df.drop(columns="churn")  # expect // # %% // SVC().fit(df, df["churn"])
    df.drop(columns="churn") // # %% // SVC().fit(df.drop(columns="churn"), df["churn"])
    df.drop(columns="Id")  # expect // # %% // SVC().fit(df.drop(columns="churn"), df["churn"])
    df.drop(columns="pay") // # %% // SVC().fit(df.drop(columns="churn"), df["churn"])
    for part in [df]: //     part.drop(columns="pay")  # expect
    %timeit df.drop(columns="pay") // print(1)
    %time df.drop(columns="pay") // print(1)
    shell.ast_node_interactivity = "all" // df.drop(columns="pay") // df.head()
    """),
)
def test_a_cells_last_drop_is_a_preview(code):
    expect("unassigned-drop", f"# %%\n{LOAD}# %%\n{code}")


def test_a_previewed_drop_of_a_column_that_the_model_never_saw():
    code = """
        # %%
        train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        model = SVC().fit(train.drop(columns=["name", "churn"]), train["churn"])
        test.drop(columns="name")  # expect
        # %%
        model.predict(test)
    """
    expect("unassigned-drop", code)


@pytest.mark.parametrize(
    "code",
    lines("""
    df.dropna()  # expect
    df.drop_duplicates(subset="id")  # expect
    df["age"].fillna(df["age"].mean())  # expect
    df.age.astype(int)  # expect
    df["city"].replace({"a": 1})  # expect
    df["city"].map({"a": 1})  # expect
    df.rename(columns={"a": "b"})  # expect
    df.sort_values("day")  # expect
    df.set_index("day")  # expect
    df.dropna().reset_index(drop=True)  # expect
    df.assign(old=df.age > 60)  # expect
    df.merge(pd.read_csv("shops.csv"), on="city")  # expect
    df.append({"age": 3}, ignore_index=True)  # expect
    df.sample(frac=1)  # expect
    df["name"].str.lower()  # expect
    df["age"].apply(lambda age: age + 1)  # expect
    ages = df["age"].values // ages.reshape(-1, 1)  # expect
    pd.get_dummies(df)  # expect
    pd.to_datetime(df["day"])  # expect
    np.log1p(df["pay"])  # expect
    def tidy(table): //     table.fillna(0)  # expect
    scaler = StandardScaler().fit(df) // scaler.transform(df)  # expect
    StandardScaler().fit_transform(df)  # expect
    scaler = StandardScaler() // scaler.fit_transform(df)  # expect // SVC().fit(df, y)
    pca = PCA() // pca.fit_transform(df) // print(pca.explained_variance_)
    scaler = StandardScaler() // scaler.fit_transform(df) // X = scaler.transform(df)
    StandardScaler(copy=False).fit_transform(df)
    coder = LabelEncoder().fit(df["city"]) // coder.transform(["a", "b"])
    df.dropna(inplace=True)
    df["age"].map(print)
    df["age"].apply(print)
    df["age"].apply(lambda age: seen.append(age))
    df.sample(5)
    values = df.values // values.clip(0, 1, out=values)
    np.log(df.values, out=df.values)
    df.groupby("city").mean().sort_values("pay")
    df[["age", "pay"]].sort_values("pay")
    ages = df["age"].tolist() // ages.append(3)
    from pathlib import Path // Path("a").rename("b") // Path("a").replace("b")
    def run(session, row, cursor): //     session.merge(row) //     cursor.query("select 1")
    def run(net, weight): //     net.blobs["data"].reshape(1, 3) //     weight.assign(3)
    def run(store, box): //     store.reset_index() //     box.set_index(3)
    def run(store, job): //     store.assign(job, 1) //     store.rename("a", "b") //     store.replace("a", "b")
    class Log: //     def dropna(self): //         self.rows = [] // def tidy(log): //     log.dropna()
    def accept(df): //     assert len(df) //     pd.to_numeric(df["age"])
    def accept(df): //     def old(row): //         return row > 1 //     assert old(df) //     pd.to_numeric(df.a)
    def check_days(df): //     pd.to_datetime(df["day"])
    def tidy(df): //     assert len(df) //     pd.to_numeric(df["age"])  # expect //     return df
    def time_features(df): //     df.dropna()  # expect
    def benchmark_gaps(df): //     df.dropna()
    import time // start = time.time() // for _ in range(9): //     df.dropna() // print(time.time() - start)
    import time // start = time.time() // df.dropna()  # expect // df.to_csv("a") // print(time.time() - start)
    def run(text): //     text.replace("1.0", "end", "x")
    try: //     df["age"].astype(float) // except ValueError: //     pass
    try: //     df.assign(b=df["a"]) // except KeyError: //     pass
    df.head() //  // df.shape //  // df.dropna() //  // print(df)
    df.head() //  // df.shape //  // df.dropna()  # expect // print(df)
    """),
)
def test_discarded_result(code):
    expect("discarded-result", LOAD + code)


@pytest.mark.parametrize(
    "code",
    lines("""
    df.dropna()
    df.dropna()  # expect // df.shape
    if verbose: //     df.sort_values("pay")
    with pd.option_context("display.max_rows", 9): //     df.round(2)
    for name in ["age", "pay"]: //     df[name].fillna(0)  # expect
    df.rename(columns={"pay": "wage"}) // # %% // df["pay"].mean()
    df.rename(columns={"pay": "wage"})  # expect // # %% // df["wage"].mean()
    df.rename(columns={"pay": "wage"}) // # %% // df = df.rename(columns={"pay": "wage"}) // df["wage"].mean()
    """),
)
def test_a_cells_last_copy_is_a_preview(code):
    expect("discarded-result", f"# %%\n{LOAD}# %%\n{code}")


@pytest.mark.parametrize(
    "code",
    lines("""
    df = df.dropna(inplace=True)  # expect
    X = df.drop(columns="churn", inplace=True)  # expect
    df["age"] = df["age"].dropna(inplace=True)  # expect
    clean: pd.DataFrame = df.reset_index(inplace=True)  # expect
    df.dropna(inplace=True).head()  # expect
    def tidy(table): //     return table.rename(columns=str.lower, inplace=True)  # expect
    def tidy(table): //     return table.dropna(inplace=True)  # expect // df = tidy(df)
    rows = df.values // rows = np.random.shuffle(rows)  # expect
    features = list(df.columns).remove("churn")  # expect
    df = df.insert(0, "one", 1)  # expect
    def tidy(table): //     return table.dropna(inplace=True) // tidy(df)
    df = df.dropna(inplace=False)
    _ = df.dropna(inplace=True)
    [part.dropna(inplace=True) for part in [df]]
    def tidy(table, inplace=False): //     return table.dropna(inplace=inplace)
    import torch.nn.functional as F // x = F.relu(x, inplace=True)
    names = df.columns.append(df.columns)
    names = df.columns.insert(0, "one")
    def test_returns_none(): //     result = df.dropna(inplace=True) //     assert result is None
    """),
)
def test_inplace_result_assigned(code):
    expect("inplace-result-assigned", LOAD + code)


def test_the_message_names_the_frame_and_the_column():
    (found,) = findings("unassigned-drop", f'import pandas as pd\n{LOAD}df.drop(columns="pay")\n')
    assert "`df` still holds `pay`" in found.message
