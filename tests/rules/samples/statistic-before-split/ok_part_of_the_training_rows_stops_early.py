import pandas as pd
import torch
from sklearn.model_selection import train_test_split

table = pd.read_csv("plants.csv")
X_train, X_test, y_train, y_test = train_test_split(table[["age"]], table["height"], random_state=0)
scaled = X_train / X_train.std()
X_fit, X_stop, y_fit, y_stop = train_test_split(scaled, y_train, random_state=0)
net = torch.nn.Linear(1, 1)
optimiser = torch.optim.Adam(net.parameters())
error = torch.nn.MSELoss()
for epoch in range(50):
    optimiser.zero_grad()
    error(net(torch.tensor(X_fit.values)), torch.tensor(y_fit.values)).backward()
    optimiser.step()
    if error(net(torch.tensor(X_stop.values)), torch.tensor(y_stop.values)).item() < 0.1:
        break
