"""A card for each row of a guest list."""
