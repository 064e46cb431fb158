import pandas as pd


class Columns:
    def drop(self, column):
        del self.values[column]


def remove(table, name):
    if isinstance(table, Columns):
        table.drop(name)
    else:
        table.drop(columns=name, inplace=True)


plants = pd.read_csv("plants.csv")
remove(plants, "height")
print(plants)
