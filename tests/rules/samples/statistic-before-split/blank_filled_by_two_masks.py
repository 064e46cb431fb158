import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

light, years, wealth = np.load("light.npy"), np.load("years.npy"), np.load("wealth.npy")
old = years < 2012
new = ~old
X = np.zeros((len(light), 2))
X[old, 0] = light[old]
X[new, 1] = light[new]
X[new, 1] -= np.mean(X[new, 1])  # expect
A, B, a, b = train_test_split(X, wealth, random_state=0)
print(Ridge().fit(A, a).score(B, b))
