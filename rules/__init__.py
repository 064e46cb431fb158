"""The built-in rules: a folder for each family, a file for each rule."""
