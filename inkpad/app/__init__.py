"""The window: a kit of widgets, the ways of working them, and the screens."""
