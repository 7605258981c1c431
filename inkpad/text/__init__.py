"""Characters, spelling, tokens, and text being typed."""
