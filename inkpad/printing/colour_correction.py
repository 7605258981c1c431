"""Finds what to send a printer so that it prints a wanted colour, after Haines, Mac Aodha and Brostow (2016)."""

import functools
from collections.abc import Sequence
from itertools import product

import numpy as np
from PIL import Image, ImageFilter

from inkpad.ink.ink import Array
from inkpad.printing.setups import Colour

SMOOTHING = 0.02  # Keeps a scanner's noise out of the fit.
SEARCH_LEVELS, REFINEMENTS = 13, 6
TABLE_LEVELS = 13


def grid(levels: int) -> Array:
    """(levels ** 3, 3) colours from 0 to 1, with blue changing fastest."""
    return np.array(list(product(np.linspace(0, 1, levels), repeat=3)))


class Correction:
    """A thin-plate spline from what was sent to what was seen, searched backwards. Colours run from 0 to 1."""

    def __init__(self, pairs: Sequence[tuple[Colour, Colour]]) -> None:
        self._sent, seen = np.array(pairs).transpose(1, 0, 2)
        terms, count = self._terms(self._sent), len(pairs)
        system = np.vstack([terms, np.hstack([terms[:, count:].T, np.zeros((4, 4))])])
        system[range(count), range(count)] += SMOOTHING
        self._weights = np.linalg.lstsq(system, np.vstack([seen, np.zeros((4, 3))]))[0]
        self.of = functools.cache(self._of)

    def _terms(self, colours: Array) -> Array:
        distances = np.linalg.norm(colours[:, None] - self._sent, axis=2)
        return np.hstack([-distances, colours, np.ones((len(colours), 1))])

    def printed(self, sent: Array) -> Array:
        return self._terms(sent) @ self._weights

    def to_send(self, wanted: Array) -> Array:
        """(colours, 3). A colour that the printer cannot make gets the nearest that it can."""
        coarse, step = grid(SEARCH_LEVELS), 1 / (SEARCH_LEVELS - 1)
        looks = self.printed(coarse)
        best = coarse[((looks**2).sum(1) - 2 * wanted @ looks.T).argmin(1)]
        for _ in range(REFINEMENTS):
            near = (best[:, None] + step * (2 * grid(3) - 1)).clip(0, 1)
            misses = [((self.printed(own) - wanted) ** 2).sum(1) for own in near.transpose(1, 0, 2)]
            best, step = near[range(len(best)), np.argmin(misses, axis=0)], step * 0.55
        best[(wanted == 1).all(1)] = 1  # Bare paper stays bare.
        return best

    def _of(self, *colour: float) -> tuple[float, ...]:
        return tuple(self.to_send(np.array([colour]))[0].tolist())

    @functools.cached_property
    def _table(self) -> ImageFilter.Color3DLUT:
        return ImageFilter.Color3DLUT(TABLE_LEVELS, self.to_send(grid(TABLE_LEVELS)[:, ::-1]).ravel().tolist())

    def of_pixels(self, rgb: bytes) -> bytes:
        return Image.frombytes("RGB", (len(rgb) // 3, 1), rgb).filter(self._table).tobytes()
