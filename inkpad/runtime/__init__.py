"""Finds the models and runs their graphs."""
