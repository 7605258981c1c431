"""Where words go: settings, rows and templates. It knows no model."""
