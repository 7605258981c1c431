"""Filling in forms and worksheets."""
