"""Filling a template in a hand."""

from inkpad.workflows.cards.scribe import Card, Scribe

__all__ = ["Card", "Scribe"]
