import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score


def of_two_columns(outputs, truth):
    return roc_auc_score(truth, np.argmax(outputs, axis=1))  # expect


def of_one_column(chances, truth):
    return average_precision_score(truth, (chances > 0.5).astype(int))  # expect


def of_soft_truth(chances, truth):
    return roc_auc_score(truth > 0.5, chances)
