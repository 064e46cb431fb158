import pandas as pd
from plan import train_ids, test_ids, train_years, test_years
class Prep:
    def run(self):
        train_df, val_df, test_df = self.split(pd.read_csv("visits.csv"))
        train_df, val_df, test_df = self.scale(train_df, val_df, test_df)
    def split(self, df):
        try:
            eras = pd.read_csv("eras.csv")
        except FileNotFoundError:
            train_df = df[df["visit_id"].isin(train_ids)]
            test_df = df[df["visit_id"].isin(test_ids)]
            return train_df, None, test_df
        train_df = df[df["year_group"].isin(train_years)].copy()
        test_df = df[df["year_group"].isin(test_years)].copy()
        return train_df, None, test_df
    def scale(self, train_df, val_df, test_df):
        for c in self.cols:
            s = train_df[c].std()
            train_df[c] = train_df[c] / s
            test_df[c] = test_df[c] / s
        return train_df, val_df, test_df
