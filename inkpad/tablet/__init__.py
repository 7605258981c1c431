"""Pen tablets, live or replayed, as one stream of 100 Hz samples."""
