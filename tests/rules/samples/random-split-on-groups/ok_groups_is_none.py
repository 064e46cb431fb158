import numpy as np
from sklearn.model_selection import ShuffleSplit
def first_split(n, groups=None):
    return next(iter(ShuffleSplit().split(np.arange(n), groups=groups)))
