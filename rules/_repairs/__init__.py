"""Fixes for the leakage and split rules. Each gives None unless the right code is beyond doubt."""
