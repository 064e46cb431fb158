import torch
import torch.nn.functional as F
from einops import rearrange
from torch import nn


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.out = nn.Linear(8, 4)

    def forward(self, words):
        steps = []
        for step in range(words.size(1)):
            steps.append(F.softmax(self.out(words[:, step]), dim=1))
        return torch.stack(steps, 1)


tags = rearrange(Tagger()(torch.load("words.pt")), "b t c -> (b t) c")
F.cross_entropy(tags, torch.load("tags.pt")).backward()  # expect
