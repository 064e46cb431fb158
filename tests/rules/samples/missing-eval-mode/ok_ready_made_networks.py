import timm
import torch
from torch import nn
from torchvision import models

pictures = torch.load("pictures.pt")
transformer = timm.create_model("vit_base_patch16_224", pretrained=True)
grouped = timm.create_model("resnet50_gn.a1h_in1k", pretrained=True)
whole = models.resnet50(pretrained=True)
headless = nn.Sequential(*list(whole.children())[:-1])
whole.eval()
with torch.no_grad():
    print(transformer(pictures), grouped(pictures), headless(pictures))
