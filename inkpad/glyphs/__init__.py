"""A letter's geometry: its codec, tails, seams, warping and stock drawings."""
