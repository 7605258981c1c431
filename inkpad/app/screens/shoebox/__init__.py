"""Sorting writing by writer, and learning a hand from each."""
