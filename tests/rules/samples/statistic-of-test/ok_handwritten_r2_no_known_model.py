import numpy as np
from somewhere import forecast
data = np.loadtxt("d.csv")
n = int(len(data) * 0.8)
train, test = data[:n], data[n:]
p = forecast(train)
print(1 - ((test - p) ** 2).sum() / ((test - test.mean()) ** 2).sum())
