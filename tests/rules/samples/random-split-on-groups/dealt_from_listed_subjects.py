import numpy as np
from sklearn.svm import SVR

from recordings import read

fitted, kept, fitted_y, kept_y = [], [], [], []
for subject in ["ann", "bob", "cy"]:
    windows = read(subject)
    for n in range(windows.shape[0]):
        if n % 5 == 0:
            kept.append(windows[n][0])  # expect
            kept_y.append(windows[n][1])
        else:
            fitted.append(windows[n][0])
            fitted_y.append(windows[n][1])
model = SVR().fit(np.array(fitted), np.array(fitted_y))
print(model.score(np.array(kept), np.array(kept_y)))
