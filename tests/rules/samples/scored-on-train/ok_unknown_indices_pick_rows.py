from sklearn.metrics import f1_score
from sklearn.svm import SVC


def judge(batch):
    points, graph = batch
    known, hidden, labels = graph.known.numpy(), graph.hidden.numpy(), graph.y.numpy()
    model = SVC().fit(points[known], labels[known])
    return f1_score(labels[hidden], model.predict(points[hidden]))
