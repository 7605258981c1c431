"""Cards, one at a time or from a list."""
