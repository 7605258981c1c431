"""Printing, and setting a printer up."""
