import pandas as pd
import torch
from sklearn.preprocessing import MinMaxScaler
history = pd.read_csv("meter.csv")["kw"].values
sc = MinMaxScaler()
series = torch.FloatTensor(sc.fit_transform(history.reshape(-1, 1))).view(-1)
net = torch.nn.Linear(6, 1)
net.load_state_dict(torch.load("net.pt"))
net.eval()
with torch.no_grad():
    tomorrow = net(series[-6:])  # known past, nothing is held out
print(sc.inverse_transform([[tomorrow.item()]]))
