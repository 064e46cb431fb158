import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
df = pd.read_csv("a.csv")
Xa, Xb, ya, yb = train_test_split(df.drop(columns="y"), df["y"])
guess = LogisticRegression().fit(Xa, ya).predict(Xb)
cm = confusion_matrix(guess, yb)
print(pd.DataFrame(cm, index=["Predicted 0", "Predicted 1"], columns=["Actual 0", "Actual 1"]))
