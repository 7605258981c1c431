"""Filling in a form or a worksheet."""
