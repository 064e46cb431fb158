"""Frameworks that call the user's functions: orchestrators, web servers and registries of models."""
