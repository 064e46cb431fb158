import torch
from depot import Molecules
from torch.utils.data import DataLoader

molecules = Molecules()
parts = molecules.parts()
train_loader = DataLoader(molecules[torch.from_numpy(parts["first"])], shuffle=True)
val_loader = DataLoader(molecules[parts["second"]])
net = torch.nn.Sequential(torch.nn.Linear(4, 2))
optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
for batch in train_loader:
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(net(batch), batch.y).backward()
    optimiser.step()
with torch.no_grad():
    for batch in val_loader:
        print(torch.nn.functional.cross_entropy(net(batch), batch.y))
