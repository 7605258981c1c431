"""Trains and exports the models. The only package that imports torch."""
