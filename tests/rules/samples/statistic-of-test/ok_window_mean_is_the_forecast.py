import numpy as np
data = np.loadtxt("d.csv")
n = int(len(data) * 0.8)
train, test = data[:n], data[n:]
guess = np.mean(test[0:12], axis=0)
print(np.linalg.norm(test - guess) / np.linalg.norm(test))
