"""Loads and prepares the customers of a vegetable-box shop."""

import pandas as pd
from sklearn.preprocessing import StandardScaler


def load_customers(path):
    customers = pd.read_csv(path)
    # The refund is paid when a customer leaves, so nobody knows it beforehand.
    customers = customers.drop(columns=["final_refund"])
    customers["complaints_per_month"] = customers["complaints"] / customers["months"]
    return customers


def standardise(known, new):
    scaler = StandardScaler()
    known = scaler.fit_transform(known)
    new = scaler.transform(new)
    return known, new
