"""Drawing, layout and widgets."""
