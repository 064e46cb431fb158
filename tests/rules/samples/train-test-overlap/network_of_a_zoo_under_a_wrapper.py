import sys

import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, models, transforms

model = models.__dict__[sys.argv[1]]()
model.fc = nn.Linear(2048, 10)
model = nn.parallel.DistributedDataParallel(model)
optimizer = torch.optim.SGD(list(filter(lambda p: p.requires_grad, model.parameters())), 0.1)
train_dataset = datasets.ImageFolder("pictures/train", transforms.ToTensor())
train_loader = DataLoader(train_dataset, batch_size=32, shuffle=True)
val_loader = DataLoader(train_dataset, batch_size=256)
for images, labels in train_loader:
    optimizer.zero_grad()
    nn.CrossEntropyLoss()(model(images), labels).backward()
    optimizer.step()
model.eval()
for images, labels in val_loader:
    print(nn.CrossEntropyLoss()(model(images), labels).item())  # expect
