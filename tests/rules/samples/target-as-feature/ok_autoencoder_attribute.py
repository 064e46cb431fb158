import torch
from nets import Auto
def fit(data):
    net = torch.nn.Sequential(torch.nn.Linear(8, 2), torch.nn.Linear(2, 8))
    opt = torch.optim.Adam(net.parameters())
    x = data.x
    for _ in range(9):
        loss = torch.mean((x - net(x)) ** 2)
        opt.zero_grad()
        loss.backward()
        opt.step()
