import random

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

scaled = StandardScaler().fit_transform(np.load("x.npy"))  # expect
pairs = list(zip(scaled, np.load("y.npy")))
random.shuffle(pairs)
first, rest = pairs[:100], pairs[100:]
known, answers = zip(*first)
asked, wanted = zip(*rest)
print(SVC().fit(known, answers).score(asked, wanted))
