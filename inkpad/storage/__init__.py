"""Reads and saves files: within limits, atomically, and for their owner alone."""
