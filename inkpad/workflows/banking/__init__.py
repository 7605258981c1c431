"""Completing a hand while the person can still write, and keeping it safe."""
