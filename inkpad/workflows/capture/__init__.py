"""Banking a hand from prompted lines."""
