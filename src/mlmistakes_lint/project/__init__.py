"""The files around the one being checked: settings, discovery, imports and saved files."""
