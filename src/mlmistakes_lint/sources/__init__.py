"""From a file's bytes to parsed code, and from a node back to the place in the file."""
