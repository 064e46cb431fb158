"""Questions about a log that several rules ask."""
