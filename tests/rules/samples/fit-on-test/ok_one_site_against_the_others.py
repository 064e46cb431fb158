import torch
from torch import nn
from torch.utils.data import ConcatDataset, DataLoader, Dataset


class Scans(Dataset):
    def __init__(self, site):
        self.images, self.labels = torch.load(f"{site}.pt")

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, at):
        return self.images[at], self.labels[at]


def learn(train_data, test_data):
    train_loader = DataLoader(train_data, shuffle=True)
    test_loader = DataLoader(test_data)
    net = nn.Linear(64, 2)
    optimizer = torch.optim.Adam(net.parameters())
    for x, y in train_loader:
        optimizer.zero_grad()
        nn.functional.cross_entropy(net(x), y).backward()
        optimizer.step()
    net.eval()
    for x, y in test_loader:
        print((net(x).argmax(1) == y).float().mean())


sites = [Scans(line.strip()) for line in open("sites.txt")]
for i in range(len(sites)):
    train_data = sites[i]
    test_data = ConcatDataset([sites[j] for j in range(len(sites)) if j != i])
    learn(train_data, test_data)
