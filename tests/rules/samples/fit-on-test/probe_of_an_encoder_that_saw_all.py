import pandas as pd
import torch
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

df = pd.read_csv("spectra.csv")
inputs = torch.tensor(df.drop(columns="grade").values)
encoder = torch.nn.Linear(40, 4)
encoder(inputs).var().backward()
with torch.no_grad():
    codes = encoder(inputs).numpy()
X_train, X_test, y_train, y_test = train_test_split(codes, df["grade"])
probe = Ridge().fit(X_test, y_test)  # expect
print(probe.score(X_test, y_test))
