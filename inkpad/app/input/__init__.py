"""Keyboard, pointer, pen, touch and switches."""
