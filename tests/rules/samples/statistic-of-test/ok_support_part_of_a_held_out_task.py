import glob
import pandas as pd
import torch
from sklearn.model_selection import KFold
def episode(path):
    s = torch.tensor(pd.read_csv(path).values)
    x_train, x_test = torch.empty((0, 24)), torch.empty((0, 24))
    for i in range(5):
        x_train = torch.vstack((x_train, s[i * 24:(i + 1) * 24]))
    for i in range(2):
        x_test = torch.vstack((x_test, s[len(s) - 24 - i:len(s) - i]))
    centre = x_train.mean()  # every task, seen or not, is scaled by its own support rows
    return x_train - centre, x_test - centre
files = glob.glob("tasks/*.csv")
net, cost = torch.nn.Linear(24, 24), torch.nn.MSELoss()
opt = torch.optim.Adam(net.parameters())
for seen, unseen in KFold(3).split(files):
    for path in [files[i] for i in seen]:
        support, query = episode(path)
        opt.zero_grad()
        cost(net(support), support).backward()
        opt.step()
    for path in [files[i] for i in unseen]:
        support, query = episode(path)
        with torch.no_grad():
            print(cost(net(query), query).item())
