import torch
from depot import windows
from torch import nn

net = nn.Sequential(nn.Linear(8, 2), nn.Linear(2, 8))
optimiser = torch.optim.Adam(net.parameters())
for batch in torch.utils.data.DataLoader(windows()):
    optimiser.zero_grad()
    loss = nn.MSELoss()(net(batch)[:, -1], batch[:, -1])
    loss.backward()
    optimiser.step()
