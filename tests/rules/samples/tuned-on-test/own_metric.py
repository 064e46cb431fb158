import numpy as np, torch
from sklearn.model_selection import train_test_split
def iou(p, y): return ((p > 0.5) & (y > 0.5)).sum() / ((p > 0.5) | (y > 0.5)).sum()
a, b = train_test_split(torch.load("pairs.pt"))
net = torch.nn.Conv2d(3, 1, 3); opt = torch.optim.Adam(net.parameters()); best = 0
for epoch in range(9):
    for x, y in torch.utils.data.DataLoader(a):
        opt.zero_grad(); torch.nn.functional.mse_loss(net(x), y).backward(); opt.step()
    now = np.mean([iou(net(x), y) for x, y in torch.utils.data.DataLoader(b)])  # expect
    if now > best:
        best = now; torch.save(net.state_dict(), "best.pt")
print(best)
