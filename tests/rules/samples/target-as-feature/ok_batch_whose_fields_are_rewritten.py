import torch
from graphs import Encoder, loader
net = Encoder()
opt = torch.optim.Adam(net.parameters())
for batch in torch.utils.data.DataLoader(torch.load("pairs.pt")):
    batch.x[0] = 0
    opt.zero_grad()
    torch.nn.functional.mse_loss(net(batch), batch.y).backward()
    opt.step()
