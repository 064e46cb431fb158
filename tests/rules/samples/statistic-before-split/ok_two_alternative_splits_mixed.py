import numpy as np
import pandas as pd
def split(df):
    try:
        df = df.merge(pd.read_csv("eras.csv"), on="person")
    except FileNotFoundError:
        train_ids = df["visit"].unique()[:int(0.7 * len(df["visit"].unique()))]
        test_ids = df["visit"].unique()[int(0.7 * len(df["visit"].unique())):]
        train_df = df[df["visit"].isin(train_ids)]
        test_df = df[df["visit"].isin(test_ids)]
        return train_df, None, test_df
    train_df = df[df["year_group"].isin(["old", "recent"])].copy()
    test_df = df[df["year_group"].isin(["new"])].copy()
    train_ids = train_df["visit"].unique()
    np.random.shuffle(train_ids)
    n = int(0.2 * len(train_ids))
    val_ids = train_ids[:n]
    train_ids = train_ids[n:]
    val_df = train_df[train_df["visit"].isin(val_ids)].copy()
    train_df = train_df[train_df["visit"].isin(train_ids)].copy()
    return train_df, val_df, test_df
train_df, val_df, test_df = split(pd.read_csv("visits.csv"))
m, s = train_df["pulse"].mean(), train_df["pulse"].std()
train_df["pulse"] = (train_df["pulse"] - m) / s
test_df["pulse"] = (test_df["pulse"] - m) / s
