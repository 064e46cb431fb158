"""MLM5xx: the score does not measure what it appears to."""
