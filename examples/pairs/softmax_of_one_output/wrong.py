"""The softmax of a single output is 1 for every row."""

import torch
from torch import nn


def experiment(seed):
    torch.manual_seed(seed)
    X, X_test = torch.randn(200, 4), torch.randn(500, 4)
    y, y_test = (X[:, :1] > 0).float(), (X_test[:, :1] > 0).float()
    net = nn.Sequential(nn.Linear(4, 1), nn.Softmax(dim=1))
    optimiser = torch.optim.Adam(net.parameters(), lr=0.02)
    for _ in range(150):
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy(net(X), y).backward()
        optimiser.step()
    return (net(X_test).round() == y_test).float().mean().item()


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
