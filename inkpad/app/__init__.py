"""The window: a kit of widgets, the ways of working them, and the screens."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # It is read when pygame is imported.
