"""Spark ML, in projects that are right and then have one line changed."""

import pytest
from planting import planted, reported

CHURN = {
    "features.py": """
    from pyspark.ml import Pipeline
    from pyspark.ml.feature import Imputer, OneHotEncoder, StandardScaler, StringIndexer, VectorAssembler
    from pyspark.sql import functions as F

    NUMBERS = ["tenure", "spend", "spend_per_month"]
    CATEGORIES = ["plan", "region"]

    def clean(df):
        df = df.dropDuplicates().na.drop(subset=["churned"]).where(F.col("tenure") > 0)
        df = df.filter(F.col("plan").isNotNull()).withColumn("heavy", F.when(F.col("spend") > 9, 1).otherwise(0))
        return df.withColumn("spend_per_month", F.col("spend") / F.col("tenure"))

    def preparation():
        stages = [StringIndexer(inputCol="churned", outputCol="label")]
        for name in CATEGORIES:
            stages.append(StringIndexer(inputCol=name, outputCol=f"{name}_index"))
            stages.append(OneHotEncoder().setInputCol(f"{name}_index").setOutputCol(f"{name}_code"))
        filled = [f"{name}_filled" for name in NUMBERS]
        stages.append(Imputer(inputCols=NUMBERS, outputCols=filled))
        stages.append(VectorAssembler(inputCols=filled + [f"{name}_code" for name in CATEGORIES], outputCol="raw"))
        stages.append(StandardScaler(inputCol="raw", outputCol="features"))
        return Pipeline(stages=stages)
    """,
    "train.py": """
    from features import clean, preparation
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import LogisticRegression
    from pyspark.ml.evaluation import BinaryClassificationEvaluator
    from pyspark.ml.tuning import CrossValidator, ParamGridBuilder
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as F

    def main():
        spark = SparkSession.builder.appName("churn").getOrCreate()
        df = clean(spark.read.option("header", True).csv("customers.csv")).cache()
        train, test = df.randomSplit([0.8, 0.2], seed=7)
        lr = LogisticRegression(maxIter=50)
        pipeline = Pipeline(stages=[preparation(), lr])
        grid = ParamGridBuilder().addGrid(lr.regParam, [0.001, 0.01, 0.1]).addGrid(lr.elasticNetParam, [0, 1]).build()
        evaluator = BinaryClassificationEvaluator()
        tuner = CrossValidator(estimator=pipeline, estimatorParamMaps=grid, evaluator=evaluator, numFolds=4)
        model = tuner.fit(train).bestModel
        print(evaluator.evaluate(model.transform(test)))
        model.write().overwrite().save("models/churn")

    if __name__ == "__main__":
        main()
    """,
}
SPLIT = "train, test = df.randomSplit([0.8, 0.2], seed=7)"
PIPELINE = "pipeline = Pipeline(stages=[preparation(), lr])"
LINE = "\n        "
MEAN = 'df = df.fillna({"spend": df.agg(F.avg("spend")).first()[0]})'


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (
            "tuner = CrossValidator(",
            "from pyspark.ml.tuning import TrainValidationSplit as Once; tuner = Once(",
            "",
        ),
        (SPLIT, "train, valid, test = df.randomSplit([6.0, 2.0, 2.0], 7)", ""),
        (SPLIT, f"test = df.sample(False, 0.2, 7){LINE}train = df.subtract(test)", ""),
        (SPLIT, f'test = df.sample(fraction=0.2){LINE}train = df.join(test, "id", "left_anti")', ""),
        (SPLIT, f"test = df.sample(0.2){LINE}train = df", "train-test-overlap"),
        ("tuner.fit(train)", "tuner.fit(df)", "train-test-overlap"),
        ("model.transform(test)", "model.transform(train)", ""),
        (SPLIT, f"{MEAN}{LINE}{SPLIT}", "statistic-before-split"),
        (SPLIT, f'df.withColumn("spend", F.abs("spend")){LINE}{SPLIT}', "discarded-result"),
        ('"tenure", "spend", "spend_per_month"]', '"tenure", "spend", "churned"]', "target-as-feature"),
        ("inputCols=filled + ", 'inputCols=["label"] + filled + ', "target-as-feature"),
        ('F.col("spend") / F.col("tenure")', 'F.col("spend") * F.col("churned")', "feature-from-target"),
        (
            PIPELINE,
            "pipeline = Pipeline(stages=[preparation().fit(df), lr])",
            "fit-before-split",
        ),
        (
            PIPELINE,
            "pipeline = Pipeline(stages=[preparation().fit(train), lr])",
            "fit-before-cv",
        ),
        ("[0.001, 0.01, 0.1]", "[0.09, 0.1, 0.11]", "narrow-grid"),
        ("[0, 1]", "[n / 400 for n in range(400)]", "oversized-grid"),
        (
            "BinaryClassificationEvaluator()",
            'BinaryClassificationEvaluator(rawPredictionCol="prediction")',
            "auc-on-labels",
        ),
    ],
)
def test_a_tuned_pipeline(tmp_path, old, new, rules):
    assert planted(tmp_path, CHURN, old, new) == set(rules.split())


DEMAND = {
    "prepare.py": """
    from pyspark.sql import Window
    from pyspark.sql import functions as F

    sales = spark.read.format("delta").load("lake/sales").withColumn("day", F.to_date("day"))
    by_shop = Window.partitionBy("shop").orderBy("day")
    sales = sales.withColumn("before", F.lag("units", 1).over(by_shop))
    sales = sales.withColumn("week", F.avg("units").over(by_shop.rowsBetween(-7, -1)))
    sales.write.mode("overwrite").parquet("lake/features.parquet")
    """,
    "train.py": """
    from pyspark.ml.evaluation import RegressionEvaluator
    from pyspark.ml.feature import MinMaxScaler, VectorAssembler
    from pyspark.ml.regression import GBTRegressor
    from pyspark.sql import functions as F

    sales = spark.read.parquet("lake/features.parquet")
    sales = VectorAssembler(inputCols=["before", "week", "price"], outputCol="raw").transform(sales)
    train, test = sales.where(F.col("day") < "2024-01-01"), sales.where(F.col("day") >= "2024-01-01")
    scaler = MinMaxScaler(inputCol="raw", outputCol="features")
    fitted = scaler.fit(train)
    model = GBTRegressor(labelCol="units").fit(fitted.transform(train))
    scored = model.transform(fitted.transform(test))
    print(RegressionEvaluator(labelCol="units", metricName="mae").evaluate(scored))
    """,
}
BY_DAY = 'sales.where(F.col("day") < "2024-01-01"), sales.where(F.col("day") >= "2024-01-01")'


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ('F.lag("units", 1)', 'F.lead("visits", 1)', "future-feature"),
        ('orderBy("day")', 'orderBy(F.col("day").desc())', "future-feature"),
        (
            'F.avg("units").over(by_shop.rowsBetween(-7, -1))',
            'F.avg("price").over(by_shop.rowsBetween(-3, 3))',
            "future-feature",
        ),
        ("rowsBetween(-7, -1)", "rowsBetween(-7, Window.currentRow)", "feature-from-target"),
        (BY_DAY, "sales.randomSplit([0.8, 0.2])", "random-split-on-time"),
        ("fitted.transform(test)", "scaler.fit(test).transform(test)", "fit-on-test"),
        ("scaler.fit(train)", "scaler.fit(sales)", "fit-before-split"),
        ("fitted.transform(test)", 'test.withColumnRenamed("raw", "features")', "inconsistent-preprocessing"),
        ("fitted.transform(test)", "fitted.transform(train)", "scored-on-train"),
    ],
)
def test_features_over_time_saved_by_one_job_for_another(tmp_path, old, new, rules):
    assert planted(tmp_path, DEMAND, old, new) == set(rules.split())


SERVED = {
    "train.py": """
    from pyspark.ml.feature import StandardScaler, VectorAssembler

    df = spark.read.parquet("customers.parquet")
    df = VectorAssembler(inputCols=["tenure", "spend"], outputCol="raw").transform(df)
    train, test = df.randomSplit([0.8, 0.2], seed=7)
    StandardScaler(inputCol="raw", outputCol="features").fit(train).write().overwrite().save("scaler.model")
    train.write.parquet("first.parquet")
    """,
    "model.py": """
    from pyspark.ml.classification import LinearSVC
    from pyspark.ml.feature import StandardScalerModel

    rows = StandardScalerModel.load("scaler.model").transform(spark.read.parquet("first.parquet"))
    LinearSVC(labelCol="churned").fit(rows).save("svc.model")
    """,
}


@pytest.mark.parametrize(("old", "new", "rules"), [("fit(train)", "fit(df)", "fit-before-split")])
def test_a_saved_stage_keeps_its_history(tmp_path, old, new, rules):
    assert planted(tmp_path, SERVED, old, new) == set(rules.split())


@pytest.mark.parametrize("files", [CHURN, DEMAND, SERVED])
def test_the_right_projects_are_silent(tmp_path, files):
    assert not reported(tmp_path, files)
