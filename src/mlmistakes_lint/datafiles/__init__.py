"""What the data files show, under `--read-data`. Only `reading` and `measures` import pandas."""
