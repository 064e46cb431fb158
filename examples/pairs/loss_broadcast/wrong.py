"""A column of outputs meets a vector of targets, so the network learns their mean."""

import torch
from torch import nn


def experiment(seed):
    torch.manual_seed(seed)
    X, X_test = torch.randn(200, 4), torch.randn(500, 4)
    y, y_test = (X[:, 0] > 0).float(), (X_test[:, 0] > 0).float()
    net = nn.Linear(4, 1)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.02)
    for _ in range(150):
        optimiser.zero_grad()
        nn.functional.mse_loss(net(X), y).backward()
        optimiser.step()
    return (net(X_test).squeeze(1).round() == y_test).float().mean().item()


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
