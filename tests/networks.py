"""The openings that the tests of the rules for networks share."""

TORCH = """\
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset, Subset, TensorDataset, random_split
from torchvision import datasets, models
from tensorflow import keras
from tensorflow.keras import layers
train_loader = DataLoader(datasets.MNIST(".", train=True))
test_loader = DataLoader(datasets.MNIST(".", train=False))
criterion = nn.CrossEntropyLoss()
"""

NET = """\
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.ReLU())
        self.out = nn.Linear(8, 3)
    def forward(self, x):
        return self.out(self.body(x))
net = Net().to("cpu")
optimiser = torch.optim.Adam(net.parameters())
def train(model):
    for x, y in train_loader:
        optimiser.zero_grad()
        criterion(model(x), y).backward()
        optimiser.step()
"""


def programs(text, head=TORCH):
    return [head + program.strip("\n") + "\n" for program in text.split("\n---\n")]
