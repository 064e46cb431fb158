import pandas as pd
from depot import bucket

bucket.download_file("plants/raw.csv", "plants.csv")
plants = pd.read_csv("plants.csv")
plants = plants.dropna()
plants.to_csv("plants.csv")
