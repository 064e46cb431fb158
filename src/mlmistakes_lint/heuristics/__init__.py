"""Every guess from a user's names, and nothing else."""
