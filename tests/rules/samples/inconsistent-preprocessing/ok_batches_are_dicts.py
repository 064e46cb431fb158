"""Each key of a batch gives its own array, also where there is only one."""

import pandas as pd
import torch
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, Dataset


class Labelled(Dataset):
    def __init__(self, values, prices):
        self.values, self.prices = values, prices

    def __getitem__(self, index):
        return {"values": self.values[index], "price": self.prices[index]}


class Unlabelled(Dataset):
    def __init__(self, values):
        self.values = values

    def __getitem__(self, index):
        return {"values": self.values[index]}


houses = pd.read_csv("houses.csv")
old, recent, unsold = houses[houses["fold"] > 0], houses[houses["fold"] == 0], pd.read_csv("unsold.csv")
scaler = StandardScaler().fit(old[["rooms", "area"]])
known, held, new = (scaler.transform(each[["rooms", "area"]]) for each in (old, recent, unsold))
network = nn.Sequential(nn.Linear(2, 1))
optimiser = torch.optim.SGD(network.parameters())
for batch in DataLoader(Labelled(known, old["price"].values)):
    optimiser.zero_grad()
    nn.MSELoss()(network(batch["values"]), batch["price"]).backward()
    optimiser.step()
for batch in DataLoader(Labelled(held, recent["price"].values)):
    print(nn.MSELoss()(network(batch["values"]), batch["price"]))
for batch in DataLoader(Unlabelled(new)):
    print(network(batch["values"]))
