import timm
import torch
from torch import nn
from torchvision import models

pictures = torch.load("pictures.pt")
by_name = timm.create_model("resnet34", pretrained=True)
from_hub = torch.hub.load("pytorch/vision", "densenet121", pretrained=True)
headless = nn.Sequential(*list(models.resnet50(pretrained=True).children())[:-1])
with torch.no_grad():
    print(by_name(pictures))  # expect
    print(from_hub(pictures))  # expect
    print(headless(pictures))  # expect
