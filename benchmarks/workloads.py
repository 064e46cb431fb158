"""The programs, notebooks and data that `speed.py` makes up."""

import base64
import json
import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

OPENING = """\
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

df = pd.read_csv("table.csv")
"""


def experiment(number: int, leaky: bool = False) -> str:
    """Twelve lines that split, scale, fit and score."""
    return f"""\
X = df.drop(columns=["label"])
y = df["label"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state={number}, stratify=y)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.{"fit_transform" if leaky else "transform"}(X_test)
model = LogisticRegression(C={number + 1}, max_iter=500)
model.fit(X_train, y_train)
predicted = model.predict(X_test)
score = accuracy_score(y_test, predicted)
print(f"experiment {number}: {{score:.3f}}", np.bincount(predicted))

"""


def experiments(count: int, leaky: bool = False) -> list[str]:
    return [OPENING, *(experiment(number, leaky) for number in range(count))]


def write(path: Path, text: str) -> Path:
    """The file is dated an hour back: the cache does not trust the times of a file that was just written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    earlier = path.stat().st_mtime - 3600
    os.utime(path, (earlier, earlier))
    return path


def notebook(cells: Sequence[str], image_bytes: int = 0) -> str:
    image = base64.b64encode(random.Random(0).randbytes(image_bytes)).decode()
    output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}
    stored = [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": [output] if image else [],
            "source": text.splitlines(keepends=True),
        }
        for text in cells
    ]
    return json.dumps({"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


def write_table(path: Path, rows: int, columns: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        print(*(f"x{number}" for number in range(columns)), "label", sep=",", file=file)
        for _ in range(rows):
            print(
                *(f"{chance.random():.4f}" for _ in range(columns)), chance.randrange(2), sep=",", file=file
            )


def write_application(folder: Path, modules: int) -> Path:
    """A package whose modules call each other, and 50 scripts. Returns the module that all of them use."""
    write(folder / "pyproject.toml", "")
    write(folder / "app" / "__init__.py", "")
    for number in range(modules):
        below = f"module_{number // 2}"
        head = f"import pandas as pd\nfrom app import {below}\n" if number else "import pandas as pd\n"
        steps = "".join(
            f'def step_{step}(df):\n    out = df.copy()\n    out["f{number}_{step}"] = out["a"] * 2\n'
            f"    return {f'{below}.step_{step}(out)' if number else 'out'}\n"
            for step in range(5)
        )
        write(folder / "app" / f"module_{number}.py", head + steps)
    for number in range(50):
        used = f"module_{number * modules // 50}"
        text = f"from app import {used}\n{OPENING}df = {used}.step_0(df)\n{experiment(number)}"
        write(folder / "scripts" / f"train_{number}.py", text)
    return folder / "app" / "module_0.py"


def _files(folder: Path, count: int) -> None:
    for number in range(count):
        write(
            folder / f"train_{number}.py", OPENING + experiment(number) + experiment(number + 1, leaky=True)
        )


def _lines(folder: Path, count: int) -> None:
    write(folder / "train.py", "".join(experiments(count // 12)))


def _cells(folder: Path, count: int) -> None:
    lines = [line for line in "".join(experiments(count // 11 + 1)).splitlines() if line]
    write(folder / "train.ipynb", notebook(lines[:count]))


def _columns(folder: Path, count: int) -> None:
    made = "".join(f'df["c{number}"] = df["x{number}"] / df["size"]\n' for number in range(count))
    write(folder / "train.py", OPENING + made + experiment(0, leaky=True))


def _call_depth(folder: Path, depth: int) -> None:
    steps = "".join(
        f"def step_{number}(frame):\n    frame = frame.fillna({number}).clip(0, 9)\n"
        f"    return {f'step_{number - 1}(frame)' if number else 'frame'}\n"
        for number in range(depth)
    )
    uses = "".join(f"part_{number} = step_{depth - 1}(df)\n" for number in range(200))
    write(folder / "train.py", OPENING + steps + uses + experiment(0, leaky=True))


def _findings(folder: Path, count: int) -> None:
    write(folder / "train.py", "".join(experiments(count, leaky=True)))


class Series(NamedTuple):
    write: Callable[[Path, int], object]
    """Writes a project of a given size."""
    size: int
    """The smaller of the two that are timed."""
    flags: Sequence[str] = ()


SERIES = {
    "files": Series(_files, 200),
    "fixable files, with `--diff`": Series(_files, 50, ["--diff"]),
    "modules": Series(write_application, 300),
    "lines": Series(_lines, 1_200),
    "cells": Series(_cells, 500),
    "columns": Series(_columns, 500),
    "call depth": Series(_call_depth, 4),
    "findings": Series(_findings, 50),
}
