"""The labels are noise, as a new network for each fold shows."""

import torch
from sklearn.model_selection import KFold
from torch import nn


def experiment(seed):
    torch.manual_seed(seed)
    X, y = torch.randn(200, 30), torch.randint(2, (200,))
    scores = []
    for train, test in KFold(5).split(X):
        net = nn.Sequential(nn.Linear(30, 64), nn.ReLU(), nn.Linear(64, 2))
        optimiser = torch.optim.Adam(net.parameters(), lr=0.01)
        for _ in range(30):
            optimiser.zero_grad()
            nn.functional.cross_entropy(net(X[train]), y[train]).backward()
            optimiser.step()
        scores.append((net(X[test]).argmax(1) == y[test]).float().mean().item())
    return sum(scores) / len(scores)


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
