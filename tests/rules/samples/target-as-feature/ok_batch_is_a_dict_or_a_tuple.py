import torch


def parts(batch):
    if isinstance(batch, dict):
        inputs, labels = batch["inputs"], batch["label"]
    else:
        inputs, labels, _ = batch
    return inputs, labels


def one_by_one(loaders, criterion):
    net = torch.nn.Linear(3, 1)
    for batch in list(loaders.values())[0]:
        inputs, labels = parts(batch)
        for row, label in zip(inputs, labels):
            criterion(net(row), label).backward()
