import copy

import pandas as pd
from depot import deal


class Records:
    def __init__(self):
        self.features = pd.read_csv("plants.csv").values
        self.labels = pd.read_csv("kinds.csv").values

    def split(self):
        parts = copy.copy(self), copy.copy(self)
        deal(parts)
        return parts
