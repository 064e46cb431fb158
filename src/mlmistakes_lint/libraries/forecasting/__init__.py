"""Models that continue a series: Prophet, sktime, darts and those that work like them."""
