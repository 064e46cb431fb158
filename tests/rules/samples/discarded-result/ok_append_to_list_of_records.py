import os
import pandas as pd
if os.path.exists("progress.csv"):
    rows = pd.read_csv("progress.csv").to_dict("records")  # a list, not a frame
else:
    rows = []
for n in range(3):
    rows.append({"n": n})
print(pd.DataFrame(rows))
