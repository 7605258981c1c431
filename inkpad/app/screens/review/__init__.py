"""Learning a hand from pictures."""
