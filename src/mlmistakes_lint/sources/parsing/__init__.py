"""From a cell's text to libcst trees."""
