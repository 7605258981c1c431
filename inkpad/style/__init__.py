"""From ink and its text to a style: alignment, glyphs and DSD vectors."""
