import torch, torchvision
train = torchvision.datasets.MNIST("d", train=True, transform=torchvision.transforms.ToTensor())
test = torchvision.datasets.MNIST("d", train=False)
test_x = test.data.float() / 255  # the same as ToTensor
net = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(784, 10))
opt = torch.optim.Adam(net.parameters())
for x, y in torch.utils.data.DataLoader(train, batch_size=32):
    loss = torch.nn.functional.cross_entropy(net(x), y)
    opt.zero_grad(); loss.backward(); opt.step()
print(net(test_x).argmax(1))
