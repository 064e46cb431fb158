import torch
from sklearn.preprocessing import StandardScaler
def fit(X):
    Z = torch.tensor(StandardScaler().fit_transform(X))
    net = torch.nn.Sequential(torch.nn.Linear(8, 1))
    opt = torch.optim.Adam(net.parameters())
    for _ in range(9):
        loss = torch.nn.functional.mse_loss(net(torch.randn(4, 8)), torch.zeros(4, 1))
        opt.zero_grad(); loss.backward(); opt.step()
    for i in range(len(Z)):
        with torch.no_grad():
            print(net(Z[[i],]))
