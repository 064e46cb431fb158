"""Pictures: where they come from, the scale of their pixels, and what changes them at random."""
