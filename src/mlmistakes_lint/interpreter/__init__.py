"""Walks a program in execution order with abstract values. It knows Python, and no library."""
