"""Stands in for NVIDIA's `cuda` packages."""
