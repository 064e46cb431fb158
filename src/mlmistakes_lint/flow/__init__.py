"""The flow record: what the walk saw happen to the data. It states facts and gives no verdicts."""
