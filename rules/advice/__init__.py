"""MLM9xx: advice, off unless selected."""
