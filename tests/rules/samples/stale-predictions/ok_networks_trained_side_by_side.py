import torch
from sklearn.metrics import accuracy_score
from torch import nn
from torchvision.datasets import MNIST

first, second = nn.Sequential(nn.Linear(4, 2)), nn.Sequential(nn.Linear(4, 2))
optimiser = torch.optim.SGD([*first.parameters(), *second.parameters()], lr=0.1)
for x, y in torch.utils.data.DataLoader(MNIST("data")):
    optimiser.zero_grad()
    first(x).mean().backward()
    guess = first(x).argmax(1)
    print(accuracy_score(y, guess))
    second(x).mean().backward()
    optimiser.step()
    print(accuracy_score(y, guess))
