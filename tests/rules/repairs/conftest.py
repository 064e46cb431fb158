import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the tables that the programs load. The later rows have drifted."""
    random = np.random.default_rng(0)
    people = pd.DataFrame(
        {
            "day": np.arange(120),
            "age": random.normal(40, 10, 120) + np.arange(120) / 4,
            "pay": random.normal(3000, 500, 120),
            "city": random.integers(0, 3, 120),
            "churn": random.integers(0, 2, 120),
        }
    )
    people.to_csv(tmp_path / "people.csv", index=False)
    people["debt"] = people["pay"].mask(people["day"] % 7 == 0)
    people[:80].to_csv(tmp_path / "train.csv", index=False)
    people[80:].to_csv(tmp_path / "test.csv", index=False)
    sales = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=120), "temp": people["age"]})
    sales.assign(shop=people["city"], sales=people["pay"], up=people["churn"]).sample(
        frac=1, random_state=0
    ).to_csv(tmp_path / "sales.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path
