"""Notebooks in each form that they are saved in, and their magics."""
