"""From a node back to its place and its spelling in the file."""
