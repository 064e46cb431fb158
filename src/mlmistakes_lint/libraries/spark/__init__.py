"""Spark: its frames, its column expressions, and Spark ML."""
