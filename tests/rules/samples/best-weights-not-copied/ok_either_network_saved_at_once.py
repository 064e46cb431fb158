import os

import torch

net = torch.nn.Linear(8, 3) if os.environ.get("SMALL") else torch.nn.Linear(8, 30)
opt = torch.optim.Adam(net.parameters())
x, y, val_x, val_y = torch.load("parts.pt")
lowest = float("inf")
for epoch in range(100):
    opt.zero_grad()
    torch.nn.functional.cross_entropy(net(x), y).backward()
    opt.step()
    now = torch.nn.functional.cross_entropy(net(val_x), val_y).item()
    if now < lowest:
        lowest = now
        torch.save({"epoch": epoch, "weights": net.state_dict()}, "best.pt")
net.load_state_dict(torch.load("best.pt")["weights"])
