import pandas as pd
from depot import graph

g = graph()
g.edges[("atom", "bond", "atom")].data["distance"] = pd.read_csv("bonds.csv")["length"]
