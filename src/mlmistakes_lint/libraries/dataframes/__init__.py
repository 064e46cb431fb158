"""Frames, series and arrays: pandas, NumPy and whatever imitates them."""
