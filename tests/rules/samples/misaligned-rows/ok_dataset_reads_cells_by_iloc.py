import numpy as np, pandas as pd, torch, cv2
from sklearn.model_selection import KFold
class Rows(torch.utils.data.Dataset):
    def __init__(self, table):
        self.table = table
    def __len__(self):
        return len(self.table)
    def __getitem__(self, i):  # all three come from row i of one table
        picture = cv2.imread(self.table.iloc[i, 0])
        extra = np.array(self.table.iloc[i, 1:-1].values)
        label = self.table.iloc[i, -1]
        return torch.tensor(picture), torch.tensor(extra), torch.tensor(label)
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.out = torch.nn.Linear(4, 1)
    def forward(self, a, b):
        return self.out(torch.cat([a, b], 1))
t = pd.read_csv("train.csv")
t = t.sample(frac=1).reset_index(drop=True)
net = Net()
opt = torch.optim.Adam(net.parameters())
mse = torch.nn.MSELoss()
for a, b in KFold(5).split(t):
    for picture, extra, label in torch.utils.data.DataLoader(Rows(t.iloc[a])):
        opt.zero_grad()
        mse(net(picture, extra), label).backward()
        opt.step()
