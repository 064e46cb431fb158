import pytest
from repairing import fixes, leaves

RULE = "fit-before-split"
TAKE = 'X, y = df[["age", "pay"]], df["churn"]'
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)"
SCORE = "SVC().fit(X_train, y_train).score(X_test, y_test)"
APPLIED = """+ X_train = scaler.fit_transform(X_train)
    + X_test = scaler.transform(X_test)"""

MOVED = {
    "anonymous": f"""
    - X = StandardScaler().fit_transform(X)
      {SPLIT}  # by time
    + scaler = StandardScaler()
    {APPLIED}
    """,
    "under another name": f"""
      scaler = StandardScaler()
    - scaled = scaler.fit_transform(X)
    - {SPLIT.replace("(X,", "(scaled,")}
    + {SPLIT}
    {APPLIED}
    """,
    "of an expression": f"""
      scaler = StandardScaler()
    - X = scaler.fit_transform(X.abs())
    + X = X.abs()
      {SPLIT}
    {APPLIED}
    """,
    "in two lines": f"""
      scaler = StandardScaler()
    - scaler.fit(X)
    - X = scaler.transform(X)
      {SPLIT}
    {APPLIED}
    """,
    "fitted as it is made": f"""
    - scaler = StandardScaler().fit(X)
    - X = scaler.transform(X)
    + scaler = StandardScaler()
      {SPLIT}
    {APPLIED}
    """,
    "in one chain": f"""
    - X = StandardScaler().fit(X).transform(X)
      {SPLIT}
    + scaler = StandardScaler()
    {APPLIED}
    """,
    "two steps keep their order": f"""
      pca, scaler = PCA(), StandardScaler()
    - X = pca.fit_transform(X, y)
    - X = scaler.fit_transform(X)
      {SPLIT}
    + X_train = pca.fit_transform(X_train, y_train)
    + X_test = pca.transform(X_test)
    {APPLIED}
    """,
    "the whole is fitted on, and the sides are transformed": f"""
      scaler = StandardScaler()
    - scaler.fit(X)
      {SPLIT}
    + scaler.fit(X_train)
      X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
    """,
    "the whole is fitted on after the split": f"""
      {SPLIT}
    - scaler = StandardScaler().fit(X)
    + scaler = StandardScaler().fit(X_train)
      X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
    """,
}


@pytest.mark.parametrize("name", MOVED)
def test_the_step_sees_the_training_rows_alone(name, folder):
    result = fixes(RULE, f"      {TAKE}{MOVED[name]}  {SCORE}", folder)
    assert result["scaler"].n_samples_seen_ == 90
    assert result["X_train"].mean() == pytest.approx(0)


def test_in_a_function(folder):
    fixes(
        RULE,
        f"""
      def main():
          {TAKE}
    -     X = PCA(1).fit_transform(X)
          {SPLIT}
    +     pca = PCA(1)
    +     X_train = pca.fit_transform(X_train)
    +     X_test = pca.transform(X_test)
          {SCORE}
      main()
    """,
        folder,
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("X = scaler.fit_transform(X)", "SVC().fit(X, y)"),
        ("X = scaler.fit_transform(X)\nprint(scaler.mean_)", ""),
        ("X = scaler.fit_transform(X)\nX = X[:, :1]", ""),
        ("if input():\n    X = scaler.fit_transform(X)", ""),
        ("X[['age']] = scaler.fit_transform(X[['age']])", ""),
        ("raw = X\nX = scaler.fit_transform(raw)\nraw['age'] = 0", ""),
        ("def show():\n    print(X)\nX = scaler.fit_transform(X)", "show()"),
    ],
)
def test_no_fix_where_other_code_needs_the_result(before, after):
    leaves(RULE, "\n".join([TAKE, "scaler = StandardScaler()", before, SPLIT, SCORE, after]))
