"""Writing a letter or a note."""
