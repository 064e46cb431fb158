"""MLM4xx: searches and choices of settings."""
