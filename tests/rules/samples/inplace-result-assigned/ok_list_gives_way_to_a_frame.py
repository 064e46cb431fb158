import pandas as pd
from depot import folds

results = []
for number in range(folds()):
    scores = pd.read_csv(f"fold{number}.csv")
    if number == 0:
        results = scores.copy()
    else:
        results = results.append(scores)
print(results)
