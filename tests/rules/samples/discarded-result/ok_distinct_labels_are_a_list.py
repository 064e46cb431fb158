import pandas as pd
from datasets import load_dataset

topics = load_dataset("headlines")["train"].unique("topic")
topics.sort()
print(pd.Series(topics))
