from textwrap import dedent

import nbformat
import pytest
from leaky import notebook, run_linter
from repairing import fixes, leaves, program

RULE = "fit-on-test"
SPLIT = """
      X, y = df[["age", "pay"]], df["churn"]
      X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)"""
SCORE = """  print(SVC().fit(X_train, y_train).score(X_test, y_test))
"""
PREDICT = 'SVC().fit(train[["city", "day"]], train["churn"]).predict(test[["city", "day"]])\n'

SCALED = {
    "the same scaler": """
      scaler = StandardScaler()
      X_train = scaler.fit_transform(X_train)
    - X_test = scaler.fit_transform(X_test, y_test)  # é
    + X_test = scaler.transform(X_test)  # é
    """,
    "anonymous scalers": """
    - X_train = StandardScaler().fit_transform(X_train)
    - X_test = StandardScaler().fit_transform(X_test)
    + scaler = StandardScaler()
    + X_train = scaler.fit_transform(X_train)
    + X_test = scaler.transform(X_test)
    """,
    "anonymous, and the name is taken": """
      scaler = "standard"
    - X_train = StandardScaler().fit(X_train).transform(X_train)
    - X_test = StandardScaler().fit(X_test).transform(X_test)
    + scaler_2 = StandardScaler()
    + X_train = scaler_2.fit(X_train).transform(X_train)
    + X_test = scaler_2.transform(X_test)
    """,
    "a second scaler": """
      first = StandardScaler()
    - second = StandardScaler()
      X_train = first.fit_transform(X_train)
    - X_test = second.fit_transform(X_test)
    - print(second.inverse_transform(X_test))
    + X_test = first.transform(X_test)
    + print(first.inverse_transform(X_test))
    """,
    "a second scaler under the same name": """
      scaler = StandardScaler()
      X_train = scaler.fit_transform(X_train)
    - scaler = StandardScaler()  # again
    - X_test = scaler.fit_transform(X_test)
    + # again
    + X_test = scaler.transform(X_test)
    """,
    "two scalers that are made together": """
      first, second = StandardScaler(), StandardScaler()
      X_train = first.fit_transform(X_train)
    - X_test = second.fit_transform(X_test)
    + X_test = first.transform(X_test)
    """,
    "a fit on its own line": """
      scaler = StandardScaler()
      scaler.fit(X_train)
      X_train = scaler.transform(X_train)
    - scaler.fit(X_test)
      X_test = scaler.transform(X_test)
    """,
    "a second scaler that is fitted as it is made": """
      first = StandardScaler().fit(X_train)
    - second = StandardScaler().fit(X_test)
    - X_train, X_test = first.transform(X_train), second.transform(X_test)
    + X_train, X_test = first.transform(X_train), first.transform(X_test)
    """,
    "a pipeline": """
      steps = make_pipeline(StandardScaler(), StandardScaler())
      X_train = steps.fit_transform(X_train)
    - X_test = steps.fit_transform(X_test)
    + X_test = steps.transform(X_test)
    """,
    "a helper that takes both sides": """
      def scale(known, new):
    -     known = StandardScaler().fit_transform(known)
    -     return known, StandardScaler().fit_transform(new)
    +     scaler = StandardScaler()
    +     known = scaler.fit_transform(known)
    +     return known, scaler.transform(new)
      X_train, X_test = scale(X_train, X_test)
    """,
}


@pytest.mark.parametrize("name", SCALED)
def test_the_test_rows_keep_their_drift(name, folder):
    result = fixes(RULE, SPLIT + SCALED[name] + SCORE, folder)
    assert result["X_test"][:, 0].mean() > 0.5


def test_each_column_keeps_its_own_step(folder):
    fixes(
        RULE,
        f"""
    - train["city"] = StandardScaler().fit_transform(train[["city"]])
    - train["day"] = StandardScaler().fit_transform(train[["day"]] % 7)
    - test["city"] = StandardScaler().fit_transform(test[["city"]])
    - test["day"] = StandardScaler().fit_transform(test[["day"]] % 7)
    + scaler = StandardScaler()
    + train["city"] = scaler.fit_transform(train[["city"]])
    + scaler_2 = StandardScaler()
    + train["day"] = scaler_2.fit_transform(train[["day"]] % 7)
    + test["city"] = scaler.transform(test[["city"]])
    + test["day"] = scaler_2.transform(test[["day"]] % 7)
      {PREDICT}""",
        folder,
    )


def test_an_encoder_of_features_is_reused_only_if_it_takes_new_categories(folder):
    marked = """
      from sklearn.preprocessing import OrdinalEncoder
      encoder = OrdinalEncoder({})
      train["day"] = encoder.fit_transform(train[["day"]])
    - test["day"] = encoder.fit_transform(test[["day"]])
    + test["day"] = encoder.transform(test[["day"]])
      """
    lenient = 'handle_unknown="use_encoded_value", unknown_value=-1'
    assert set(fixes(RULE, marked.format(lenient) + PREDICT, folder)["test"]["day"]) == {-1}
    strict = [line[6:] for line in marked.format("").split("\n") if "+" not in line]
    leaves(RULE, "\n".join(strict) + PREDICT)


def test_a_loop_that_does_both_sides_of_each_column(folder):
    fixes(
        RULE,
        f"""
      scaler = StandardScaler()
      for column in ["city", "day"]:
          train[column] = scaler.fit_transform(train[[column]])
    -     test[column] = scaler.fit_transform(test[[column]])
    +     test[column] = scaler.transform(test[[column]])
      {PREDICT}""",
        folder,
    )


def test_a_loop_that_makes_a_split_on_each_pass(folder):
    fixes(
        RULE,
        """
      for seed in [0, 1]:
          X_train, X_test, y_train, y_test = train_test_split(df[["age"]], df["churn"], random_state=seed)
    -     X_train = StandardScaler().fit_transform(X_train)
    -     X_test = StandardScaler().fit_transform(X_test)
    +     scaler = StandardScaler()
    +     X_train = scaler.fit_transform(X_train)
    +     X_test = scaler.transform(X_test)
          SVC().fit(X_train, y_train).score(X_test, y_test)
    """,
        folder,
    )


def test_a_notebook_keeps_its_cells(folder):
    cells = [
        program(dedent(SPLIT)),
        "first = StandardScaler()\nX_train = first.fit_transform(X_train)\nsecond = StandardScaler()",
        "second.fit(X_test)",
        "%time X_test = second.transform(X_test)",
        SCORE.strip(),
    ]
    path = folder / "case.ipynb"
    path.write_text(notebook(*cells))
    assert run_linter(folder, "check", "--fix", "--no-cache").returncode == 0
    cells[1:4] = [cells[1].rpartition("\n")[0], "", "%time X_test = first.transform(X_test)"]
    assert [cell.source for cell in nbformat.read(path, 4).cells] == cells


@pytest.mark.parametrize(
    "code",
    [
        """
def scale(frame):
    frame["city"] = StandardScaler().fit_transform(frame[["city"]])
scale(train)
scale(test)
""",
        """
scaler = StandardScaler()
for frame in [train, test]:
    frame["city"] = scaler.fit_transform(frame[["city"]])
""",
        """
scaler = StandardScaler()
train["city"] = scaler.fit_transform(train[["city"]])
train["day"] = scaler.fit_transform(train[["day"]])
test["city"] = scaler.fit_transform(test[["city"]])
test["day"] = scaler.fit_transform(test[["day"]])
""",
        """
scaler = StandardScaler()
for column in ["city", "day"]:
    train[column] = scaler.fit_transform(train[[column]])
for column in ["city", "day"]:
    test[column] = scaler.fit_transform(test[[column]])
""",
        """
scaler = StandardScaler()
for column in train.columns:
    train[column] = scaler.fit_transform(train[[column]])
for column in test.columns:
    test[column] = scaler.fit_transform(test[[column]])
""",
        """
scaler = StandardScaler()
test["city"] = scaler.fit_transform(test[["city"]])
train["city"] = scaler.fit_transform(train[["city"]])
""",
        """
scaler = StandardScaler()
if input():
    train["city"] = scaler.fit_transform(train[["city"]])
test["city"] = scaler.fit_transform(test[["city"]])
""",
        """
first = StandardScaler()
train["city"] = first.fit_transform(train[["city"]])
first = 1
test["city"] = StandardScaler().fit_transform(test[["city"]])
""",
        """
first, second = StandardScaler(), StandardScaler()
train["city"] = first.fit_transform(train[["city"]])
test["city"] = second.fit_transform(test[["city"]])
print(second.mean_)
""",
    ],
)
def test_no_fix_where_the_fitted_step_is_not_at_hand(code):
    leaves(RULE, code + PREDICT)
