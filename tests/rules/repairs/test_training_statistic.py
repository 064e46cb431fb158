import pytest
from repairing import fixes, leaves

RULE = "statistic-of-test"
PREDICT = 'SVC().fit(train[["debt"]], train["churn"]).predict(test[["debt"]])\n'

FILLED = {
    "the twin is named first": """
    - train["debt"] = train["debt"].fillna(train["debt"].median())
    - test["debt"] = test["debt"].fillna(test['debt'].median())
    + train_debt_median = train["debt"].median()
    + train["debt"] = train["debt"].fillna(train_debt_median)
    + test["debt"] = test["debt"].fillna(train_debt_median)
    """,
    "the twin has a name": """
      usual = train.debt.median()
      train["debt"] = train["debt"].fillna(usual)
    - test["debt"] = test["debt"].fillna(test.debt.median())
    + test["debt"] = test["debt"].fillna(usual)
    """,
    "NumPy's, named beside another value": """
      usual, rare = np.nanmedian(train["debt"]), 0
      train["debt"] = train["debt"].fillna(usual)
    - test["debt"] = test["debt"].fillna(np.nanmedian(test["debt"]))
    + test["debt"] = test["debt"].fillna(usual)
    """,
    "one name for both": """
      usual = train.debt.median()
      train["debt"] = train["debt"].fillna(usual)
    - usual = test.debt.median()
      test["debt"] = test["debt"].fillna(usual)
    """,
}


@pytest.mark.parametrize("name", FILLED)
def test_both_sides_are_filled_with_one_value(name, folder):
    result = fixes(RULE, FILLED[name] + "  " + PREDICT, folder)
    assert result["test"]["debt"][4] == result["train"]["debt"][0]


def test_scaling_uses_the_values_from_before_the_training_rows_were_scaled(folder):
    result = fixes(
        RULE,
        """
      X_train, X_test, y_train, y_test = train_test_split(df[["age"]], df["churn"], shuffle=False)
    - X_train = (X_train - X_train.min()) / (X_train.max() - X_train.min())
    - X_test = (X_test - X_test.min()) / (X_test.max() - X_test.min())
    + x_train_min = X_train.min()
    + x_train_max = X_train.max()
    + X_train = (X_train - x_train_min) / (x_train_max - x_train_min)
    + X_test = (X_test - x_train_min) / (x_train_max - x_train_min)
      SVC().fit(X_train, y_train).score(X_test, y_test)
    """,
        folder,
    )
    assert 0.6 < result["X_test"]["age"].mean() < 1


def test_only_the_test_rows_have_gaps(folder):
    fixes(
        RULE,
        """
      train["age"] = train["age"].round()
    - test["pay"] = test["pay"].fillna(test["pay"].median())
    + test["pay"] = test["pay"].fillna(train["pay"].median())
      SVC().fit(train[["pay"]], train["churn"]).predict(test[["pay"]])
    """,
        folder,
    )


@pytest.mark.parametrize(
    "code",
    [
        """
for frame in [train, test]:
    frame["debt"] = frame["debt"].fillna(frame["debt"].median())
""",
        """
def fill(frame):
    return frame.fillna(frame.median())
train, test = fill(train), fill(test)
""",
        """
train["debt"] = train["debt"].fillna(train.groupby("city")["debt"].transform("median"))
test["debt"] = test["debt"].fillna(test.groupby("city")["debt"].transform("median"))
""",
        """
train["debt"] = np.log1p(train["debt"])
test["debt"] = np.log1p(test["debt"].fillna(test["debt"].median()))
""",
        """
for frame in [train]:
    frame["debt"] = frame["debt"] // 1000
test["debt"] = test["debt"].fillna(test["debt"].median()) // 1000
""",
        """
usual = train["debt"].median()
train["debt"] = train["debt"].fillna(usual)
usual = 0
test["debt"] = test["debt"].fillna(test["debt"].median())
""",
    ],
)
def test_no_fix_where_the_training_value_is_not_at_hand(code):
    leaves(RULE, code + PREDICT)
