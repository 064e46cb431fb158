import numpy as np
import regions
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

X, y = np.loadtxt("x.txt"), np.loadtxt("y.txt")
classes = SVC().fit(np.loadtxt("old_x.txt"), np.loadtxt("old_y.txt")).predict(X)
if regions.wanted == "north":
    chosen = classes[regions.north]
elif regions.wanted == "south":
    chosen = classes[regions.south]
elif regions.wanted == "east":
    chosen = classes[regions.east]
elif regions.wanted == "west":
    chosen = classes[regions.west]
else:
    chosen = classes[regions.centre]
print(roc_auc_score(regions.truth(), chosen))  # expect
