import torch
import torch.nn.functional as F
from torch import nn

net = nn.Sequential(nn.Conv2d(3, 5, 1), nn.Softmax(dim=1), nn.Upsample(scale_factor=4))
maps = net(torch.load("pictures.pt"))
F.nll_loss(F.log_softmax(maps, dim=1), torch.load("masks.pt")).backward()  # expect
