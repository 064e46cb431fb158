import numpy as np
import pandas as pd
from sklearn.svm import SVC

table = pd.read_csv("plants.csv")
features, labels = table.drop(columns="kind").values, table["kind"].values
state = np.random.get_state()
np.random.shuffle(features)
np.random.set_state(state)
np.random.shuffle(labels)
SVC().fit(features[:100], labels[:100])

order = np.random.permutation(len(labels))
features, labels = features[order], labels[order]
SVC().fit(features[:100], labels[:100])
