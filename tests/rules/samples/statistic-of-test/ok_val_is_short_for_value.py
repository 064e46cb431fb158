import numpy as np
from depot import edges, ratings, solve


def weigh(train_set):
    rating_val, edge_val = ratings(), edges()
    rating_val = rating_val / np.max(rating_val)
    edge_val = edge_val / np.max(edge_val)
    return solve(train_set, rating_val, edge_val)
