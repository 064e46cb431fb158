import torch

net = torch.nn.Linear(784, 10)
net.load_state_dict(torch.load("net.pt"))
print(net(torch.load("digit.pt")).argmax(1))
