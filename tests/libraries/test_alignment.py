import pytest
from linting import expect

START = """
table = pd.read_csv("orders.csv")
X_train, X_test, y_train, y_test = train_test_split(table.drop(columns="late"), table["late"])
scaled = StandardScaler().fit_transform(X_train[["weight"]])
"""


@pytest.mark.parametrize(
    ("parts", "mark"),
    [
        ('X_train[["kind"]], pd.DataFrame(scaled, columns=["w"])', "  # expect"),
        ('X_train[["kind"]], pd.DataFrame(scaled, columns=["w"], index=X_train.index)', ""),
        ('X_train[["kind"]].reset_index(drop=True), pd.DataFrame(scaled, columns=["w"])', ""),
        ('X_train[["kind"]], X_train[["weight"]]', ""),
    ],
)
def test_tables_side_by_side_are_paired_by_their_index(parts, mark):
    expect("misaligned-rows", f"{START}SVC().fit(pd.concat([{parts}], axis=1), y_train){mark}")


@pytest.mark.parametrize(("shuffle", "mark"), [(".shuffle(500)", "  # expect"), ("", "")])
@pytest.mark.parametrize(
    "results",
    ['pd.DataFrame({"late": y_test.values, "guess": guesses})', "y_test.to_frame().assign(guess=guesses)"],
)
def test_an_array_becomes_a_column_by_position(shuffle, mark, results):
    program = f"""
import tensorflow as tf
network = tf.keras.Sequential([tf.keras.layers.Dense(1)])
network.fit(X_train, y_train)
guesses = network.predict(tf.data.Dataset.from_tensor_slices((X_test, y_test)){shuffle}.batch(8)).flatten()
results = {results}
accuracy_score(results["late"], results["guess"]){mark}"""
    expect("misaligned-rows", START + program)
