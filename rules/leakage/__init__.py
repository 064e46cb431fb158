"""MLM1xx: knowledge of held-out rows or of the target reaches the model."""
