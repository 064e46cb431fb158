"""The hidden layers stand in a plain list, so only the last layer is trained."""

import torch
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = [nn.Linear(10, 16), nn.Linear(16, 16)]
        self.out = nn.Linear(16, 2)

    def forward(self, x):
        for layer in self.hidden:
            x = layer(x).relu()
        return self.out(x)


def experiment(seed):
    torch.manual_seed(seed)
    X, X_test = torch.randn(500, 10), torch.randn(500, 10)
    y, y_test = (X[:, 0] * X[:, 1] > 0).long(), (X_test[:, 0] * X_test[:, 1] > 0).long()
    net = Net()
    optimiser = torch.optim.Adam(net.parameters(), lr=0.02)
    for _ in range(100):
        optimiser.zero_grad()
        nn.functional.cross_entropy(net(X), y).backward()
        optimiser.step()
    return (net(X_test).argmax(1) == y_test).float().mean().item()


if __name__ == "__main__":
    print("accuracy:", round(experiment(0), 2))
