import pytest
from repairing import fixes, leaves

RULE = "target-as-feature"
MODEL = """  X_train, X_test, y_train, y_test = train_test_split(X, y)
  model = Ridge().fit(X_train, y_train)
  score = model.score(X_test, y_test)"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("X = df", 'X = df.drop(columns=["churn"])'),
        ("X = df.copy()", 'X = df.drop(columns=["churn"]).copy()'),
        ("X = pd.get_dummies(df)", 'X = pd.get_dummies(df.drop(columns=["churn"]))'),
        ("X = df.values", 'X = df.drop(columns=["churn"]).values'),
        ('X = df.drop(columns=["day"])', 'X = df.drop(columns=["day", "churn"])'),
        ('X = df.drop("day", axis=1)', 'X = df.drop(["day", "churn"], axis=1)'),
        ('X = df[["age", "churn", "pay"]]', 'X = df[["age", "pay"]]'),
        ('names = ["age", "churn"]\n- X = df[names]', 'names = ["age"]\n+ X = df[names]'),
    ],
)
def test_the_model_no_longer_reads_the_answer(old, new, folder):
    assert fixes(RULE, f'  y = df["churn"]\n- {old}\n+ {new}\n{MODEL}', folder)["score"] < 0.5


def test_each_side_loses_the_target(folder):
    fixes(
        RULE,
        """
      known, new = train_test_split(df)
    - model = Ridge().fit(known, known['churn'])
    - model.score(new, new['churn'])
    + model = Ridge().fit(known.drop(columns=['churn']), known['churn'])
    + model.score(new.drop(columns=['churn']), new['churn'])
    """,
        folder,
    )


def test_cross_validation(folder):
    fixes(
        RULE,
        """
    - cross_val_score(Ridge(), df, df.churn)
    + cross_val_score(Ridge(), df.drop(columns=['churn']), df.churn)
    """,
        folder,
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('y = df["churn"]\ndf.drop(columns=["churn"])\nX = df', ""),
        ('y = df["churn"]\nX = df\ndf["rich"] = df["pay"] > 1', ""),
        ('y = df["churn"]\nX = df', "print(dict(zip(df.columns, model.coef_, strict=True)))"),
        ('y = df["churn"]\nX = df.copy()', 'print(X_test["churn"])'),
        ('y = df["churn"]\nX = df.copy()', "model.predict(test)"),
        ('names = ["age", "churn"]\ndf = df[names]\ny = df["churn"]\nX = df[names]', ""),
    ],
)
def test_no_fix_where_other_code_needs_the_column(before, after):
    leaves(RULE, "\n".join([before, *map(str.strip, MODEL.split("\n")), after]))
