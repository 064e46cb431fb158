import keras
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

df = pd.read_csv("reviews.csv")
vec = keras.layers.TextVectorization(output_mode="tf_idf")
vec.adapt(df["text"].values)  # expect
X, y = vec(df["text"].values).numpy(), df["label"]
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(SVC().fit(a, ya).score(b, yb))
