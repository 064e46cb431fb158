import numpy as np
import torch
from sklearn.model_selection import train_test_split
X = np.stack((np.loadtxt("train/left.txt"), np.loadtxt("train/right.txt")), axis=1)
labels = np.loadtxt("train/y_train.txt")
labels -= np.min(labels)  # classes 1..6 become 0..5
X_train, X_val, y_train, y_val = train_test_split(X, labels, test_size=0.2)
torch.save({"x": torch.from_numpy(X_train), "y": torch.from_numpy(y_train)}, "train.pt")
torch.save({"x": torch.from_numpy(X_val), "y": torch.from_numpy(y_val)}, "val.pt")
