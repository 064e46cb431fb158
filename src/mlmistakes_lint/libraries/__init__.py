"""What libraries do to data: tables of names by effect, and handlers for the irregular few."""
