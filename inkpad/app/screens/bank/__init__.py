"""Completing a hand while the person can still write."""
