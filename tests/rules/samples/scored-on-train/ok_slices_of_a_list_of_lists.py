import csv

from sklearn.svm import SVC

features, labels = [], []
with open("plants.csv") as file:
    for line in csv.reader(file):
        features.append([float(each) for each in line[1:]])
        labels.append(int(line[0]))
model = SVC().fit(features[:100], labels[:100])
print(model.score(features[100:], labels[100:]))
