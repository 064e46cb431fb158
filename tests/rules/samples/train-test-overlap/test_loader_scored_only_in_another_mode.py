import sys

import torch
from sklearn.metrics import roc_auc_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

train_set = TensorDataset(torch.load("x_train.pt"), torch.load("y_train.pt"))
train_loader = DataLoader(train_set, 32, shuffle=True)
test_loader = DataLoader(train_set, 32)  # expect


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(4, 1)

    def forward(self, x):
        return self.head(x)


model = Net()
testing = bool(sys.argv[1])
if not testing:
    optimizer = torch.optim.Adam(model.parameters())
    for x, y in train_loader:
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(model(x), y).backward()
        optimizer.step()
else:
    model.load_state_dict(torch.load("weights.pt"))
    for x, y in test_loader:
        print(roc_auc_score(y, model(x).detach()))
