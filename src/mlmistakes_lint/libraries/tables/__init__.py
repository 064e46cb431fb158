"""Library names, by what they do. Models, steps, splitters and metrics are in `specs/`."""
