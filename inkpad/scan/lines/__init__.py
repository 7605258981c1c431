"""Finds a page's written lines, and where each letter lies along them."""
