"""How code is written and where it stands, for the rules and repairs of every family."""
