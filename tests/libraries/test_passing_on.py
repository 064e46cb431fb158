"""A step that is fitted too early is found, however its result reaches the split."""

import pytest
from planting import planted, reported

STEPS = """
def prepare():
    table = pd.read_csv("rows.csv")
    table[["a"]] = abs(table[["a"]])
    return table

def train(table):
    X_train, X_test, y_train, y_test = train_test_split(table[["a"]], table["y"])
    print(LogisticRegression().fit(X_train, y_train).score(X_test, y_test))
"""
WAYS = {
    "an executor": f"""{STEPS}
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor() as pool:
    train(pool.submit(prepare).result())""",
    "a pool": f"""{STEPS}
from multiprocessing import Pool
with Pool() as pool:
    pool.map(train, [prepare()], 4)""",
    "reduce": f"""{STEPS}
from functools import reduce
train(reduce(lambda table, step: step(table), [lambda table: table.dropna()], prepare()))""",
    "text": f"""{STEPS}
from io import StringIO
train(pd.read_json(StringIO(prepare().to_json())))""",
    "a Prefect task that is mapped": "from prefect import task"
    + STEPS.replace("def ", "@task\ndef ")
    + "train.map([prepare.submit()])",
    "Dagster's assets": "import dagster as dg"
    + STEPS.replace("def prepare()", "@dg.asset\ndef rows()").replace(
        "def train(table):", "@dg.asset(group_name='ml')\ndef train(context, rows):\n    table = rows"
    ),
    "Dagster's ops": "from dagster import job, op"
    + STEPS.replace("def train(", "@op\ndef train(context, ")
    + "@job\ndef nightly():\n    train(prepare())",
}


@pytest.mark.parametrize("way", WAYS)
def test_the_table_keeps_its_history(tmp_path, way):
    files = {"main.py": WAYS[way]}
    assert reported(tmp_path, files) == []
    assert planted(tmp_path, files, "abs(", "StandardScaler().fit_transform(") == {"fit-before-split"}


@pytest.mark.parametrize("value", ['table["a"].agg("median")', 'table.agg(["mean", "std"]).loc["mean"]'])
@pytest.mark.parametrize("fill", ['table[["a"]].fillna({})', 'np.nan_to_num(table[["a"]], nan={})'])
def test_statistics_by_name_fill_rows(tmp_path, value, fill):
    files = {"main.py": STEPS + "train(prepare())"}
    assert planted(tmp_path, files, 'abs(table[["a"]])', fill.format(value)) == {"statistic-before-split"}


def test_chained_columns_and_a_picked_fold(tmp_path):
    program = """
        from itertools import chain, islice
        from sklearn.model_selection import KFold
        table = pd.read_csv("rows.csv")
        kept, held = next(islice(KFold().split(table), 2, 3))
        train, test = table.iloc[kept], table.iloc[held]
        scaler = StandardScaler().fit(train["a"])
        model = LogisticRegression().fit(scaler.transform(train["a"]), train["y"])
        print(model.score(scaler.transform(test["a"]), test["y"]))
    """
    both = 'fit(chain(train["a"], test["a"]))'
    assert reported(tmp_path, {"main.py": program}) == []
    assert planted(tmp_path, {"main.py": program}, 'fit(train["a"])', both) == {"fit-before-split"}


def test_spark_jobs_share_the_catalogue(tmp_path):
    files = {
        "etl/features.py": """
            from pyspark.ml.feature import Normalizer, MinMaxScaler
            rows = spark.table("raw.trips")
            rows = Normalizer(inputCol="v", outputCol="features").transform(rows)
            rows.write.mode("overwrite").saveAsTable("gold.trips")
        """,
        "ml/train.py": """
            from pyspark.ml.regression import LinearRegression
            train, test = spark.read.table("gold.trips").randomSplit([0.8, 0.2])
            LinearRegression().fit(train).transform(test).show()
        """,
    }
    step = '(inputCol="v", outputCol="features")'
    assert reported(tmp_path, files) == []
    assert planted(tmp_path, files, f"Normalizer{step}", f"MinMaxScaler{step}.fit(rows)") == {
        "fit-before-split"
    }


@pytest.mark.parametrize(("overrides", "rules"), [("", ["fit-before-split"]), (', ["step=none"]', [])])
def test_hydra_composes_on_request(tmp_path, overrides, rules):
    start = f'import hydra\nhydra.initialize("conf")\ncfg = hydra.compose("base"{overrides})'
    files = {
        "conf/base.yaml": "step: {_target_: sklearn.preprocessing.StandardScaler}",
        "main.py": start
        + STEPS.replace("abs(", "hydra.utils.instantiate(cfg.step).fit_transform(")
        + "train(prepare())",
    }
    assert [rule for rule, _ in reported(tmp_path, files)] == rules


@pytest.mark.parametrize(
    "search",
    [
        'hyperopt.fmin(lambda C: {"loss": -trial(C), "status": "ok"}, space)',
        "skopt.gp_minimize(trial, space)",
        "bayes_opt.BayesianOptimization(trial, space)",
    ],
)
def test_other_optimisers_choose_by_what_their_objective_returns(tmp_path, search):
    program = f"""
        import bayes_opt, hyperopt, skopt
        from sklearn.model_selection import cross_val_score
        table = pd.read_csv("rows.csv")
        X_train, X_test, y_train, y_test = train_test_split(table[["a"]], table["y"])

        def trial(C):
            return cross_val_score(LogisticRegression(C=C), X_train, y_train).mean()

        best = {search}
        print(LogisticRegression(C=best).fit(X_train, y_train).score(X_test, y_test))
    """
    old = "cross_val_score(LogisticRegression(C=C), X_train, y_train).mean()"
    new = "LogisticRegression(C=C).fit(X_train, y_train).score(X_test, y_test)"
    assert reported(tmp_path, {"main.py": program}) == []
    assert planted(tmp_path, {"main.py": program}, old, new) == {"tuned-on-test"}


def test_an_enumeration_names_columns(tmp_path):
    program = """
        from enum import Enum
        class Field(Enum):
            KEY, TARGET = "key", "y"
        table = pd.read_csv("rows.csv")
        LogisticRegression().fit(table.drop(columns=[Field.TARGET.value]), table[Field.TARGET.value])
    """
    assert planted(tmp_path, {"main.py": program}, "=[Field.TARGET", "=[Field.KEY") == {"target-as-feature"}
