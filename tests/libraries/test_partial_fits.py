from linting import expect

PROGRAM = """
X_train, X_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True))
scaler = StandardScaler().partial_fit(X_train)
scaler.partial_fit(X_test){}
SVC().fit(scaler.transform(X_train), y_train).score(scaler.transform(X_test), y_test)
"""


def test_a_step_that_goes_on_learning_has_seen_both_sides():
    expect("fit-before-split", PROGRAM.format("  # expect"))
    expect("fit-on-test", PROGRAM.format(""))
