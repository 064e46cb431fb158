"""What each file imports, defines, saves and loads, read from its text."""
