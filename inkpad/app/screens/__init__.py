"""The screens, by subject. What they do without a window is in `inkpad.workflows`."""
