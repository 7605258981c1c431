"""Ink, its geometry and its file formats."""
