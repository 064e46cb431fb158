"""The table is shuffled once, and the loader keeps that order, as the labels do."""

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

houses = pd.read_csv("houses.csv").sample(frac=1, random_state=0)
held = houses[houses["fold"] == 0]
network = nn.Sequential(nn.Linear(2, 1))
outputs = []
for (batch,) in DataLoader(TensorDataset(held[["rooms", "area"]].values)):
    outputs.append(network(batch).numpy())
print(mean_absolute_error(held["price"].values, np.concatenate(outputs)))
