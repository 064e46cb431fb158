"""Estimators, splitters and searches: scikit-learn and its kin."""
