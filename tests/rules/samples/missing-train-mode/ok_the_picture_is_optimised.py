import torch
from torch import nn

net = nn.Sequential(nn.Linear(8, 8), nn.Dropout(0.5), nn.Linear(8, 2))
net.load_state_dict(torch.load("net.pt"))
net.eval()
with torch.no_grad():
    print(net(torch.load("pictures.pt")).argmax(1))
picture = torch.randn(1, 8, requires_grad=True)
optimiser = torch.optim.Adam([picture])
for _ in range(30):
    optimiser.zero_grad()
    loss = -net(picture)[0, 1].mean()
    loss.backward()
    optimiser.step()
