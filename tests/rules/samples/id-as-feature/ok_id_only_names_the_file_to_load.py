import os
import pandas as pd
import torch
class Clips(torch.utils.data.Dataset):
    def __init__(self, listing):
        self.table = pd.read_csv(listing)
    def __len__(self):
        return len(self.table)
    def __getitem__(self, i):
        entry = self.table.iloc[i]
        key = entry.get("name") or entry.get("id")
        return torch.load(os.path.join("vectors", f"{key}.pt")).float(), torch.tensor(int(entry["label"]))
net = torch.nn.Linear(16, 2)
opt, cost = torch.optim.Adam(net.parameters()), torch.nn.CrossEntropyLoss()
for x, y in torch.utils.data.DataLoader(Clips("train.csv")):
    opt.zero_grad()
    cost(net(x), y).backward()
    opt.step()
