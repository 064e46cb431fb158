"""Writes the made-up tables that `mistakes/` and `repaired/` read, to `data/` in the working folder."""

from pathlib import Path

import numpy as np
import pandas as pd


def customers(random, count=2000):
    months = random.integers(1, 48, count)
    complaints = random.poisson(1.0, count)
    spend = random.normal(45, 12, count).round(2)
    churned = 0.9 * complaints - 0.06 * months + random.logistic(size=count) > 0
    table = {"months": months, "complaints": complaints, "spend": spend, "churned": churned.astype(int)}
    return pd.DataFrame(table).assign(final_refund=(churned * spend / 2).round(2))


def orders(random, count=730):
    dates = pd.date_range("2023-01-01", periods=count)
    discount = random.choice([0, 0, 0, 10, 20], count)
    level = 400 + random.normal(0, 8, count).cumsum()
    boxes = level + 40 * (dates.day_of_week == 4) + 2 * discount + random.normal(0, 10, count)
    return pd.DataFrame({"date": dates, "discount": discount, "boxes": boxes.round().astype(int)})


if __name__ == "__main__":
    random = np.random.default_rng(0)
    Path("data").mkdir(exist_ok=True)
    customers(random).to_csv("data/customers.csv", index=False)
    orders(random).to_csv("data/orders.csv", index=False)
