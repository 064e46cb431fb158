import pytest
from linting import expect

GATHERED = {
    "a column that names the file's owner": """
parts = []
for path in glob("scans/*.csv"):
    part = pd.read_csv(path)
    part["patient_id"] = path
    parts.append(part)
X = pd.concat(parts)""",
    "the same in a comprehension": """
X = pd.concat([pd.read_csv(path).assign(subject=path.stem) for path in files])""",
    "blocks written into an array": """
X, start = np.zeros((900, 4)), 0
for subject in people:
    block = np.load(subject)
    X[start : start + len(block)] = block
    start += len(block)""",
    "an array that grows": """
for number, subject in enumerate(people):
    block = np.load(subject)
    if number == 0:
        X = block
    else:
        X = np.vstack([X, block])""",
}
SINGLE = {
    "a column of the file's own": """
parts = []
for path in glob("scans/*.csv"):
    part = pd.read_csv(path)
    part["patient_id"] = part["number"]
    parts.append(part)
X = pd.concat(parts)""",
    "one row for each": """
X = np.zeros((900, 4))
for number, subject in enumerate(people):
    X[number] = np.load(subject).mean(axis=0)""",
    "two files of one person": """
for subject in people:
    X = np.load(subject + "_left.npy")
    X = np.vstack([X, np.load(subject + "_right.npy")])""",
}


@pytest.mark.parametrize("name", [*GATHERED, *SINGLE])
def test_several_rows_come_of_each_person(name):
    mark = "  # expect" if name in GATHERED else ""
    expect("random-split-on-groups", f"{(GATHERED | SINGLE)[name]}\ntrain_test_split(X){mark}")
