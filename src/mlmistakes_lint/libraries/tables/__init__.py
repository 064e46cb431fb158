"""Library names, by what they do. Supporting another scaler or metric takes one word here."""
