"""MLM2xx: the rows are parted in a way that flatters the score."""
