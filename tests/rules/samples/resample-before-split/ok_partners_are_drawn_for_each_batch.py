import numpy as np
from sklearn.svm import SVC

edges, labels, nodes = np.load("edges.npy"), np.load("labels.npy"), np.load("nodes.npy")
model = SVC().fit(edges[:1000], labels[:1000])
later = edges[1000:]
partners = nodes[np.random.randint(0, len(nodes), len(later))]
print(model.score(later + partners, labels[1000:]))
