"""Reads a page's words with no transcript."""
