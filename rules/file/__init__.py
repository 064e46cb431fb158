"""MLM0xx: the file itself."""
