"""What happened to the data and the models, and the log of it. It states facts and gives no verdicts."""
