"""Page settings and layout."""
