"""MLM3xx: the data is not what the code appears to make of it."""
