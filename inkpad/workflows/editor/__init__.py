"""Typing in handwriting, and keeping the drafts."""
