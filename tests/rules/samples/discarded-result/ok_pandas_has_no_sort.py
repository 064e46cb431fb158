import pandas as pd
from depot import convert_all


class Store:
    def __init__(self):
        self.events = pd.read_csv("events.csv")
        convert_all(self)
        self.events.sort(by="time")
        print(self.events)


Store()
