import matplotlib.pyplot as plt
import numpy as np
from sklearn.manifold import TSNE
def draw(train_vectors, test_vectors):
    both = np.vstack([train_vectors, test_vectors])
    xy = TSNE(2).fit_transform(both)
    n = train_vectors.shape[0]
    x_train, y_train = xy[:n, 0], xy[:n, 1]
    x_test, y_test = xy[n:, 0], xy[n:, 1]
    plt.scatter(x_train, y_train)
    plt.scatter(x_test, y_test)
