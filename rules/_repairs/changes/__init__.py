"""For each kind of change to a value, the uses that can bear it. Any other use raises `Unseen`."""
