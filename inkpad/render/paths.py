"""Turns strokes into path text, for every vector format."""

import numpy as np

from inkpad.ink.ink import Array

STEPS_PER_MM = 200  # Finer than any printer; whole numbers keep files small.


def path_text(values: Array, ends: Array, first: str, later: str, closing: str = "") -> str:
    """Each stroke as `first` for its first point, `later` for each other one, then `closing`."""
    template = "".join(first + later * (count - 1) + closing for count in np.diff(ends, prepend=0).tolist())
    return template % tuple(values.ravel().tolist())


def in_steps(xy: Array) -> Array:
    return np.rint(xy * STEPS_PER_MM).astype(np.int64)
