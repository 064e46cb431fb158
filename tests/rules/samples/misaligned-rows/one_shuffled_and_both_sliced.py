import csv
import random

from sklearn.svm import SVC

features, labels = [], []
with open("plants.csv") as file:
    for line in csv.reader(file):
        features.append([float(each) for each in line[1:]])
        labels.append(int(line[0]))
random.shuffle(features)
model = SVC().fit(features[:100], labels[:100])  # expect
