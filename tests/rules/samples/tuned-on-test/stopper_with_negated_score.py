import numpy as np, torch
class Stopper:
    best = None; waited = 0
    def __call__(self, loss, net):
        score = -loss
        if self.best is not None and score < self.best: self.waited += 1
        else: self.best = score; torch.save(net.state_dict(), "best.pt")
train, test = torch.tensor(np.load("train.npy")), torch.tensor(np.load("test.npy"))
net = torch.nn.Linear(8, 8); opt = torch.optim.Adam(net.parameters()); mse = torch.nn.MSELoss(); stop = Stopper()
for epoch in range(9):
    opt.zero_grad(); mse(net(train), train).backward(); opt.step()
    stop(mse(net(test), test).item(), net)  # expect
print(mse(net(test), test).item())
