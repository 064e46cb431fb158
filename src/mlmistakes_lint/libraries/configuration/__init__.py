"""Settings: from files, from the command line and from the environment."""
