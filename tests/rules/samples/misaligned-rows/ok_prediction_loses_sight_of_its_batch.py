import torch
from sklearn.metrics import accuracy_score
from torch.utils.data import DataLoader, TensorDataset

stored = torch.load("signals.pt")
net = torch.nn.Sequential(torch.nn.Linear(4, 2))
with torch.no_grad():
    for signal, label in DataLoader(TensorDataset(stored[:, 1:], stored[:, 0]), shuffle=True):
        print(accuracy_score(label, net(stored, signal).argmax(1)))
