import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

for _, part in pd.read_csv("d.csv").groupby("patient_id"):
    part["a"] = part["a"] / part["a"].std()  # expect
    train, test = train_test_split(part)
    print(Ridge().fit(train[["a", "b"]], train["y"]).score(test[["a", "b"]], test["y"]))
