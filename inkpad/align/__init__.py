"""From ink and its text to glyphs: rows, tremor, forced alignment and cutting."""
