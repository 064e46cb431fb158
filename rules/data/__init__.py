"""MLM7xx: what only the data can show."""
