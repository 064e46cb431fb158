from pathlib import Path

import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

tables = {}
for path in Path("data").glob("*.csv"):
    tables[path.stem] = pd.read_csv(path)

known = StandardScaler().fit_transform(tables["train"][["area"]])
new = StandardScaler().fit_transform(tables["test"][["area"]])  # expect
model = Ridge().fit(known, tables["train"]["rent"])
print(model.score(new, tables["test"]["rent"]))
