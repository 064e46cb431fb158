"""MLM6xx: neural networks."""
