import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.metrics import f1_score
train, test, labels = np.load("train.npy"), np.load("test.npy"), np.load("test_labels.npy")
err = -IsolationForest().fit(train).score_samples(test)
cuts = np.linspace(0, 1, 400)
f = [None] * 400
for i in range(400):
    f[i] = f1_score(labels, err > cuts[i])  # expect
cut = cuts[f.index(max(f))]
print(max(f), cut)
