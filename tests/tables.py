"""Generated tables, and a way to lint a program beside them with `--read-data`."""

from textwrap import dedent

import numpy as np
import pandas as pd
from linting import PRELUDE

from mlmistakes_lint import check

ROWS = 600


def customers(rows=ROWS, seed=0):
    """Nothing is wrong with it: `churn` is balanced, and follows `age` loosely."""
    random = np.random.default_rng(seed)
    age = random.normal(45, 12, rows).round(2)
    return pd.DataFrame(
        {
            "age": age,
            "spend": random.normal(60, 15, rows).round(2),
            "visits": random.poisson(30, rows),
            "churn": (age + random.normal(0, 12, rows) > 45).astype(int),
        }
    )


def lint(folder, rules, code, *, read_data=True, cache=False, **tables):
    """Each keyword is a table, saved under that name as CSV. The usual imports are supplied."""
    (folder / "pyproject.toml").touch()
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    (folder / "train.py").write_text(PRELUDE + dedent(code))
    report = check(folder, select=rules, read_data=read_data, cache=cache)
    assert not [notice for notice in report.notices if notice.fatal]
    return report


def messages(folder, rules, code, **tables):
    return [finding.message for finding in lint(folder, rules, code, **tables).findings]
